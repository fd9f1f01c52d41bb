#include "render/composer.h"

#include <string.h>

void composer_init(struct composer *composer, const struct grid *grid,
                   const struct kernels *kernels)
{
    *composer = (struct composer){
        .grid = grid,
        .scratch = g_aligned_alloc0(grid->padded_width + PIXEL_UNIT, sizeof(uint32_t), 64),
        .ink = g_array_new(false, false, sizeof(struct layer_ink)),
        .covered = g_new(cell_set, grid->area.height),
        .mixed = g_new(cell_set, grid->area.height),
    };
    sampler_init(&composer->sampler, grid, kernels);
}

void composer_finish(struct composer *composer)
{
    sampler_finish(&composer->sampler);
    g_aligned_free(composer->scratch);
    g_array_unref(composer->ink);
    g_free(composer->covered);
    g_free(composer->mixed);
}

static void survey_sprites(struct composer *composer, struct footprint *footprint)
{
    const struct grid *grid = composer->grid;
    cell_set everywhere = cells_of(grid, (struct span){0, grid->area.width});
    cell_set ground = composer->background ? everywhere : 0;
    /* Kernels store whole cells, so one that the edge cuts short goes through the scratch row. */
    cell_set ragged = grid->area.width < grid->padded_width ? everywhere ^ everywhere >> 1 : 0;
    memset(footprint->rows, 0, grid->area.height * sizeof *footprint->rows);
    for (int y = 0; y < grid->area.height; y++)
        footprint->rows[y][TIER_BACKDROP] = composer->covered[y] = ground;
    for (int tier = 0; tier < TIERS; tier++) {
        for (int y = 0; composer->sprites[tier] && y < grid->area.height; y++) {
            footprint->rows[y][tier] |= composer->sprites[tier]->cells[y];
            composer->covered[y] |= composer->sprites[tier]->cells[y];
        }
    }
    for (int y = 0; y < grid->area.height; y++)
        composer->mixed[y] = composer->covered[y] | ragged;
}

static void survey_layer(struct composer *composer, const struct layer *layer,
                         struct footprint *footprint)
{
    for (int y = layer->rows.start; y < layer->rows.end; y++) {
        struct layer_ink ink = sampler_find_ink(composer->grid, layer, y);
        layer->ink[y - layer->rows.start] = ink;
        footprint->rows[y][layer->tier] |= ink.cells;
        composer->mixed[y] |= layer->mirrored ? ink.cells : ink.cells & composer->covered[y];
        composer->covered[y] |= ink.cells;
    }
}

void composer_survey(struct composer *composer, struct layout *layout, uint32_t background,
                     struct footprint *footprint)
{
    composer->layout = layout;
    composer->background = background;
    survey_sprites(composer, footprint);

    struct layer *layers = (struct layer *)layout->layers->data;
    guint rows = 0;
    for (guint i = 0; i < layout->layers->len; i++)
        rows += layers[i].rows.end - layers[i].rows.start;
    struct layer_ink *ink = (struct layer_ink *)g_array_set_size(composer->ink, rows)->data;
    for (guint i = 0; i < layout->layers->len; i++) {
        layers[i].ink = ink;
        ink += layers[i].rows.end - layers[i].rows.start;
        survey_layer(composer, &layers[i], footprint);
    }
}

static void fill_cells(const struct grid *grid, cell_set cells, uint32_t color, uint32_t *row)
{
    for (struct span run; cells_take_run(grid, &cells, &run);)
        for (int x = run.start; x < run.end; x += REMAP_UNIT)
            for (int i = 0; i < REMAP_UNIT; i++)
                row[x + i] = color;
}

static void draw_layer(struct composer *composer, const struct layer *layer, int y, cell_set cells,
                       uint32_t *row)
{
    if (y < layer->rows.start || y >= layer->rows.end)
        return;
    cells &= layer->ink[y - layer->rows.start].cells;
    if (!cells)
        return;
    cell_set mixed = cells & composer->mixed[y];
    sampler_load(&composer->sampler, layer, y, cells, mixed != 0);
    sampler_store(&composer->sampler, cells & ~mixed, row);
    sampler_lay(&composer->sampler, mixed, composer->scratch);
}

void composer_draw_row(struct composer *composer, int y, cell_set cells, uint32_t *row)
{
    const struct grid *grid = composer->grid;
    cell_set mixed = cells & composer->mixed[y];
    fill_cells(grid, cells & ~mixed & ~composer->covered[y], 0, row);
    fill_cells(grid, mixed, composer->background, composer->scratch);

    const GArray *layers = composer->layout->layers;
    guint next = 0;
    for (enum tier tier = 0; tier < TIERS; tier++) {
        if (mixed && composer->sprites[tier])
            sprite_lay_row(composer->sprites[tier], composer->sampler.kernels, y, mixed,
                           composer->scratch);
        for (; next < layers->len && g_array_index(layers, struct layer, next).tier == tier; next++)
            draw_layer(composer, &g_array_index(layers, struct layer, next), y, cells, row);
    }

    for (struct span run; cells_take_run(grid, &mixed, &run);)
        memcpy(row + run.start, composer->scratch + run.start,
               (MIN(run.end, grid->area.width) - run.start) * sizeof *row);
}
