#include "stage/band_making.h"

#include <stdbool.h>
#include <string.h>

#include "page/painter.h"

static struct band *band_allocate(int width, int planes)
{
    struct band *band = g_new0(struct band, 1);
    band->width = width;
    band->planes = planes;
    band->pitch = (width + BAND_ALIGNMENT - 1) & -BAND_ALIGNMENT;
    band->bytes = g_aligned_alloc0((size_t)BAND_ROWS * planes, band->pitch, BAND_ALIGNMENT);
    return band;
}

struct band *band_create(int width, enum sheet_kind kind)
{
    static const int planes[] = {[SHEET_TINTED] = 1, [SHEET_GREY] = 2, [SHEET_COLOR] = 4};
    return band_allocate(width, planes[kind]);
}

void band_destroy(struct band *band)
{
    if (!band)
        return;
    g_aligned_free(band->bytes);
    g_free(band);
}

static bool word_is_clear(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word == 0;
}

void band_find_ink(struct band *band)
{
    const int word = sizeof(uint64_t);
    for (int row = 0; row < BAND_ROWS; row++) {
        const uint8_t *alpha = band_row(band, row) + (band->planes - 1) * band->pitch;
        struct span ink = {0, (int)band->pitch};
        while (ink.end > 0 && word_is_clear(alpha + ink.end - word))
            ink.end -= word;
        while (ink.start < ink.end && word_is_clear(alpha + ink.start))
            ink.start += word;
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

/* These two go in blocks of a fixed size, which the compiler turns into vector code. */
#define BLOCK (BAND_ALIGNMENT / 2)

static void take_channel(uint8_t *restrict plane, const uint32_t *restrict pixels, int shift,
                         ptrdiff_t count)
{
    for (ptrdiff_t x = 0; x < count; x += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            plane[x + i] = (uint8_t)(pixels[x + i] >> shift);
}

static void halve_row(uint8_t *restrict half, const uint8_t *restrict full, ptrdiff_t count)
{
    for (ptrdiff_t x = 0; x < count; x += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            half[x + i] = (uint8_t)((full[2 * (x + i)] + full[2 * (x + i) + 1] + 1) / 2);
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
            take_channel(band_row(band, row) + plane * band->pitch, pixels + row * band->pitch,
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

    for (int level = 0; level < request->level; level++) {
        struct band *finer = band;
        band = band_halve(finer);
        band_destroy(finer);
    }
    return band;
}

struct band *band_halve(const struct band *finer)
{
    struct band *band = band_allocate((finer->width + 1) / 2, finer->planes);
    for (ptrdiff_t line = 0; line < (ptrdiff_t)BAND_ROWS * band->planes; line++)
        halve_row(band->bytes + line * band->pitch, finer->bytes + line * finer->pitch,
                  finer->pitch / 2);
    band_find_ink(band);
    return band;
}
