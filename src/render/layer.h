/* A layer is the part of one sheet that a range of screen rows shows, from bands halved alike. */
#pragma once

#include "render/projection.h"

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
    double opacity;
    const struct projection *projection;
    struct span rows;

    /* In band rows, counted from the sheet's top. */
    int64_t anchor; /* fixed point */
    int height;
    int band_shift; /* a band has 1 << band_shift of them */

    const struct band **bands;
    /* For each of its screen rows, what is not clear. */
    struct layer_ink {
        uint64_t blocks;
        cell_set cells;
    } * ink;
};

static inline const struct row_map *layer_map(const struct layer *layer, int y)
{
    return &layer->projection->maps[y - layer->projection->rows.start];
}

/* The band rows that one of its screen rows touches. */
static inline struct span layer_band_rows(const struct layer *layer, int y)
{
    const struct row_map *map = layer_map(layer, y);
    int64_t top = layer->anchor + map->top;
    int64_t end = ((top + map->extent - 1) >> ROW_BITS) + 1;
    return (struct span){(int)MAX(top >> ROW_BITS, 0), (int)MIN(end, layer->height)};
}

static inline const struct band *layer_band(const struct layer *layer, int row)
{
    return layer->bands[(row >> layer->band_shift) - layer->request.index];
}

/* Fills in `ink`, from its bands. */
void layer_find_ink(const struct layer *layer, const struct grid *grid);
