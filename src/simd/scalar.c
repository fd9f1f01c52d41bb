/* Plain C, which defines every kernel's result. */
#include "simd/kernels.h"

static void blend_unit(uint8_t *restrict out, const struct blend *blend, ptrdiff_t offset)
{
    uint16_t sums[BLEND_UNIT] = {0};
    for (int row = 0; row < blend->count; row++)
        for (int x = 0; x < BLEND_UNIT; x++)
            sums[x] += blend->rows[row][offset + x] * blend->weights[row];
    for (int x = 0; x < BLEND_UNIT; x++)
        out[x] = (uint8_t)((sums[x] + WEIGHT_ONE / 2) >> WEIGHT_BITS);
}

static void blend_rows(uint8_t *out, const struct blend *blend, ptrdiff_t offset,
                       struct blocks blocks)
{
    while (blocks.set)
        for (ptrdiff_t x = blocks_take(&blocks), end = x + blocks.size; x < end; x += BLEND_UNIT)
            blend_unit(out + x, blend, offset + x);
}

static uint32_t weigh(const uint8_t *window, const uint8_t *picks, const uint8_t *weights)
{
    return window[picks[0]] * weights[0] + window[picks[1]] * weights[1] +
           window[picks[8]] * weights[8] + window[picks[9]] * weights[9];
}

static uint32_t amplify(uint32_t sum, uint32_t gain)
{
    return (sum * gain + WEIGHT_ONE * GAIN_ONE / 2) / (WEIGHT_ONE * GAIN_ONE);
}

static uint32_t remap_pixel(const struct remap *remap, const struct taps *taps, ptrdiff_t x)
{
    const struct tap_group *group = taps_group(taps, x / TAPS_GROUP);
    int quarter = (int)(x / 4 % TAPS_QUARTERS);
    ptrdiff_t place = x % 4 * 2;
    ptrdiff_t window = taps->places[x / TAPS_GROUP].window + taps_window(taps, quarter);
    uint32_t pixel = 0;
    uint32_t sum = 0;
    for (int channel = 0; channel < CHANNELS && remap->planes[channel]; channel++) {
        if (channel == 0 || remap->planes[channel] != remap->planes[channel - 1])
            sum = weigh(remap->planes[channel] + window, &group->picks[quarter][place],
                        &group->weights[quarter][place]);
        pixel |= amplify(sum, remap->gains[channel]) << 8 * channel;
    }
    return pixel;
}

static void remap_row(struct target out, const struct remap *remap, const struct taps *taps,
                      struct blocks blocks)
{
    while (blocks.set)
        for (ptrdiff_t x = blocks_take(&blocks), end = x + blocks.size; x < end; x++)
            out.row[x] = remap_pixel(remap, taps, x);
}

static void fill(struct target out, uint32_t color, struct blocks blocks)
{
    while (blocks.set)
        for (ptrdiff_t x = blocks_take(&blocks), end = x + blocks.size; x < end; x++)
            out.row[x] = color;
}

static void over(uint32_t *under, const uint32_t *pixels, int count)
{
    for (int x = 0; x < count; x++) {
        uint32_t clearness = 255 - (pixels[x] >> 24);
        uint32_t pixel = pixels[x] & 0xffffff;
        for (int shift = 0; shift < 24; shift += 8)
            pixel += ((under[x] >> shift & 255) * clearness + 127) / 255 << shift;
        under[x] = pixel;
    }
}

static void reverse(struct target out, const uint32_t *pixels, int count)
{
    for (int x = 0; x < count; x++)
        out.row[x] = pixels[count - 1 - x];
}

static void turn(struct target out, ptrdiff_t out_pitch, const uint32_t *pixels, ptrdiff_t pitch,
                 int columns, int rows)
{
    for (int x = 0; x < columns; x++)
        for (int row = 0; row < rows; row++)
            out.row[x * out_pitch + row] = pixels[row * pitch + x];
}

static uint32_t dithered(uint32_t pixel, uint32_t dither, int shift)
{
    uint32_t sum = (pixel >> shift & 255) + (dither >> shift & 255);
    return sum < 255 ? sum : 255;
}

static void pack_565(uint16_t *out, bool streamed, const uint32_t *pixels, const uint32_t *dither,
                     int count)
{
    (void)streamed;
    for (int x = 0; x < count; x++) {
        uint32_t noise = dither[x % PIXEL_UNIT];
        out[x] = (uint16_t)(dithered(pixels[x], noise, 16) >> 3 << 11 |
                            dithered(pixels[x], noise, 8) >> 2 << 5 |
                            dithered(pixels[x], noise, 0) >> 3);
    }
}

const struct kernels kernels_scalar = {
    .name = "scalar",
    .blend = blend_rows,
    .remap = remap_row,
    .fill = fill,
    .over = over,
    .reverse = reverse,
    .turn = turn,
    .pack_565 = pack_565,
};
