#include "stage/band_making.h"

#include <stdbool.h>
#include <string.h>

#include "page/painter.h"

#define CACHE_LINE 64

static struct band *band_allocate(int width, int rows, int planes)
{
    struct band *band = g_new0(struct band, 1);
    int block = band_block_size(width);
    int unit = MAX(block, CACHE_LINE);
    *band = (struct band){width, rows, block, planes, .pitch = (width + unit - 1) & -unit};
    band->bytes = g_aligned_alloc0((size_t)rows * planes, band->pitch, CACHE_LINE);
    return band;
}

struct band *band_create(int width, enum sheet_kind kind)
{
    static const int planes[] = {[SHEET_TINTED] = 1, [SHEET_GREY] = 2, [SHEET_COLOR] = 4};
    return band_allocate(width, BAND_ROWS, planes[kind]);
}

void band_destroy(struct band *band)
{
    if (!band)
        return;
    g_aligned_free(band->bytes);
    g_free(band);
}

/* The loops here go in chunks of a fixed size, which the compiler turns into vector code. */
#define CHUNK 32

static bool has_ink(const uint8_t *chunk)
{
    uint64_t words[CHUNK / 8];
    memcpy(words, chunk, sizeof words);
    return (words[0] | words[1] | words[2] | words[3]) != 0;
}

void band_find_ink(struct band *band)
{
    int shift = __builtin_ctz(band->block_size);
    for (int row = 0; row < band->rows; row++) {
        const uint8_t *alpha = band_row(band, band->planes - 1, row);
        uint64_t ink = 0;
        for (int x = 0; x < band->width; x += CHUNK)
            ink |= (uint64_t)has_ink(alpha + x) << (x >> shift);
        band->ink[row] = ink;
    }
}

static struct painter *own_painter(void)
{
    static GPrivate painter = G_PRIVATE_INIT((GDestroyNotify)painter_destroy);
    if (!g_private_get(&painter))
        g_private_set(&painter, painter_create());
    return g_private_get(&painter);
}

static void take_channel(uint8_t *restrict plane, const uint32_t *restrict pixels, int shift,
                         ptrdiff_t count)
{
    for (ptrdiff_t x = 0; x < count; x += CHUNK)
        for (int i = 0; i < CHUNK; i++)
            plane[x + i] = (uint8_t)(pixels[x + i] >> shift);
}

static void halve_row(uint8_t *restrict half, const uint8_t *restrict full, ptrdiff_t count)
{
    for (ptrdiff_t x = 0; x < count; x += CHUNK)
        for (int i = 0; i < CHUNK; i++)
            half[x + i] = (uint8_t)((full[2 * (x + i)] + full[2 * (x + i) + 1] + 1) / 2);
}

static void average_rows(uint8_t *restrict mean, const uint8_t *restrict upper, ptrdiff_t pitch)
{
    for (ptrdiff_t x = 0; x < pitch; x += CHUNK)
        for (int i = 0; i < CHUNK; i++)
            mean[x + i] = (uint8_t)((upper[x + i] + upper[pitch + x + i] + 1) / 2);
}

static void paint_planes(struct band *band, const struct band_request *request, int rows)
{
    g_autofree uint32_t *pixels = g_new0(uint32_t, rows * band->pitch);
    struct surface surface = {(uint8_t *)pixels, band->width, rows,
                              band->pitch * (ptrdiff_t)sizeof *pixels};
    painter_paint(own_painter(), request->sheet, request->size, request->index * BAND_ROWS,
                  &surface);
    for (int row = 0; row < rows; row++)
        for (int plane = 0; plane < band->planes; plane++)
            take_channel(band_row(band, plane, row), pixels + row * band->pitch,
                         plane == band->planes - 1 ? 24 : 8 * plane, band->pitch);
}

struct band *band_paint(const struct band_request *request)
{
    struct band *band = band_create(request->size.width, request->sheet->kind);
    int first_row = request->index * BAND_ROWS;
    int rows = MIN(request->size.height - first_row, BAND_ROWS);
    if (band->planes == 1)
        painter_paint(own_painter(), request->sheet, request->size, first_row,
                      &(struct surface){band->bytes, band->width, rows, band->pitch});
    else
        paint_planes(band, request, rows);
    band_find_ink(band);
    return band_shrink(band, request->halved);
}

struct band *band_halve(const struct band *finer, bool down)
{
    struct band *band = down ? band_allocate(finer->width, finer->rows / 2, finer->planes)
                             : band_allocate((finer->width + 1) / 2, finer->rows, finer->planes);
    for (int line = 0; line < band->rows * band->planes; line++) {
        if (down)
            average_rows(band_row(band, 0, line), band_row(finer, 0, 2 * line), band->pitch);
        else
            halve_row(band_row(band, 0, line), band_row(finer, 0, line), finer->pitch / 2);
    }
    band_find_ink(band);
    return band;
}

struct band *band_shrink(struct band *band, halvings halved)
{
    for (int left = halvings_across(halved) + halvings_down(halved); left > 0; left--) {
        struct band *finer = band;
        band = band_halve(finer, halved >> (left - 1) & 1);
        band_destroy(finer);
    }
    return band;
}
