#include "render/composer.h"

#include <string.h>

void composer_init(struct composer *composer, const struct grid *grid,
                   const struct kernels *kernels, const struct sprite *stars,
                   const struct sprite *logo)
{
    *composer = (struct composer){
        .grid = grid,
        .scratch = g_aligned_alloc0(grid->padded_width + PIXEL_UNIT, sizeof(uint32_t), 64),
        .ink = g_array_new(false, false, sizeof(struct layer_ink)),
        .rows = g_new(struct composer_row, grid->area.height),
        .stars = stars,
        .logo = logo,
    };
    sampler_init(&composer->sampler, grid, kernels);
}

void composer_finish(struct composer *composer)
{
    sampler_finish(&composer->sampler);
    g_aligned_free(composer->scratch);
    g_array_unref(composer->ink);
    g_free(composer->rows);
}

static void survey_sprites(struct composer *composer, struct footprint *footprint)
{
    const struct grid *grid = composer->grid;
    int height = grid->area.height;
    cell_set everywhere = cells_of(grid, (struct span){0, grid->area.width});
    cell_set ground = composer->background ? everywhere : 0;
    /* Kernels store whole cells, so one that the edge cuts short goes through the scratch row. */
    cell_set ragged = grid->area.width < grid->padded_width ? everywhere ^ everywhere >> 1 : 0;

    const cell_set *stars = composer->stars->cells;
    const cell_set *logo = composer->logo->cells;
    memset(footprint->rows[TIER_PAGE], 0, height * sizeof(cell_set));
    memset(footprint->rows[TIER_FLATS], 0, height * sizeof(cell_set));
    memcpy(footprint->rows[TIER_SKY], stars, height * sizeof(cell_set));
    memcpy(footprint->rows[TIER_LOGO], logo, height * sizeof(cell_set));
    for (int y = 0; y < height; y++) {
        cell_set covered = ground | stars[y] | logo[y];
        footprint->rows[TIER_BACKDROP][y] = ground;
        composer->rows[y] = (struct composer_row){covered, covered | ragged};
    }
}

static void survey_layer(struct composer *composer, const struct layer *layer, cell_set *footprint)
{
    layer_find_ink(layer, composer->grid);
    for (int y = layer->rows.start; y < layer->rows.end; y++) {
        cell_set cells = layer->ink[y - layer->rows.start].cells;
        struct composer_row *row = &composer->rows[y];
        footprint[y] |= cells;
        row->mixed |= layer->projection->mirrored ? cells : cells & row->covered;
        row->covered |= cells;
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
        survey_layer(composer, &layers[i], footprint->rows[layers[i].tier]);
    }
}

/* Draws the layers from `*next` on that lie behind `end`. */
static inline void draw_layers(struct composer *composer, const struct layer **next, enum tier end,
                               int y, cell_set cells, struct target row)
{
    const GArray *layers = composer->layout->layers;
    for (; *next < &g_array_index(layers, struct layer, layers->len) && (*next)->tier < end;
         ++*next) {
        const struct layer *layer = *next;
        if (y < layer->rows.start || y >= layer->rows.end)
            continue;
        cell_set inked = cells & layer->ink[y - layer->rows.start].cells;
        cell_set mixed = inked & composer->rows[y].mixed;
        if (inked)
            sampler_draw(&composer->sampler, layer, y, inked & ~mixed, row, mixed,
                         composer->scratch);
    }
}

void composer_draw_row(struct composer *composer, int y, cell_set cells, struct target row)
{
    const struct grid *grid = composer->grid;
    const struct kernels *kernels = composer->sampler.kernels;
    const struct layer *next = (const struct layer *)composer->layout->layers->data;
    cell_set mixed = cells & composer->rows[y].mixed;
    cell_set blank = cells & ~mixed & ~composer->rows[y].covered;
    if (blank)
        kernels->fill(row, 0, cells_as_blocks(grid, blank));
    if (mixed) {
        kernels->fill((struct target){.row = composer->scratch}, composer->background,
                      cells_as_blocks(grid, mixed));
        draw_layers(composer, &next, TIER_SKY, y, cells, row);
        sprite_lay_row(composer->stars, kernels, y, mixed, composer->scratch);
        draw_layers(composer, &next, TIER_LOGO, y, cells, row);
        sprite_lay_row(composer->logo, kernels, y, mixed, composer->scratch);
    }
    draw_layers(composer, &next, TIERS, y, cells, row);

    for (struct span run; cells_take_run(grid, &mixed, &run);)
        memcpy(row.row + run.start, composer->scratch + run.start,
               (MIN(run.end, grid->area.width) - run.start) * sizeof *row.row);
}
