/* A layer is the part of one sheet that a range of screen rows shows at one level of halving.
 * Whether the sheet rides the plane or faces the viewer, each row is one blend and one scale. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "base/band.h"
#include "render/plane_rows.h"

/* Things that tend to change together, back to front. Damage is tracked for each. */
enum tier {
    TIER_BACKDROP,
    TIER_SKY,
    TIER_PAGE,
    TIER_LOGO,
    TIER_FLATS,
    TIERS,
};

struct layer {
    enum tier tier;
    struct band_request request; /* for its first band */
    struct span rows;
    double opacity;
    double centre_x; /* on the canvas */
    bool mirrored;

    /* On the plane: sheet row = anchor - behind·density.y. Flat: anchor + screen row·density.y. */
    const struct plane_rows *plane;
    double anchor;
    struct point density; /* sheet pixels for a page pixel, or for a screen pixel if flat */

    const struct band **bands;
    struct layer_ink *ink; /* for each of its rows */
};

/* What one screen row covers, in pixels of the sheet at full size. */
struct coverage {
    double top, bottom;
    double step; /* across one screen pixel */
    double opacity;
};

static inline struct coverage layer_coverage(const struct layer *layer, int y)
{
    double middle = layer->anchor + (y + 0.5) * layer->density.y;
    double extent = fabs(layer->density.y);
    struct coverage coverage = {.step = layer->density.x, .opacity = layer->opacity};
    if (layer->plane) {
        const struct plane_row *row = &layer->plane->rows[y];
        middle = layer->anchor - (row->far + row->near) / 2 * layer->density.y;
        extent *= row->far - row->near;
        coverage.step *= row->z;
        coverage.opacity *= row->opacity;
    }
    double half = extent > 1 ? extent / 2 : 0.5;
    coverage.top = middle - half;
    coverage.bottom = middle + half;
    return coverage;
}

/* The sheet's rows that a coverage touches; empty if it misses the sheet. */
static inline struct span layer_sheet_rows(const struct layer *layer, struct coverage coverage)
{
    double height = layer->request.size.height;
    double bottom = CLAMP(coverage.bottom, 0, height);
    int end = (int)bottom;
    return (struct span){(int)CLAMP(coverage.top, 0, height), end + (end < bottom)};
}

struct layer_ink {
    struct span columns; /* in the band */
    cell_set cells;
};
