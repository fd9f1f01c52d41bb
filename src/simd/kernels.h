/* The loops that touch every pixel. Each set gives the same bits as the plain C one. No pointer
 * needs any alignment, and nothing beyond the stated range is read or written. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "simd/taps.h"

/* What counts and block sizes must be a multiple of. */
#define BLEND_UNIT 32
#define REMAP_UNIT 32
#define PACK_UNIT 16
#define PIXEL_UNIT 8
#define TURN_UNIT 4

/* A cache line of pixels. */
#define LINE_PIXELS 16

/* The gain that leaves a plane as it is. */
#define GAIN_ONE 256

enum channel {
    CHANNEL_BLUE,
    CHANNEL_GREEN,
    CHANNEL_RED,
    CHANNEL_ALPHA,
    CHANNELS,
};

/* The parts of a row to work on: bit i stands for the `size` bytes or pixels from i·size on. One
 * loop over the bits skips blank parts with no branch to mispredict. */
struct blocks {
    uint64_t set;
    int size;
};

static inline ptrdiff_t blocks_take(struct blocks *blocks)
{
    ptrdiff_t index = __builtin_ctzll(blocks->set);
    blocks->set &= blocks->set - 1;
    return index * blocks->size;
}

/* Pixels to be written. Streamed stores bypass the cache, where the processor can; they need a row
 * that starts on a cache line, and kernels_fence() before anyone else looks. */
struct target {
    uint32_t *row;
    bool streamed;
};

/* Rows to be summed. Their number is even; each weight is below WEIGHT_ONE, and their sum is no
 * more than it. */
struct blend {
    int count;
    const uint8_t *rows[WEIGHT_ONE + 2];
    uint8_t weights[WEIGHT_ONE + 2];
    /* A hint: the bytes this far beyond each row come next. Between frames they leave the cache. */
    ptrdiff_t ahead;
};

/* Where each channel of a pixel comes from. The three colours are one plane or three. */
struct remap {
    const uint8_t *planes[CHANNELS]; /* with no alpha plane, alpha is stored as 0 */
    uint16_t gains[CHANNELS];        /* up to GAIN_ONE */
};

struct kernels {
    const char *name;

    /* The weighted sum of the rows, each taken from `offset` on. */
    void (*blend)(uint8_t *out, const struct blend *blend, ptrdiff_t offset, struct blocks blocks);

    /* Filters, tints and stores pixels. Reads the windows of their tap groups. */
    void (*remap)(struct target out, const struct remap *remap, const struct taps *taps,
                  struct blocks blocks);

    /* In blocks of a multiple of REMAP_UNIT. */
    void (*fill)(struct target out, uint32_t color, struct blocks blocks);

    /* Lays premultiplied pixels over pixels whose top byte is 0, and leaves it 0. */
    void (*over)(uint32_t *under, const uint32_t *pixels, int count);

    void (*reverse)(struct target out, const uint32_t *pixels, int count);

    /* Writes columns as rows: a multiple of TURN_UNIT columns, each a multiple of LINE_PIXELS high.
     * Pitches are in pixels, of either sign. */
    void (*turn)(struct target out, ptrdiff_t out_pitch, const uint32_t *pixels, ptrdiff_t pitch,
                 int columns, int rows);

    /* Adds `dither`, PIXEL_UNIT pixels that repeat, with saturation, then cuts to RGB565.
     * `count` is a multiple of PACK_UNIT. */
    void (*pack_565)(uint16_t *out, bool streamed, const uint32_t *pixels, const uint32_t *dither,
                     int count);
};

extern const struct kernels kernels_scalar, kernels_ssse3, kernels_avx2, kernels_neon;

#if defined(__x86_64__) || defined(__i386__)
#define KERNELS_X86
#elif defined(__aarch64__) || (defined(__arm__) && __ARM_ARCH >= 7 && defined(__ARM_FP))
#define KERNELS_NEON
#endif

/* Has plain loops vectorised a second time, for AVX2. The choice is made while the program is being
 * linked, too early for ThreadSanitizer. */
#if defined(KERNELS_X86) && !defined(__SANITIZE_THREAD__)
#define WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

/* The sets that this processor runs, slowest first; NULL past the last. */
const struct kernels *kernels_supported(int index);

/* The fastest of them, or the one that CRAWLD_CPU names. */
const struct kernels *kernels_choose(void);

/* Waits for streamed stores. */
void kernels_fence(void);
