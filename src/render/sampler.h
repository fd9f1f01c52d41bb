/* Turns one row of a layer into pixels: blends the sheet rows that it covers, then scales them. */
#pragma once

#include "render/layer.h"
#include "simd/kernels.h"

struct sampler {
    const struct grid *grid;
    const struct kernels *kernels;
    uint8_t *blended; /* a row for each plane */
    ptrdiff_t blended_pitch;
    uint32_t *pixels, *reversed;

    /* The row that was loaded last. */
    struct remap remap;
    struct taps taps;
    int first_x; /* where `taps` starts; counted leftward if mirrored */
    bool mirrored;
};

void sampler_init(struct sampler *sampler, const struct grid *grid, const struct kernels *kernels);
void sampler_finish(struct sampler *sampler);

/* Where row `y` of the layer has anything to show. */
struct layer_ink sampler_find_ink(const struct grid *grid, const struct layer *layer, int y);

/* Gets ready to draw `cells` of row `y`. Only sampler_lay() needs alpha. */
void sampler_load(struct sampler *sampler, const struct layer *layer, int y, cell_set cells,
                  bool with_alpha);

/* Stores the cells as they look on black, never reading `row`. Not for a mirrored layer. */
void sampler_store(const struct sampler *sampler, cell_set cells, uint32_t *row);

/* Lays the cells over what `row` holds. */
void sampler_lay(const struct sampler *sampler, cell_set cells, uint32_t *row);
