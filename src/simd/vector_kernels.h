/* Every vector kernel, written once. An instruction set defines these first; each works within
 * 16-byte lanes:
 *
 *   pick              the bytes of a window, by index
 *   weigh             four pixels' weighted sums from each of two picked windows (see tap_group)
 *   add_pair          adds two rows, weighted, to running sums
 *   round_sums        those sums as bytes
 *   amplify           a weighted sum times a gain, rounded to a byte's range
 *   interleave        four channels into pixels
 *   stream            a store that bypasses the cache
 *   add_saturating    byte by byte
 *   transpose         four rows of four pixels
 *   pack_high_halves  the top 16 bits of each pixel of two vectors
 *   load_two_lanes    and load_lane_twice, where a vector has two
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
    if (__builtin_constant_p(apart) && apart == 0)
        return load_lane_twice(from);
    return load_two_lanes(from, (const uint8_t *)from + apart);
#else
    (void)apart;
    return load(from);
#endif
}

PRIMITIVE void blend_unit(uint8_t *restrict out, const struct blend *restrict blend, int rows,
                          ptrdiff_t offset, ptrdiff_t x)
{
    struct sums sums[CHAINS] = {0};
#pragma GCC unroll 3
    for (int row = 0; row < rows; row += 2) {
        const uint8_t *upper = blend->rows[row] + offset, *lower = blend->rows[row + 1] + offset;
        /* One screen row's last band row is the next one's first. */
        if (row > 0)
            __builtin_prefetch(upper + blend->ahead + x);
        __builtin_prefetch(lower + blend->ahead + x);
#pragma GCC unroll 2
        for (ptrdiff_t chain = 0; chain < CHAINS; chain++) {
            ptrdiff_t at = x + chain * VECTOR_BYTES;
            sums[chain] =
                add_pair(sums[chain], load(upper + at), load(lower + at), &blend->weights[row]);
        }
    }
#pragma GCC unroll 2
    for (ptrdiff_t chain = 0; chain < CHAINS; chain++)
        store(out + x + chain * VECTOR_BYTES, (vector32)round_sums(sums[chain]));
}

PRIMITIVE void blend_some(uint8_t *restrict out, const struct blend *restrict blend, int rows,
                          ptrdiff_t offset, struct blocks blocks)
{
    /* Up to 2048 pixels wide, a block is one unit and needs no loop of its own. */
    while (blocks.size == BLEND_UNIT && blocks.set)
        blend_unit(out, blend, rows, offset, blocks_take(&blocks));
    while (blocks.set) {
        ptrdiff_t x = blocks_take(&blocks);
        ptrdiff_t end = x + blocks.size;
        do
            blend_unit(out, blend, rows, offset, x);
        while ((x += BLEND_UNIT) < end);
    }
}

KERNEL void blend_rows(uint8_t *restrict out, const struct blend *restrict blend, ptrdiff_t offset,
                       struct blocks blocks)
{
    /* Most screen rows cover few page rows, whose pointers and weights then stay in registers. */
    if (blend->count == 2)
        blend_some(out, blend, 2, offset, blocks);
    else if (blend->count == 4)
        blend_some(out, blend, 4, offset, blocks);
    else if (blend->count == 6)
        blend_some(out, blend, 6, offset, blocks);
    else
        blend_some(out, blend, blend->count, offset, blocks);
}

PRIMITIVE void put(struct target out, ptrdiff_t x, vector32 pixels)
{
    if (out.streamed)
        stream(out.row + x, pixels);
    else
        store(out.row + x, pixels);
}

/* What makes one vector's worth of pixels: a quarter of a tap group for each lane. */
struct filter {
    ptrdiff_t window;
    vector8 picks, weights;
};

PRIMITIVE struct filter filter_at(const struct taps *taps, int quarter)
{
    const struct tap_group *group = taps_group(taps, 0);
    return (struct filter){
        .window = taps_window(taps, quarter),
        .picks = load(group->picks[quarter]),
        .weights = load(group->weights[quarter]),
    };
}

PRIMITIVE vector8 pick_taps(const uint8_t *plane, const struct taps *taps, struct filter filter)
{
    const uint8_t *first = plane + filter.window;
    ptrdiff_t x = taps->places->window;
    return pick(load_lanes(first + x, taps->second_window), filter.picks);
}

PRIMITIVE vector16 filter_plane(const uint8_t *plane, const struct taps *taps, struct filter a,
                                struct filter b)
{
    return weigh(pick_taps(plane, taps, a), a.weights, pick_taps(plane, taps, b), b.weights);
}

enum alpha_source {
    ALPHA_NONE,
    ALPHA_FROM_BLUE,
    ALPHA_OWN,
};

PRIMITIVE void remap_group(struct target out, const struct remap *remap, const struct taps *taps,
                           bool colored, enum alpha_source alpha)
{
    struct pixels pixels[CHAINS];
#pragma GCC unroll 2
    for (int chain = 0; chain < CHAINS; chain++) {
        struct filter a = filter_at(taps, 2 * chain);
        struct filter b = filter_at(taps, 2 * chain + LANES);
        vector16 sums[CHANNELS];
        vector16 levels[CHANNELS];
#pragma GCC unroll 4
        for (int channel = 0; channel < CHANNELS; channel++) {
            bool own = channel == CHANNEL_ALPHA ? alpha == ALPHA_OWN : colored || !channel;
            sums[channel] =
                own ? filter_plane(remap->planes[channel], taps, a, b) : sums[CHANNEL_BLUE];
            levels[channel] = amplify(sums[channel], remap->gains[channel]);
        }
        if (alpha == ALPHA_NONE)
            levels[CHANNEL_ALPHA] = (vector16){0};
        pixels[chain] = interleave(levels);
    }
#pragma GCC unroll 2
    for (ptrdiff_t chain = 0; chain < CHAINS; chain++) {
        put(out, 2 * chain * VECTOR_PIXELS, pixels[chain].first);
        put(out, (2 * chain + 1) * VECTOR_PIXELS, pixels[chain].second);
    }
}

PRIMITIVE void remap_unit(struct target out, const struct remap *remap, struct taps taps, size_t x,
                          bool colored, enum alpha_source alpha)
{
    out.row += x;
    taps.places += x / TAPS_GROUP;
#pragma GCC unroll 2
    for (int done = 0; done < REMAP_UNIT; done += TAPS_GROUP) {
        remap_group(out, remap, &taps, colored, alpha);
        out.row += TAPS_GROUP;
        taps.places++;
    }
}

PRIMITIVE void remap_blocks(struct target out, struct remap remap, struct taps taps,
                            struct blocks blocks, bool colored, enum alpha_source alpha)
{
    while (!colored && blocks.size == REMAP_UNIT && blocks.set)
        remap_unit(out, &remap, taps, blocks_take(&blocks), colored, alpha);
    while (blocks.set) {
        size_t x = blocks_take(&blocks);
        size_t end = x + blocks.size;
        do
            remap_unit(out, &remap, taps, x, colored, alpha);
        while ((x += REMAP_UNIT) < end);
    }
}

/* The same call four times, so that each is compiled knowing how it loads and stores. */
PRIMITIVE void remap_opaque(struct target out, struct remap remap, struct taps taps,
                            struct blocks blocks, bool colored)
{
    struct taps narrow = {taps.phases, taps.places, 0, taps.third_window};
    struct target cached = {out.row, false};
    struct target streamed = {out.row, true};
    if (out.streamed && taps.second_window)
        remap_blocks(streamed, remap, taps, blocks, colored, ALPHA_NONE);
    else if (out.streamed)
        remap_blocks(streamed, remap, narrow, blocks, colored, ALPHA_NONE);
    else if (taps.second_window)
        remap_blocks(cached, remap, taps, blocks, colored, ALPHA_NONE);
    else
        remap_blocks(cached, remap, narrow, blocks, colored, ALPHA_NONE);
}

KERNEL void remap_row(struct target out, const struct remap *remap, const struct taps *taps,
                      struct blocks blocks)
{
    const uint8_t *blue = remap->planes[CHANNEL_BLUE];
    const uint8_t *alpha = remap->planes[CHANNEL_ALPHA];
    bool colored = remap->planes[CHANNEL_GREEN] != blue;
    struct target cached = {out.row, false};
    if (!colored && !alpha)
        remap_opaque(out, *remap, *taps, blocks, false);
    else if (!alpha)
        remap_opaque(out, *remap, *taps, blocks, true);
    else if (!colored && alpha == blue)
        remap_blocks(cached, *remap, *taps, blocks, false, ALPHA_FROM_BLUE);
    else
        remap_blocks(cached, *remap, *taps, blocks, true, ALPHA_OWN);
}

KERNEL void fill(struct target out, uint32_t color, struct blocks blocks)
{
    while (blocks.set)
        for (ptrdiff_t x = blocks_take(&blocks), end = x + blocks.size; x < end; x += REMAP_UNIT)
#pragma GCC unroll 8
            for (int i = 0; i < REMAP_UNIT; i += VECTOR_PIXELS)
                put(out, x + i, (vector32){0} + color);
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

KERNEL void reverse(struct target out, const uint32_t *pixels, int count)
{
    static const uint8_t backward[16] = {12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3};
    for (int x = 0; x < count; x += VECTOR_PIXELS)
        put(out, x,
            (vector32)pick(load_lanes(pixels + count - 4 - x, -16), load_lanes(backward, 0)));
}

/* Four columns of LINE_PIXELS rows. */
PRIMITIVE void turn_lines(struct target out, ptrdiff_t out_pitch, const uint32_t *pixels,
                          ptrdiff_t pitch)
{
    enum {
        BLOCKS = LINE_PIXELS / VECTOR_PIXELS
    };
    ptrdiff_t lane_pitch = 4 * pitch * (ptrdiff_t)sizeof *pixels;
    vector32 blocks[BLOCKS][4];
#pragma GCC unroll 4
    for (int block = 0; block < BLOCKS; block++) {
#pragma GCC unroll 4
        for (int row = 0; row < 4; row++)
            blocks[block][row] =
                (vector32)load_lanes(pixels + (block * VECTOR_PIXELS + row) * pitch, lane_pitch);
        transpose(blocks[block]);
    }
    /* A whole cache line at a time, which is what write-combined memory wants. */
#pragma GCC unroll 4
    for (int column = 0; column < 4; column++)
#pragma GCC unroll 4
        for (ptrdiff_t block = 0; block < BLOCKS; block++)
            put(out, column * out_pitch + block * VECTOR_PIXELS, blocks[block][column]);
}

KERNEL void turn(struct target out, ptrdiff_t out_pitch, const uint32_t *pixels, ptrdiff_t pitch,
                 int columns, int rows)
{
    for (ptrdiff_t x = 0; x < columns; x += TURN_UNIT)
        for (ptrdiff_t row = 0; row < rows; row += LINE_PIXELS)
            turn_lines((struct target){out.row + x * out_pitch + row, out.streamed}, out_pitch,
                       pixels + row * pitch + x, pitch);
}

/* RGB565 in the top half of each pixel. */
PRIMITIVE vector32 cut_to_565(vector8 pixels, vector8 dither)
{
    vector32 sum = (vector32)add_saturating(pixels, dither);
    return (sum << 8 & 0xf8000000) | (sum << 11 & 0x07e00000) | (sum << 13 & 0x001f0000);
}

KERNEL void pack_565(uint16_t *out, bool streamed, const uint32_t *pixels, const uint32_t *dither,
                     int count)
{
    vector8 first_dither = load_lanes(dither, 0);
    vector8 second_dither = load_lanes(dither + 4, 0);
    for (int x = 0; x < count; x += 2 * VECTOR_PIXELS)
        put((struct target){(void *)(out + x), streamed}, 0,
            pack_high_halves(cut_to_565(load_lanes(pixels + x, 32), first_dither),
                             cut_to_565(load_lanes(pixels + x + 4, 32), second_dither)));
}

#define VECTOR_KERNELS(set_name)                                                                   \
    {                                                                                              \
        .name = (set_name), .blend = blend_rows, .remap = remap_row, .fill = fill, .over = over,   \
        .reverse = reverse, .turn = turn, .pack_565 = pack_565,                                    \
    }
