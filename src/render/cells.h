/* Each row is cut into at most 64 cells, so that any set of them is one integer. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/band.h"
#include "base/geometry.h"
#include "simd/kernels.h"

typedef uint64_t cell_set;

/* The part of the canvas that one panel shows. Rows, cells and spans count from its corner. */
struct grid {
    struct size canvas;
    struct rect area;
    int cell_shift;
    int padded_width; /* a whole number of cells */
};

/* The cells that a span touches. It must lie within the padded width and not be empty. */
static inline cell_set cells_of(const struct grid *grid, struct span span)
{
    int first = span.start >> grid->cell_shift;
    int last = (span.end - 1) >> grid->cell_shift;
    return (~(cell_set)0 << first) & (~(cell_set)0 >> (63 - last));
}

static inline struct blocks cells_as_blocks(const struct grid *grid, cell_set cells)
{
    return (struct blocks){cells, 1 << grid->cell_shift};
}

/* From the first cell to the last, of a set that is not empty. */
static inline struct span cells_hull(const struct grid *grid, cell_set cells)
{
    return (struct span){__builtin_ctzll(cells) << grid->cell_shift, (64 - __builtin_clzll(cells))
                                                                         << grid->cell_shift};
}

/* Removes the first run of neighbouring cells and gives its pixels. False if there is none. */
static inline bool cells_take_run(const struct grid *grid, cell_set *cells, struct span *run)
{
    if (!*cells)
        return false;
    cell_set rest = *cells & (*cells + (*cells & -*cells));
    *run = cells_hull(grid, *cells ^ rest);
    *cells = rest;
    return true;
}
