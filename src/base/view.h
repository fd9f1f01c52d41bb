/* How the picture lands on one panel. A frame is a function of a scene and a view. */
#pragma once

#include "base/geometry.h"
#include "base/surface.h"

/* The longest side of a panel, in pixels. */
#define VIEW_MAX_SIDE 8192

/* One panel's place in a grid of equal panels, counted from 0 at the top left. */
struct wall {
    int columns, rows, column, row;
    double bezel; /* the gap between two pictures, as a share of a panel's width as seen */
};

struct view {
    struct size panel; /* as scanned out */
    int rotation;      /* of the picture on the panel: 0, 90, 180 or 270 degrees clockwise */
    struct pixel_format format;
    struct size canvas; /* the whole picture as the viewer sees it: W and H */
    /* The turned panel, in canvas pixels. A margin makes it overhang the canvas; that is black. */
    struct rect visible;
};

/* `margin` is the share of each side lost to overscan. `wall` may be NULL. */
struct view view_make(struct size panel, int rotation, struct pixel_format format, double margin,
                      const struct wall *wall);

/* Where a touch lands for the viewer. Both points run from 0 to 1 across the picture on this
 * panel; a touch in the margin is clamped to the edge. */
struct point view_locate(const struct view *view, struct point on_panel);
