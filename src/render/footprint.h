/* What a frame put where. Two footprints tell where their frames may differ. */
#pragma once

#include "render/layer.h"

struct footprint {
    bool known; /* false for a buffer that may hold anything */
    uint64_t keys[TIERS];
    cell_set *rows[TIERS];
};

void footprint_init(struct footprint *footprint, const struct grid *grid);
void footprint_finish(struct footprint *footprint);

/* Fills `changes`, which has an entry for each row. */
void footprint_compare(const struct grid *grid, const struct footprint *before,
                       const struct footprint *after, cell_set *changes);

/* The rectangle round `changes`, within the grid's area. */
struct rect footprint_bounds(const struct grid *grid, const cell_set *changes);
