/* Turns one row of a layer into pixels: blends the band rows that it covers, then scales them. */
#pragma once

#include "render/layer.h"

struct sampler {
    const struct grid *grid;
    const struct kernels *kernels;
    uint8_t *blended; /* a row for each plane, zero but for the blocks in `written` */
    struct blocks written[CHANNELS];
    uint32_t *pixels, *reversed;

    /* Kept from row to row while these three stay the same. */
    struct remap remap, opaque_remap;
    int planes;
    uint32_t tint;
    double opacity;
};

void sampler_init(struct sampler *sampler, const struct grid *grid, const struct kernels *kernels);
void sampler_finish(struct sampler *sampler);

/* Stores the cells `alone` of row `y` as they look on black, and lays the cells `mixed` over what
 * `scratch` holds. A mirrored layer has none alone. */
void sampler_draw(struct sampler *sampler, const struct layer *layer, int y, cell_set alone,
                  struct target row, cell_set mixed, uint32_t *scratch);
