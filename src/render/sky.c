#include "render/sky.h"

#include <math.h>

#include "base/clock.h"
#include "base/hash.h"

/* The nearest star crosses the canvas in this time, and the farthest in three times as long. */
#define CROSSING_SECONDS (8 * 3600)
#define MAX_RADIUS 16

struct star {
    struct point at;
    double radius;
    double brightness;
    uint32_t color;
};

int64_t sky_drift_seconds(const struct scene *scene)
{
    return scene->sky_ns / NS_PER_SECOND;
}

static double share_of(uint64_t bits)
{
    return (double)(bits & 0xffff) / 0x10000;
}

static struct star place_star(struct size canvas, int index, int64_t seconds)
{
    static const uint32_t colors[4] = {0xffffff, 0xffffff, 0xd0dcff, 0xfff0dc};
    uint64_t random = hash_add(0, (uint64_t)index + 1);
    double nearness = pow(share_of(random >> 32), 3);
    int64_t crossing = (int64_t)(CROSSING_SECONDS * (3 - 2 * nearness));
    double along = fmod(share_of(random) + (double)(seconds % crossing) / (double)crossing, 1);

    double wanted = (1.15 + 1.0 * nearness) * MIN(canvas.width, canvas.height) / 1080;
    double radius = fmin(fmax(wanted, 1), MAX_RADIUS);
    return (struct star){
        /* It leaves the canvas whole before it comes back on the other side. */
        .at = {along * (canvas.width + 2 * radius) - radius,
               share_of(random >> 16) * canvas.height},
        .radius = radius,
        .brightness = (0.5 + 0.8 * nearness) * fmin(sqrt(wanted), 1),
        .color = colors[random >> 62],
    };
}

/* A tent gives nearly the same light wherever it falls between pixels, so stars do not pulse. */
static double tent(int pixel, double centre, double radius)
{
    return fmax(1 - fabs(pixel + 0.5 - centre) / radius, 0);
}

static struct span pixels_near(double centre, double radius, int start, int length)
{
    return (struct span){MAX((int)ceil(centre - radius - 0.5) - start, 0),
                         MIN((int)ceil(centre + radius - 0.5) - start, length)};
}

static void draw_star(struct sprite *sprite, const struct star *star)
{
    struct rect area = sprite->grid->area;
    struct span columns = pixels_near(star->at.x, star->radius, area.x, area.width);
    struct span rows = pixels_near(star->at.y, star->radius, area.y, area.height);
    for (int y = rows.start; y < rows.end && columns.start < columns.end; y++) {
        double peak = 255 * star->brightness * tent(area.y + y, star->at.y, star->radius);
        uint32_t *pixels = sprite_add_run(sprite, y, columns);
        for (int x = columns.start; x < columns.end; x++) {
            double light = peak * tent(area.x + x, star->at.x, star->radius);
            *pixels++ = premultiply(star->color, (uint32_t)fmin(light, 255));
        }
    }
}

void sky_draw(struct sprite *sprite, const struct scene *scene)
{
    int64_t seconds = sky_drift_seconds(scene);
    if (!sprite_begin(sprite, scene->stars ? hash_add(hash_add(0, scene->stars), seconds) : 0))
        return;
    for (int index = 0; index < scene->stars; index++) {
        struct star star = place_star(sprite->grid->canvas, index, seconds);
        draw_star(sprite, &star);
    }
}
