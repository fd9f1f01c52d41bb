#include "load/outline.h"

#include <math.h>

#define SAMPLES 32

static void clear_path(void *path)
{
    g_free(((struct path *)path)->points);
}

GArray *outline_create(void)
{
    GArray *paths = g_array_new(false, false, sizeof(struct path));
    g_array_set_clear_func(paths, clear_path);
    return paths;
}

void outline_line_to(GArray *points, struct point end)
{
    struct point start = g_array_index(points, struct point, points->len - 1);
    if (start.x == end.x && start.y == end.y)
        return;
    struct point third = {(end.x - start.x) / 3, (end.y - start.y) / 3};
    struct point curve[] = {
        {start.x + third.x, start.y + third.y}, {end.x - third.x, end.y - third.y}, end};
    g_array_append_vals(points, curve, G_N_ELEMENTS(curve));
}

static void close_contour(GArray *contours, GArray *points)
{
    if (points->len > 1) {
        outline_line_to(points, g_array_index(points, struct point, 0));
        struct path contour = {0};
        contour.points = g_array_steal(points, &contour.count);
        g_array_append_val(contours, contour);
    }
    g_array_set_size(points, 0);
}

GArray *outline_of_text(struct typesetter *typesetter, const char *text,
                        const PangoFontDescription *font, double tracking)
{
    cairo_path_t *path = typesetter_outline(typesetter, text, font, tracking);
    GArray *contours = outline_create();
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(struct point));
    for (int at = 0; at < path->num_data; at += path->data[at].header.length) {
        const cairo_path_data_t *step = &path->data[at];
        if (step->header.type == CAIRO_PATH_MOVE_TO)
            close_contour(contours, points);
        for (int i = 1; i < step->header.length; i++) {
            struct point point = {step[i].point.x, step[i].point.y};
            if (step->header.type == CAIRO_PATH_LINE_TO)
                outline_line_to(points, point);
            else
                g_array_append_val(points, point);
        }
    }
    close_contour(contours, points);
    cairo_path_destroy(path);
    return contours;
}

static struct point curve_at(const struct point *p, double t)
{
    double s = 1 - t, a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
    return (struct point){a * p[0].x + b * p[1].x + c * p[2].x + d * p[3].x,
                          a * p[0].y + b * p[1].y + c * p[2].y + d * p[3].y};
}

void outline_bounds(const struct path *paths, size_t count, struct point *least, struct point *most)
{
    *least = (struct point){INFINITY, INFINITY};
    *most = (struct point){-INFINITY, -INFINITY};
    for (const struct path *path = paths; path < paths + count; path++)
        for (size_t start = 0; start + 3 < path->count; start += 3)
            for (int i = 0; i <= SAMPLES; i++) {
                struct point at = curve_at(path->points + start, (double)i / SAMPLES);
                *least = (struct point){fmin(least->x, at.x), fmin(least->y, at.y)};
                *most = (struct point){fmax(most->x, at.x), fmax(most->y, at.y)};
            }
}

void outline_transform(struct path *paths, size_t count, const cairo_matrix_t *matrix)
{
    for (struct path *path = paths; path < paths + count; path++)
        for (size_t i = 0; i < path->count; i++)
            cairo_matrix_transform_point(matrix, &path->points[i].x, &path->points[i].y);
}
