/* Compares a set of kernels with plain C on seeded random rows of every short length and of real
 * screen widths. Buffers lie against inaccessible pages, first at their start and then at their
 * end, so a stray access crashes. Uses only libc, so that it builds for any processor. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "simd/kernels.h"

struct trial {
    const struct kernels *kernels;
    uint64_t random;
    bool at_end;
    int mapping_count;
    struct {
        void *start;
        size_t size;
    } mappings[WEIGHT_ONE + 8];
};

static uint32_t below(struct trial *trial, uint32_t limit)
{
    trial->random = trial->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((trial->random >> 32) * limit >> 32);
}

/* Random bytes, with 0 and 255 common since they find overflows. */
static void *guarded(struct trial *trial, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t inner = (size + page - 1) / page * page;
    uint8_t *start = mmap(NULL, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || (inner && mprotect(start + page, inner, PROT_READ | PROT_WRITE)))
        abort();
    trial->mappings[trial->mapping_count].start = start;
    trial->mappings[trial->mapping_count++].size = inner + 2 * page;
    uint8_t *bytes = start + page + (trial->at_end ? inner - size : 0);
    for (size_t i = 0; i < size; i++)
        bytes[i] = below(trial, 2) ? below(trial, 256) : below(trial, 3) ? 255 : 0;
    return bytes;
}

/* Some blocks of a row `units` long, always with the first and the last among them. */
static struct blocks some_blocks(struct trial *trial, int units, int unit)
{
    int scale = units > 64 ? 4 : units % 2 ? 1 : 1 + (int)below(trial, 2);
    int count = units / scale;
    uint64_t set = (uint64_t)below(trial, UINT32_MAX) << 32 | below(trial, UINT32_MAX);
    set = count ? (set | UINT64_C(1) << 63) >> (64 - count) | 1 : 0;
    return (struct blocks){set, scale * unit};
}

/* Two buffers that start out alike. */
#define TWINS(type, size)                                                                          \
    type *want = guarded(trial, size), *got = memcpy(guarded(trial, size), want, size)

static bool blend_agrees(struct trial *trial, int units)
{
    int count = units * BLEND_UNIT;
    struct blocks blocks = some_blocks(trial, units, BLEND_UNIT);
    int offset = (int)below(trial, 40);
    struct blend blend = {.count = 2 * (int)below(trial, below(trial, 8) ? 6 : 65)};
    int left = WEIGHT_ONE;
    for (int row = 0; row < blend.count; row++) {
        blend.rows[row] = guarded(trial, offset + count);
        int weight = row == blend.count - 1 ? left : (int)below(trial, 1 + 2 * left / blend.count);
        blend.weights[row] = weight < WEIGHT_ONE ? weight : WEIGHT_ONE - 1;
        left -= blend.weights[row];
    }
    TWINS(uint8_t, count);
    kernels_scalar.blend(want, &blend, offset, blocks);
    trial->kernels->blend(got, &blend, offset, blocks);
    return !memcmp(want, got, count);
}

static bool remap_agrees(struct trial *trial, int units)
{
    int count = units * REMAP_UNIT;
    double step = below(trial, 4) ? below(trial, 3001) / 1000.0 : 1 + below(trial, 3);
    int width = 1 + (int)(count * step * below(trial, 1200) / 1000);
    struct scaling scaling = {below(trial, 100000) / 1000.0 - 60, step, width};
    struct taps taps =
        taps_make(scaling, 0, count, guarded(trial, count / TAPS_GROUP * sizeof(struct tap_place)));

    struct remap remap = {0};
    bool colored = below(trial, 2);
    for (int channel = 0; channel < CHANNELS; channel++) {
        bool own = channel == CHANNEL_ALPHA ? below(trial, 2) : colored || channel == 0;
        remap.planes[channel] =
            own ? (uint8_t *)guarded(trial, width + 2 * TAPS_MARGIN) + TAPS_MARGIN
                : remap.planes[0];
        remap.gains[channel] = below(trial, 3) ? below(trial, GAIN_ONE + 1) : GAIN_ONE;
    }
    if (below(trial, 2))
        remap.planes[CHANNEL_ALPHA] = NULL;
    TWINS(uint32_t, 4L * count);
    struct blocks blocks = some_blocks(trial, units, REMAP_UNIT);
    kernels_scalar.remap((struct target){want, false}, &remap, &taps, blocks);
    trial->kernels->remap((struct target){got, below(trial, 2)}, &remap, &taps, blocks);
    return !memcmp(want, got, 4L * count);
}

static bool fill_agrees(struct trial *trial, int units)
{
    TWINS(uint32_t, 4L * units * REMAP_UNIT);
    struct blocks blocks = some_blocks(trial, units, REMAP_UNIT);
    uint32_t color = below(trial, 1 << 24);
    kernels_scalar.fill((struct target){want, false}, color, blocks);
    trial->kernels->fill((struct target){got, below(trial, 2)}, color, blocks);
    return !memcmp(want, got, 4L * units * REMAP_UNIT);
}

static bool over_agrees(struct trial *trial, int units)
{
    int count = units * PIXEL_UNIT;
    uint8_t *pixels = guarded(trial, 4L * count);
    uint32_t *want = guarded(trial, 4L * count), *got = guarded(trial, 4L * count);
    for (int i = 0; i < 4 * count; i++)
        pixels[i] = i % 4 == 3 ? pixels[i] : pixels[i] * pixels[i | 3] / 255;
    for (int x = 0; x < count; x++)
        want[x] = got[x] &= 0xffffff;
    kernels_scalar.over(want, (uint32_t *)pixels, count);
    trial->kernels->over(got, (uint32_t *)pixels, count);
    return !memcmp(want, got, 4L * count);
}

static bool reverse_agrees(struct trial *trial, int units)
{
    int count = units * PIXEL_UNIT;
    uint32_t *pixels = guarded(trial, 4L * count);
    uint32_t *want = guarded(trial, 4L * count), *got = guarded(trial, 4L * count);
    kernels_scalar.reverse((struct target){want, false}, pixels, count);
    trial->kernels->reverse((struct target){got, below(trial, 2)}, pixels, count);
    return !memcmp(want, got, 4L * count);
}

static bool turn_agrees(struct trial *trial, int units)
{
    int count = (units + 1) * TURN_UNIT, rows = LINE_PIXELS * (1 + units % 3);
    ptrdiff_t pitch = count + below(trial, 9), out_pitch = rows + below(trial, 9);
    size_t size = 4 * ((count - 1) * out_pitch + rows);
    uint32_t *pixels = guarded(trial, 4 * ((rows - 1) * pitch + count));
    TWINS(uint32_t, size);
    ptrdiff_t first = below(trial, 2) ? (count - 1) * out_pitch : 0;
    kernels_scalar.turn((struct target){want + first, false}, first ? -out_pitch : out_pitch,
                        pixels, pitch, count, rows);
    trial->kernels->turn((struct target){got + first, out_pitch == rows},
                         first ? -out_pitch : out_pitch, pixels, pitch, count, rows);
    return !memcmp(want, got, size);
}

static bool pack_565_agrees(struct trial *trial, int units)
{
    int count = units * PACK_UNIT;
    uint32_t *pixels = guarded(trial, 4L * count), *dither = guarded(trial, 4L * PIXEL_UNIT);
    uint16_t *want = guarded(trial, 2L * count), *got = guarded(trial, 2L * count);
    for (int x = 0; x < PIXEL_UNIT; x++)
        dither[x] &= 0x070307;
    kernels_scalar.pack_565(want, false, pixels, dither, count);
    trial->kernels->pack_565(got, below(trial, 2), pixels, dither, count);
    return !memcmp(want, got, 2L * count);
}

/* Prints each disagreement, with the seed that replays it, and returns their number. */
static int compare_with_scalar(const struct kernels *kernels)
{
    static const struct {
        const char *name;
        bool (*agrees)(struct trial *, int units);
    } checks[] = {
        {"blend", blend_agrees},       {"remap", remap_agrees},     {"fill", fill_agrees},
        {"over", over_agrees},         {"reverse", reverse_agrees}, {"turn", turn_agrees},
        {"pack_565", pack_565_agrees},
    };
    static const int lengths[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 30, 64, 88, 120, 240};
    const int length_count = sizeof lengths / sizeof *lengths;
    int failures = 0;
    for (size_t check = 0; check < sizeof checks / sizeof *checks; check++) {
        for (int seed = 0; seed < 40 * length_count; seed++) {
            struct trial trial = {kernels, seed, .at_end = seed / length_count % 2};
            if (!checks[check].agrees(&trial, lengths[seed % length_count])) {
                printf("%s %s differs from plain C with seed %d\n", kernels->name,
                       checks[check].name, seed);
                failures++;
            }
            for (int i = 0; i < trial.mapping_count; i++)
                munmap(trial.mappings[i].start, trial.mappings[i].size);
        }
    }
    return failures;
}
