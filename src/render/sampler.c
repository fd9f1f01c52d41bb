#include "render/sampler.h"

#include <string.h>

/* Room for TAPS_MARGIN, and not a multiple of the page size, so that the planes do not compete for
 * cache sets. */
#define MARGIN 1088
#define BLENDED_PITCH ((ptrdiff_t)BAND_MAX_WIDTH + MARGIN)

void sampler_init(struct sampler *sampler, const struct grid *grid, const struct kernels *kernels)
{
    *sampler = (struct sampler){
        .grid = grid,
        .kernels = kernels,
        .blended = g_aligned_alloc0(1, CHANNELS * BLENDED_PITCH + MARGIN, 64),
        .pixels = g_new(uint32_t, grid->padded_width),
        .reversed = g_new(uint32_t, grid->padded_width),
    };
}

void sampler_finish(struct sampler *sampler)
{
    g_aligned_free(sampler->blended);
    g_free(sampler->pixels);
    g_free(sampler->reversed);
}

static uint8_t *blended_plane(const struct sampler *sampler, int plane)
{
    return sampler->blended + plane * BLENDED_PITCH + MARGIN;
}

/* Rounds the running total, not each weight, so that the weights add up exactly. */
static void weigh_rows(struct blend *blend, const struct layer *layer, int y)
{
    const struct row_map *map = layer_map(layer, y);
    struct span rows = layer_band_rows(layer, y);
    int in_band = (1 << layer->band_shift) - 1;
    int64_t above = ((int64_t)rows.start << ROW_BITS) - layer->anchor - map->top;
    int64_t total = (above * map->weight >> ROW_BITS) + (1 << ROW_BITS) / 2;
    int given = (int)MAX(total >> ROW_BITS, 0);
    int count = 0;
    for (int row = rows.start; row < rows.end; row++) {
        total += map->weight;
        int due = (int)MIN(total >> ROW_BITS, WEIGHT_ONE);
        blend->rows[count] = band_row(layer_band(layer, row), 0, row & in_band);
        blend->weights[count] = (uint8_t)(due - given);
        count += due > given;
        given = due;
    }
    /* Rows go in pairs. Halving the odd one out also keeps every weight below a whole. */
    if (count % 2) {
        blend->rows[count] = blend->rows[count - 1];
        blend->weights[count] = blend->weights[count - 1] / 2;
        blend->weights[count - 1] -= blend->weights[count];
        count++;
    }
    blend->count = count;
}

static void blend_planes(struct sampler *sampler, const struct layer *layer, int y, int planes)
{
    struct blend blend;
    weigh_rows(&blend, layer, y);
    const struct band *band = layer->bands[0];
    blend.ahead = band->pitch * ((layer_map(layer, y)->extent >> ROW_BITS) + 2);
    struct blocks ink = {layer->ink[y - layer->rows.start].blocks, band->block_size};
    for (int plane = 0; plane < planes; plane++) {
        uint8_t *out = blended_plane(sampler, plane);
        struct blocks stale = sampler->written[plane];
        if (stale.size == ink.size)
            stale.set &= ~ink.set;
        if (stale.set) {
            size_t from = __builtin_ctzll(stale.set);
            size_t to = 64 - __builtin_clzll(stale.set);
            memset(out + from * stale.size, 0, (to - from) * stale.size);
        }
        sampler->kernels->blend(out, &blend, band_row(band, plane, 0) - band->bytes, ink);
        sampler->written[plane] = ink;
    }
}

static void choose_channels(struct sampler *sampler, const struct layer *layer, double opacity)
{
    const struct sheet *sheet = layer->request.sheet;
    uint32_t tint = sheet->kind == SHEET_TINTED ? 0xff000000 | sheet->color : 0xffffffff;
    int planes = layer->bands[0]->planes;
    if (planes == sampler->planes && tint == sampler->tint && opacity == sampler->opacity)
        return;
    sampler->planes = planes;
    sampler->tint = tint;
    sampler->opacity = opacity;
    for (int channel = 0; channel < CHANNELS; channel++) {
        int plane = planes == CHANNELS ? channel : channel == CHANNEL_ALPHA ? planes - 1 : 0;
        uint16_t gain =
            (uint16_t)((tint >> 8 * channel & 255) * opacity * (GAIN_ONE / 255.0) + 0.5);
        sampler->remap.planes[channel] = blended_plane(sampler, plane);
        sampler->remap.gains[channel] = sampler->opaque_remap.gains[channel] = gain;
        if (channel != CHANNEL_ALPHA)
            sampler->opaque_remap.planes[channel] = blended_plane(sampler, plane);
    }
}

static void lay_cells(struct sampler *sampler, const struct layer *layer, const struct taps *taps,
                      cell_set cells, uint32_t *scratch)
{
    const struct grid *grid = sampler->grid;
    const struct kernels *kernels = sampler->kernels;
    bool mirrored = layer->projection->mirrored;
    for (struct span run; cells_take_run(grid, &cells, &run);) {
        int count = run.end - run.start;
        int start = mirrored ? grid->padded_width - run.end : run.start;
        uint32_t *pixels = sampler->pixels + start;
        kernels->remap((struct target){.row = sampler->pixels}, &sampler->remap, taps,
                       cells_as_blocks(grid, cells_of(grid, (struct span){start, start + count})));
        if (mirrored)
            kernels->reverse((struct target){.row = sampler->reversed}, pixels, count);
        kernels->over(scratch + run.start, mirrored ? sampler->reversed : pixels, count);
    }
}

void sampler_draw(struct sampler *sampler, const struct layer *layer, int y, cell_set alone,
                  struct target row, cell_set mixed, uint32_t *scratch)
{
    const struct row_map *map = layer_map(layer, y);
    choose_channels(sampler, layer, layer->opacity * map->opacity);
    /* On black, alpha makes no difference. */
    blend_planes(sampler, layer, y, mixed ? sampler->planes : MAX(sampler->planes - 1, 1));
    sampler->kernels->remap(row, &sampler->opaque_remap, &map->taps,
                            cells_as_blocks(sampler->grid, alone));
    if (mixed)
        lay_cells(sampler, layer, &map->taps, mixed, scratch);
}
