#include "render/sampler.h"

#include <string.h>

G_STATIC_ASSERT(BAND_ALIGNMENT % BLEND_UNIT == 0);

void sampler_init(struct sampler *sampler, const struct grid *grid, const struct kernels *kernels)
{
    /* The slack is for the last window and for rounding both ends to whole units. */
    ptrdiff_t pitch =
        ((ptrdiff_t)TAPS_MAX_STEP * grid->padded_width + 4L * BAND_ALIGNMENT) & -BAND_ALIGNMENT;
    *sampler = (struct sampler){
        .grid = grid,
        .kernels = kernels,
        .blended = g_aligned_alloc(CHANNELS, pitch, BAND_ALIGNMENT),
        .blended_pitch = pitch,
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

static const struct band *band_holding(const struct layer *layer, int sheet_row)
{
    return layer->bands[(unsigned)sheet_row / BAND_ROWS - layer->request.index];
}

static struct span ink_of(const struct layer *layer, int sheet_row)
{
    return band_holding(layer, sheet_row)->ink[(unsigned)sheet_row % BAND_ROWS];
}

struct layer_ink sampler_find_ink(const struct grid *grid, const struct layer *layer, int y)
{
    struct coverage coverage = layer_coverage(layer, y);
    struct span rows = layer_sheet_rows(layer, coverage);
    struct span columns = {G_MAXINT, 0};
    for (int row = rows.start; row < rows.end; row++) {
        struct span ink = ink_of(layer, row);
        if (ink.start < ink.end)
            columns = (struct span){MIN(columns.start, ink.start), MAX(columns.end, ink.end)};
    }
    if (columns.start >= columns.end)
        return (struct layer_ink){0};

    /* A pixel's box is at least one band pixel wide, so ink spreads by up to that much. */
    double band_pixel = 1 << layer->request.level;
    double middle = layer->request.size.width / 2.0;
    double scale = (layer->mirrored ? -1 : 1) / coverage.step;
    double centre = layer->centre_x - grid->area.x;
    double from = centre + ((columns.start - 1) * band_pixel - middle) * scale;
    double to = centre + ((columns.end + 1) * band_pixel - middle) * scale;
    double left = MAX(MIN(from, to), 0);
    double right = MIN(MAX(from, to) + 1, grid->area.width);
    if (left + 1 > right)
        return (struct layer_ink){0};
    return (struct layer_ink){columns, cells_of(grid, (struct span){(int)left, (int)right})};
}

static void add_to_blend(struct blend *blend, const uint8_t *row, int weight)
{
    blend->rows[blend->count] = row;
    blend->weights[blend->count++] = (uint8_t)weight;
}

/* Rounds the running total, not each weight, so that the weights add up exactly. */
static void weigh_rows(struct blend *blend, const struct layer *layer, struct coverage coverage)
{
    struct span rows = layer_sheet_rows(layer, coverage);
    double per_row = WEIGHT_ONE / (coverage.bottom - coverage.top);
    double total = (rows.start - coverage.top) * per_row + 0.5;
    int given = total > 0 ? (int)total : 0;
    blend->count = 0;
    for (int row = rows.start; row < rows.end; row++) {
        total += per_row;
        int due = MIN((int)total, WEIGHT_ONE);
        struct span ink = ink_of(layer, row);
        if (due > given && ink.start < ink.end)
            add_to_blend(blend,
                         band_row(band_holding(layer, row), (int)((unsigned)row % BAND_ROWS)),
                         due - given);
        given = due;
    }
    /* Rows go in pairs. Halving the odd one out also keeps every weight below a whole. */
    if (blend->count % 2) {
        int last = blend->count - 1;
        int half = blend->weights[last] / 2;
        blend->weights[last] -= half;
        add_to_blend(blend, blend->rows[last], half);
    }
}

static uint16_t gain(uint32_t level, double opacity)
{
    return (uint16_t)((level & 255) * opacity * (GAIN_ONE / 255.0) + 0.5);
}

static void choose_channels(struct sampler *sampler, const struct layer *layer, double opacity)
{
    const struct sheet *sheet = layer->request.sheet;
    uint32_t tint = sheet->kind == SHEET_TINTED ? 0xff000000 | sheet->color : 0xffffffff;
    int planes = layer->bands[0]->planes;
    for (int channel = 0; channel < CHANNELS; channel++) {
        int plane = planes == CHANNELS ? channel : channel == CHANNEL_ALPHA ? planes - 1 : 0;
        sampler->remap.planes[channel] = sampler->blended + plane * sampler->blended_pitch;
        sampler->remap.gains[channel] = gain(tint >> 8 * channel, opacity);
    }
}

/* A mirrored layer is drawn the right way round at -x, then reversed. */
static int walk_start(const struct sampler *sampler, struct span run)
{
    int left = sampler->grid->area.x;
    return sampler->mirrored ? -(left + run.end) : left + run.start;
}

/* Starts the walk over `hull`, and gives the band columns that it reads, in whole units. */
static struct span start_walk(struct sampler *sampler, const struct layer *layer, double step,
                              struct span hull)
{
    double band_pixel = 1 << layer->request.level;
    double centre = layer->mirrored ? -layer->centre_x : layer->centre_x;
    double origin = layer->request.size.width / 2.0 - centre * step;
    sampler->mirrored = layer->mirrored;
    sampler->first_x = walk_start(sampler, hull);
    struct taps *taps = &sampler->taps;
    *taps = taps_make(origin / band_pixel, step / band_pixel, sampler->first_x);

    int64_t last = taps->position + ((hull.end - hull.start) / TAPS_GROUP - 1) * taps->advance;
    int end = taps_window(last) + taps->second_window + TAPS_WINDOW;
    struct span read = {taps_window(taps->position) & -BLEND_UNIT,
                        (end + BLEND_UNIT - 1) & -BLEND_UNIT};
    taps->position -= read.start * (INT64_C(1) << POSITION_BITS);
    return read;
}

void sampler_load(struct sampler *sampler, const struct layer *layer, int y, cell_set cells,
                  bool with_alpha)
{
    struct coverage coverage = layer_coverage(layer, y);
    struct blend blend;
    weigh_rows(&blend, layer, coverage);
    choose_channels(sampler, layer, coverage.opacity);
    struct span read = start_walk(sampler, layer, coverage.step, cells_hull(sampler->grid, cells));

    struct span ink = layer->ink[y - layer->rows.start].columns;
    int start = CLAMP(ink.start & -BLEND_UNIT, read.start, read.end);
    int end = CLAMP((ink.end + BLEND_UNIT - 1) & -BLEND_UNIT, start, read.end);
    const struct band *band = layer->bands[0];
    int planes = with_alpha || band->planes == 1 ? band->planes : band->planes - 1;
    for (int plane = 0; plane < planes; plane++) {
        uint8_t *out = sampler->blended + plane * sampler->blended_pitch;
        memset(out, 0, start - read.start);
        sampler->kernels->blend(out + (start - read.start), &blend, plane * band->pitch + start,
                                end - start);
        memset(out + (end - read.start), 0, read.end - end);
    }
}

static void remap_run(const struct sampler *sampler, const struct remap *remap, struct span run,
                      uint32_t *out)
{
    struct taps taps = sampler->taps;
    taps.position += (walk_start(sampler, run) - sampler->first_x) / TAPS_GROUP * taps.advance;
    sampler->kernels->remap(out, remap, &taps, run.end - run.start);
}

void sampler_store(const struct sampler *sampler, cell_set cells, uint32_t *row)
{
    struct remap opaque = sampler->remap;
    opaque.planes[CHANNEL_ALPHA] = NULL;
    for (struct span run; cells_take_run(sampler->grid, &cells, &run);)
        remap_run(sampler, &opaque, run, row + run.start);
}

void sampler_lay(const struct sampler *sampler, cell_set cells, uint32_t *row)
{
    for (struct span run; cells_take_run(sampler->grid, &cells, &run);) {
        int count = run.end - run.start;
        remap_run(sampler, &sampler->remap, run, sampler->pixels);
        if (sampler->mirrored)
            sampler->kernels->reverse(sampler->reversed, sampler->pixels, count);
        sampler->kernels->over(row + run.start,
                               sampler->mirrored ? sampler->reversed : sampler->pixels, count);
    }
}
