#include "render/layer.h"

static inline cell_set cells_under(const struct grid *grid, const struct row_map *map,
                                   uint64_t blocks, bool mirrored)
{
    int64_t last = ((int64_t)grid->padded_width << ROW_BITS) - 1;
    int shift = ROW_BITS + grid->cell_shift;
    /* A lone clear block is too narrow to leave a cell clear. */
    blocks |= blocks << 1 & blocks >> 1;
    uint64_t firsts = blocks & ~(blocks << 1);
    uint64_t lasts = blocks & ~(blocks >> 1);
    cell_set cells = 0;
    for (; firsts; firsts &= firsts - 1, lasts &= lasts - 1) {
        int64_t from = map->left - map->spread + __builtin_ctzll(firsts) * map->per_block;
        int64_t to = map->left + map->spread + (__builtin_ctzll(lasts) + 1) * map->per_block;
        int64_t left = MAX(mirrored ? last - to : from, 0);
        int64_t right = MIN(mirrored ? last - from : to, last);
        if (left <= right)
            cells |= (UINT64_C(2) << (right >> shift)) - (UINT64_C(1) << (left >> shift));
    }
    return cells;
}

/* The blocks that fall in the area: on a wall, a panel shows only some. */
static uint64_t blocks_in_sight(const struct grid *grid, const struct row_map *map)
{
    int64_t from = -map->left - map->spread;
    int64_t to = ((int64_t)grid->padded_width << ROW_BITS) - map->left + map->spread;
    uint64_t blocks = ~UINT64_C(0);
    if (from > map->per_block)
        blocks <<= MIN(from / map->per_block, 63);
    if (to < 63 * map->per_block)
        blocks &= (UINT64_C(2) << MAX(to / map->per_block, 0)) - 1;
    return blocks;
}

/* The arguments are copies, so that the compiler need not read them again after each store. */
__attribute__((always_inline)) static inline void find_ink(struct layer layer, struct grid grid,
                                                           bool mirrored)
{
    int in_band = (1 << layer.band_shift) - 1;
    for (int y = layer.rows.start; y < layer.rows.end; y++) {
        const struct row_map *map = layer_map(&layer, y);
        struct span rows = layer_band_rows(&layer, y);
        uint64_t blocks = 0;
        for (int row = rows.start; row < rows.end; row++)
            blocks |= layer_band(&layer, row)->ink[row & in_band];
        if (grid.area.width < grid.canvas.width)
            blocks &= blocks_in_sight(&grid, map);
        *layer.ink++ = (struct layer_ink){blocks, cells_under(&grid, map, blocks, mirrored)};
    }
}

void layer_find_ink(const struct layer *layer, const struct grid *grid)
{
    if (layer->projection->mirrored)
        find_ink(*layer, *grid, true);
    else
        find_ink(*layer, *grid, false);
}
