/* Every vector kernel, written once. An instruction set defines these first; each works within
 * 16-byte lanes:
 *
 *   pick              the bytes of a window, by index
 *   weigh             four pixels' weighted sums from each of two picked windows (see tap_group)
 *   add_pair          adds two rows, weighted, to running sums
 *   round_sums        those sums as bytes
 *   amplify           a weighted sum times a gain, rounded to a byte's range
 *   store_pixels      interleaves four channels and stores them
 *   add_saturating    byte by byte
 *   transpose         four rows of four pixels
 *   pack_high_halves  the top 16 bits of each pixel of two vectors
 *   load_two_lanes    where a vector has two
 */
#pragma once

#include "simd/vector_types.h"

/* Narrow vectors work on two independent chains at once: the processors that have only those
 * mostly run in order, and would otherwise wait for each result. */
#define CHAINS (2 / LANES)

/* A lane from `from`, and the next from `apart` bytes on. */
PRIMITIVE vector8 load_lanes(const void *from, ptrdiff_t apart)
{
#if LANES == 2
    return load_two_lanes(from, (const uint8_t *)from + apart);
#else
    (void)apart;
    return load(from);
#endif
}

PRIMITIVE void blend_some(uint8_t *restrict out, const struct blend *restrict blend, int rows,
                          ptrdiff_t offset, int count)
{
    for (ptrdiff_t x = 0; x < count; x += BLEND_UNIT) {
        struct sums sums[CHAINS] = {0};
#pragma GCC unroll 3
        for (int row = 0; row < rows; row += 2) {
#pragma GCC unroll 2
            for (ptrdiff_t chain = 0; chain < CHAINS; chain++) {
                ptrdiff_t at = offset + x + chain * VECTOR_BYTES;
                sums[chain] = add_pair(sums[chain], load(blend->rows[row] + at),
                                       load(blend->rows[row + 1] + at), &blend->weights[row]);
            }
        }
#pragma GCC unroll 2
        for (ptrdiff_t chain = 0; chain < CHAINS; chain++)
            store(out + x + chain * VECTOR_BYTES, (vector32)round_sums(sums[chain]));
    }
}

KERNEL void blend_rows(uint8_t *restrict out, const struct blend *restrict blend, ptrdiff_t offset,
                       int count)
{
    /* Most screen rows cover few page rows, whose pointers and weights then stay in registers. */
    if (blend->count == 2)
        blend_some(out, blend, 2, offset, count);
    else if (blend->count == 4)
        blend_some(out, blend, 4, offset, count);
    else if (blend->count == 6)
        blend_some(out, blend, 6, offset, count);
    else
        blend_some(out, blend, blend->count, offset, count);
}

/* What makes one vector's worth of pixels: a whole tap group, or half of one. */
struct filter {
    ptrdiff_t window;
    vector8 picks, weights;
};

PRIMITIVE struct filter filter_at(const struct taps *taps, int64_t position, int half)
{
    const struct tap_group *group = taps_group(taps, position);
    return (struct filter){
        .window = taps_window(position) + (ptrdiff_t)half * taps->second_window,
        .picks = load(group->picks[half]),
        .weights = load(group->weights[half]),
    };
}

PRIMITIVE vector16 filter_plane(const uint8_t *plane, struct filter a, struct filter b,
                                ptrdiff_t apart)
{
    return weigh(pick(load_lanes(plane + a.window, apart), a.picks), a.weights,
                 pick(load_lanes(plane + b.window, apart), b.picks), b.weights);
}

enum alpha_source {
    ALPHA_NONE,
    ALPHA_FROM_BLUE,
    ALPHA_OWN,
};

PRIMITIVE void remap_planes(uint32_t *out, struct remap remap, struct taps taps, int count,
                            bool colored, enum alpha_source alpha)
{
    int64_t position = taps.position;
    for (uint32_t *end = out + count; out < end; out += REMAP_UNIT) {
        vector16 sums[CHAINS][CHANNELS];
#pragma GCC unroll 2
        for (ptrdiff_t chain = 0; chain < CHAINS; chain++) {
            struct filter a = filter_at(&taps, position, 0);
            struct filter b = LANES == 2 ? filter_at(&taps, position + taps.advance, 0)
                                         : filter_at(&taps, position, 1);
            position += LANES * taps.advance;
#pragma GCC unroll 4
            for (int channel = 0; channel < CHANNELS; channel++) {
                bool own = channel == CHANNEL_ALPHA ? alpha == ALPHA_OWN : colored || !channel;
                sums[chain][channel] =
                    own ? filter_plane(remap.planes[channel], a, b, taps.second_window)
                        : sums[chain][CHANNEL_BLUE];
            }
        }
#pragma GCC unroll 2
        for (ptrdiff_t chain = 0; chain < CHAINS; chain++) {
            const vector16 *sum = sums[chain];
            store_pixels(out + chain * 2 * VECTOR_PIXELS,
                         amplify(sum[CHANNEL_BLUE], remap.gains[CHANNEL_BLUE]),
                         amplify(sum[CHANNEL_GREEN], remap.gains[CHANNEL_GREEN]),
                         amplify(sum[CHANNEL_RED], remap.gains[CHANNEL_RED]),
                         alpha ? amplify(sum[CHANNEL_ALPHA], remap.gains[CHANNEL_ALPHA])
                               : (vector16){0});
        }
    }
}

KERNEL void remap_row(uint32_t *out, const struct remap *remap, const struct taps *taps, int count)
{
    const uint8_t *blue = remap->planes[CHANNEL_BLUE];
    const uint8_t *alpha = remap->planes[CHANNEL_ALPHA];
    bool colored = remap->planes[CHANNEL_GREEN] != blue;
    if (!colored && !alpha)
        remap_planes(out, *remap, *taps, count, false, ALPHA_NONE);
    else if (!colored && alpha == blue)
        remap_planes(out, *remap, *taps, count, false, ALPHA_FROM_BLUE);
    else if (!alpha)
        remap_planes(out, *remap, *taps, count, true, ALPHA_NONE);
    else
        remap_planes(out, *remap, *taps, count, true, ALPHA_OWN);
}

/* a·b/255, rounded. */
PRIMITIVE vector16 multiply_bytes(vector16 a, vector16 b)
{
    vector16 product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

KERNEL void over(uint32_t *under, const uint32_t *pixels, int count)
{
    for (int x = 0; x < count; x += VECTOR_PIXELS) {
        vector32 upper = (vector32)load(pixels + x);
        vector16 lower = (vector16)load(under + x);
        vector32 clear = ~upper >> 24;
        vector16 blue_red = multiply_bytes(lower & 255, (vector16)(clear | clear << 16));
        vector16 green = multiply_bytes(lower >> 8, (vector16)clear);
        store(under + x, (upper & 0xffffff) + (vector32)(blue_red | green << 8));
    }
}

KERNEL void reverse(uint32_t *out, const uint32_t *pixels, int count)
{
    static const uint8_t backward[16] = {12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3};
    for (int x = 0; x < count; x += VECTOR_PIXELS)
        store(out + x,
              (vector32)pick(load_lanes(pixels + count - 4 - x, -16), load_lanes(backward, 0)));
}

KERNEL void turn(uint32_t *out, ptrdiff_t out_pitch, const uint32_t *pixels, ptrdiff_t pitch,
                 int count)
{
    enum {
        BLOCKS = TURN_ROWS / VECTOR_PIXELS
    };
    ptrdiff_t lane_pitch = 4 * pitch * (ptrdiff_t)sizeof *pixels;
    for (int x = 0; x < count; x += 4) {
        vector32 blocks[BLOCKS][4];
#pragma GCC unroll 4
        for (int block = 0; block < BLOCKS; block++) {
#pragma GCC unroll 4
            for (int row = 0; row < 4; row++)
                blocks[block][row] = (vector32)load_lanes(
                    pixels + (block * VECTOR_PIXELS + row) * pitch + x, lane_pitch);
            transpose(blocks[block]);
        }
        /* A whole cache line at a time, which is what write-combined memory wants. */
#pragma GCC unroll 4
        for (int column = 0; column < 4; column++)
#pragma GCC unroll 4
            for (ptrdiff_t block = 0; block < BLOCKS; block++)
                store(out + (x + column) * out_pitch + block * VECTOR_PIXELS,
                      blocks[block][column]);
    }
}

/* RGB565 in the top half of each pixel. */
PRIMITIVE vector32 cut_to_565(vector8 pixels, vector8 dither)
{
    vector32 sum = (vector32)add_saturating(pixels, dither);
    return (sum << 8 & 0xf8000000) | (sum << 11 & 0x07e00000) | (sum << 13 & 0x001f0000);
}

KERNEL void pack_565(uint16_t *out, const uint32_t *pixels, const uint32_t *dither, int count)
{
    vector8 first_dither = load_lanes(dither, 0);
    vector8 second_dither = load_lanes(dither + 4, 0);
    for (int x = 0; x < count; x += 2 * VECTOR_PIXELS)
        store(out + x, pack_high_halves(cut_to_565(load_lanes(pixels + x, 32), first_dither),
                                        cut_to_565(load_lanes(pixels + x + 4, 32), second_dither)));
}

#define VECTOR_KERNELS(set_name)                                                                   \
    {                                                                                              \
        .name = (set_name), .blend = blend_rows, .remap = remap_row, .over = over,                 \
        .reverse = reverse, .turn = turn, .pack_565 = pack_565,                                    \
    }
