#include "render/sprite.h"

#include <string.h>

/* Runs are chained by their index plus one, so that a zeroed row is empty. */
struct sprite_row {
    guint first, last;
};

struct run {
    cell_set cells;
    guint next, first_pixel;
    int x, count;
};

void sprite_init(struct sprite *sprite, const struct grid *grid)
{
    *sprite = (struct sprite){
        .grid = grid,
        .cells = g_new0(cell_set, grid->area.height),
        .rows = g_new0(struct sprite_row, grid->area.height),
        .runs = g_array_new(false, false, sizeof(struct run)),
        .pixels = g_array_new(false, false, sizeof(uint32_t)),
    };
}

void sprite_finish(struct sprite *sprite)
{
    g_free(sprite->cells);
    g_free(sprite->rows);
    g_array_unref(sprite->runs);
    g_array_unref(sprite->pixels);
}

bool sprite_begin(struct sprite *sprite, uint64_t key)
{
    if (key == sprite->key)
        return false;
    sprite->key = key;
    memset(sprite->cells, 0, sizeof *sprite->cells * sprite->grid->area.height);
    memset(sprite->rows, 0, sizeof *sprite->rows * sprite->grid->area.height);
    g_array_set_size(sprite->runs, 0);
    g_array_set_size(sprite->pixels, 0);
    return true;
}

static struct run *run_at(const struct sprite *sprite, guint link)
{
    return &g_array_index(sprite->runs, struct run, link - 1);
}

uint32_t *sprite_add_run(struct sprite *sprite, int y, struct span span)
{
    struct run run = {
        .cells = cells_of(sprite->grid, span),
        .first_pixel = sprite->pixels->len,
        .x = span.start,
        .count = (span.end - span.start + PIXEL_UNIT - 1) & -PIXEL_UNIT,
    };
    g_array_append_val(sprite->runs, run);
    struct sprite_row *row = &sprite->rows[y];
    *(row->last ? &run_at(sprite, row->last)->next : &row->first) = sprite->runs->len;
    row->last = sprite->runs->len;
    sprite->cells[y] |= run.cells;

    g_array_set_size(sprite->pixels, run.first_pixel + run.count);
    uint32_t *pixels = &g_array_index(sprite->pixels, uint32_t, run.first_pixel);
    memset(pixels + run.count - PIXEL_UNIT, 0, PIXEL_UNIT * sizeof *pixels);
    return pixels;
}

void sprite_lay_row(const struct sprite *sprite, const struct kernels *kernels, int y,
                    cell_set cells, uint32_t *row)
{
    for (guint link = sprite->rows[y].first; link; link = run_at(sprite, link)->next) {
        const struct run *run = run_at(sprite, link);
        if (run->cells & cells)
            kernels->over(row + run->x, &g_array_index(sprite->pixels, uint32_t, run->first_pixel),
                          run->count);
    }
}
