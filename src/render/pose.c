#include "render/pose.h"

#include <math.h>

#include "render/sky.h"

/* Grid units kept clear round the ink. */
#define CLEARANCE 16.0

/* Shares of the canvas's shorter side. */
#define DOCK_MARGIN 0.02
#define DOCK_WANDER 0.03

/* Primes, so that the docked logo's path is slow to repeat. */
#define WANDER_SECONDS_ACROSS 2221
#define WANDER_SECONDS_DOWN 1381

double pose_full_scale(const struct logo *logo, struct size canvas)
{
    double fitting = fmin(canvas.width / (logo->reach.x + CLEARANCE),
                          canvas.height / (logo->reach.y + CLEARANCE));
    return fmin(MIN(canvas.width, canvas.height) / 450.0, fitting / 2);
}

/* Goes from 0 to 1 and back. */
static double wander(int64_t seconds, int period)
{
    return (1 - cos(2 * G_PI * (double)(seconds % period) / period)) / 2;
}

static struct point dock_centre(const struct scene *scene, struct size canvas, double scale)
{
    const struct logo *logo = scene->logo.logo;
    double side = MIN(canvas.width, canvas.height);
    struct point half = {logo->reach.x * scale, logo->reach.y * scale};
    struct point range = {DOCK_WANDER * side, DOCK_WANDER * side};
    /* Strokes soon leave their pixels; a solid picture must move by its whole size. */
    if (logo->picture && half.x < half.y)
        range.x += fmin(2 * half.x, fmax(canvas.width / 2.0 - 2 * half.x, 0));
    else if (logo->picture)
        range.y += fmin(2 * half.y, fmax(canvas.height / 2.0 - 2 * half.y, 0));

    int64_t seconds = sky_drift_seconds(scene);
    struct point inset = {
        DOCK_MARGIN * side + half.x + range.x * wander(seconds, WANDER_SECONDS_ACROSS),
        DOCK_MARGIN * side + half.y + range.y * wander(seconds, WANDER_SECONDS_DOWN),
    };
    enum corner dock = scene->logo.dock;
    bool left = dock == CORNER_TOP_LEFT || dock == CORNER_BOTTOM_LEFT;
    bool top = dock == CORNER_TOP_LEFT || dock == CORNER_TOP_RIGHT;
    return (struct point){left ? inset.x : canvas.width - inset.x,
                          top ? inset.y : canvas.height - inset.y};
}

static double between(double from, double to, double share)
{
    return from + (to - from) * share;
}

struct pose pose_of(const struct scene *scene, struct size canvas)
{
    const struct scene_logo *shown = &scene->logo;
    struct point middle = {canvas.width / 2.0, canvas.height / 2.0};
    double full = pose_full_scale(shown->logo, canvas);
    struct point dock = middle;
    double small = 0;
    if (shown->dock != CORNER_NONE) {
        small = fmin(shown->dock_size * MIN(canvas.width, canvas.height) / LOGO_GRID_SIDE, full);
        dock = dock_centre(scene, canvas, small);
    }
    double scale = between(full, small, shown->docked);
    return (struct pose){
        .centre = {between(middle.x, dock.x, shown->docked),
                   between(middle.y, dock.y, shown->docked)},
        .scale = {scale * shown->spin.x, scale * shown->spin.y},
    };
}
