/* Where a sheet lands, as a table with an entry for each screen row. Whether it rides the plane
 * or faces the viewer, a row is one blend of band rows and one horizontal scale. */
#pragma once

#include "render/cells.h"
#include "render/pose.h"

/* Rows of a band, and pixels across the screen, are fixed point with this many bits of fraction. */
#define ROW_BITS 16

struct row_map {
    int64_t top, extent;     /* the band rows that it covers, from the sheet's anchor */
    struct taps taps;        /* from the area's left edge; if mirrored, leftward from its right */
    int64_t left, per_block; /* where the band's blocks fall on the screen, in that direction */
    int64_t spread;          /* how far the filter carries ink beyond them */
    uint32_t weight;         /* of one whole band row, in fixed point */
    float opacity;
    halvings halved;
    int zone_end; /* the rows before this one are halved alike */
};

/* Free it with g_free(). */
struct projection {
    uint64_t key;
    struct span rows;
    bool mirrored, upside_down;
    struct row_map maps[];
};

/* The anchor is the sheet row at the bottom edge of the canvas. */
struct projection *projection_of_plane(const struct grid *grid, const struct plane *plane,
                                       int sheet_width, bool colored);

/* The anchor is the sheet's top. `pose` gives its middle, and scales its pixels. */
struct projection *projection_of_flat(const struct grid *grid, struct size sheet,
                                      const struct pose *pose);

/* How a flat sheet is halved when a screen pixel spans `step` of its own. */
halvings projection_flat_halvings(double step);
