#include "base/view.h"

#include <glib.h>
#include <math.h>

struct view view_make(struct size panel, int rotation, struct pixel_format format, double margin,
                      const struct wall *wall)
{
    static const struct wall alone = {.columns = 1, .rows = 1};
    wall = wall ? wall : &alone;

    struct size seen = rotation % 180 ? (struct size){panel.height, panel.width} : panel;
    int left = (int)(margin * seen.width);
    int top = (int)(margin * seen.height);
    int bezel = (int)lround(wall->bezel * seen.width);
    int across = seen.width - 2 * left + bezel;
    int down = seen.height - 2 * top + bezel;
    return (struct view){
        .panel = panel,
        .rotation = rotation,
        .format = format,
        .canvas = {wall->columns * across - bezel, wall->rows * down - bezel},
        .visible = {wall->column * across - left, wall->row * down - top, seen.width, seen.height},
    };
}

/* The share of the way along the part of [start, start + length) that lies on the canvas. */
static double locate_along(double share, int start, int length, int canvas)
{
    int first = MAX(start, 0);
    int end = MIN(start + length, canvas);
    return fmin(fmax((start + share * length - first) / (end - first), 0), 1);
}

struct point view_locate(const struct view *view, struct point on_panel)
{
    struct point seen = on_panel;
    for (int turned = 0; turned < view->rotation; turned += 90)
        seen = (struct point){seen.y, 1 - seen.x};
    return (struct point){
        locate_along(seen.x, view->visible.x, view->visible.width, view->canvas.width),
        locate_along(seen.y, view->visible.y, view->visible.height, view->canvas.height),
    };
}
