#include <cairo.h>
#include <stdio.h>

#include "races.h"
#include "render/pose.h"

#define STEPS 960
#define REPEATS 3
/* cairo draws one frame in this many. */
#define CAIRO_EVERY 8

static const struct {
    const char *name;
    int end_step;
} phases[] = {{"grow", 256}, {"open out", 320}, {"hold", 448},
              {"spin", 640}, {"flip", 896},     {"settle", STEPS}};

/* The original's way: ever thinner, darker strokes and discs over one another. */
static void overdraw(cairo_t *cairo, const struct stroke *stroke, const struct pose *pose)
{
    struct point p[4];
    for (int i = 0; i < 4; i++)
        p[i] = pose_place(pose, stroke->path.points[i]);
    double full = 1 + 9 * fmax(fabs(pose->scale.x), fabs(pose->scale.y));
    for (int width = (int)full; width > 0; width--) {
        double light = width / full / 255;
        cairo_set_source_rgb(cairo, (stroke->color >> 16) * light,
                             (stroke->color >> 8 & 255) * light, (stroke->color & 255) * light);
        cairo_set_line_width(cairo, width);
        cairo_move_to(cairo, p[0].x, p[0].y);
        cairo_curve_to(cairo, p[1].x, p[1].y, p[2].x, p[2].y, p[3].x, p[3].y);
        cairo_stroke(cairo);
        for (int end = 0; end < 4; end += 3) {
            cairo_arc(cairo, p[end].x, p[end].y, 0.8 * width, 0, 2 * G_PI);
            cairo_fill(cairo);
        }
    }
}

/* cairo is spared the lettering and the clearing of the frame before. */
static int64_t time_cairo(cairo_t *cairo, const struct show *show, struct size size,
                          int64_t when_ns)
{
    struct scene scene;
    scene_init(&scene);
    player_scene_at(show->player, when_ns, 1, &scene);
    struct pose pose = pose_of(&scene, size);
    int64_t start = clock_thread_cpu_ns();
    for (size_t i = 0; i < scene.logo.logo->stroke_count; i++)
        overdraw(cairo, &scene.logo.logo->strokes[i], &pose);
    int64_t cost = clock_thread_cpu_ns() - start;
    scene_finish(&scene);
    return cost;
}

static void race_phase(const struct show *show, struct size size, cairo_t *cairo, size_t phase)
{
    int64_t step_ns = player_intro_ns(show->player) / STEPS;
    int64_t from = (phase ? phases[phase - 1].end_step : 0) * step_ns;
    int64_t to = phases[phase].end_step * step_ns;
    struct view view = view_make(size, 0, PIXEL_XRGB8888, 0, NULL);
    g_autoptr(rehearsal_t) rehearsal = rehearsal_create(show->player, &view, STAGE_PATIENT);
    rehearsal_frame(rehearsal, from + 200 * step_ns);
    rehearsal_frame(rehearsal, from + 100 * step_ns);
    rehearsal_frame(rehearsal, from + step_ns);

    g_autoptr(GArray) ours = g_array_new(false, false, sizeof(int64_t));
    g_autoptr(GArray) theirs = g_array_new(false, false, sizeof(int64_t));
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        for (int64_t when = from + 1; when < to; when += FRAME_NS) {
            int64_t cost = -clock_thread_cpu_ns();
            rehearsal_frame(rehearsal, when);
            cost += clock_thread_cpu_ns();
            g_array_append_val(ours, cost);
        }
        for (int64_t when = from + 1 + repeat * FRAME_NS * CAIRO_EVERY / REPEATS; when < to;
             when += CAIRO_EVERY * FRAME_NS) {
            int64_t cost = time_cairo(cairo, show, size, when);
            g_array_append_val(theirs, cost);
        }
    }
    printf("  %-22s %8.3f %8.3f %8.3f %8.3f %8.1f\n", phases[phase].name, quantile_ms(ours, 0.5),
           quantile_ms(ours, 0.99), quantile_ms(ours, 1), quantile_ms(theirs, 0.5),
           quantile_ms(theirs, 0.5) / quantile_ms(ours, 0.5));
}

void race_logo(const struct content *content, struct size size)
{
    g_unsetenv("CRAWLD_CPU");
    struct show show = show_open(content, true, DRESS_LOGO, size.width);
    cairo_surface_t *frame =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, size.width, size.height);
    cairo_t *cairo = cairo_create(frame);
    printf("\n%dx%d, logo\n  %-22s %8s %8s %8s %8s %8s\n", size.width, size.height, "", "median",
           "p99", "worst", "cairo", "x cairo");
    for (size_t phase = 0; phase < G_N_ELEMENTS(phases); phase++)
        race_phase(&show, size, cairo, phase);
    cairo_destroy(cairo);
    cairo_surface_destroy(frame);
    show_close(&show);
}
