#include "render/footprint.h"

void footprint_init(struct footprint *footprint, const struct grid *grid)
{
    *footprint = (struct footprint){0};
    for (int tier = 0; tier < TIERS; tier++)
        footprint->rows[tier] = g_new0(cell_set, grid->area.height);
}

void footprint_finish(struct footprint *footprint)
{
    for (int tier = 0; tier < TIERS; tier++)
        g_free(footprint->rows[tier]);
}

void footprint_compare(const struct grid *grid, const struct footprint *before,
                       const struct footprint *after, cell_set *changes)
{
    int height = grid->area.height;
    cell_set unknown = before->known ? 0 : cells_of(grid, (struct span){0, grid->area.width});
    for (int y = 0; y < height; y++)
        changes[y] = unknown;
    for (int tier = 0; tier < TIERS; tier++) {
        if (before->keys[tier] == after->keys[tier])
            continue;
        for (int y = 0; y < height; y++)
            changes[y] |= before->rows[tier][y] | after->rows[tier][y];
    }
}

struct rect footprint_bounds(const struct grid *grid, const cell_set *changes)
{
    cell_set columns = 0;
    struct span rows = {0};
    for (int y = 0; y < grid->area.height; y++) {
        if (!changes[y])
            continue;
        rows = (struct span){columns ? rows.start : y, y + 1};
        columns |= changes[y];
    }
    if (!columns)
        return (struct rect){0};
    struct span hull = cells_hull(grid, columns);
    return (struct rect){hull.start, rows.start, MIN(hull.end, grid->area.width) - hull.start,
                         rows.end - rows.start};
}
