/* The primitives for NEON, on aarch64 and on 32-bit ARM. */
#include "simd/kernels.h"

#ifdef KERNELS_NEON
#ifdef __arm__
#pragma GCC target("fpu=neon")
#endif
#include <arm_neon.h>

#define VECTOR_BYTES 16
#define VECTOR_TARGET
#include "simd/vector_types.h"

#ifdef __arm__
PRIMITIVE uint8x16_t vqtbl1q_u8(uint8x16_t window, uint8x16_t picks)
{
    uint8x8x2_t halves = {{vget_low_u8(window), vget_high_u8(window)}};
    return vcombine_u8(vtbl2_u8(halves, vget_low_u8(picks)), vtbl2_u8(halves, vget_high_u8(picks)));
}

PRIMITIVE uint16x8_t vpaddq_u16(uint16x8_t a, uint16x8_t b)
{
    return vcombine_u16(vpadd_u16(vget_low_u16(a), vget_high_u16(a)),
                        vpadd_u16(vget_low_u16(b), vget_high_u16(b)));
}
#endif

PRIMITIVE vector8 pick(vector8 window, vector8 picks)
{
    return (vector8)vqtbl1q_u8((uint8x16_t)window, (uint8x16_t)picks);
}

PRIMITIVE uint16x8_t weigh_halves(uint8x16_t taps, uint8x16_t weights)
{
    return vmlal_u8(vmull_u8(vget_low_u8(taps), vget_low_u8(weights)), vget_high_u8(taps),
                    vget_high_u8(weights));
}

PRIMITIVE vector16 weigh(vector8 a, vector8 a_weights, vector8 b, vector8 b_weights)
{
    return (vector16)vpaddq_u16(weigh_halves((uint8x16_t)a, (uint8x16_t)a_weights),
                                weigh_halves((uint8x16_t)b, (uint8x16_t)b_weights));
}

PRIMITIVE struct sums add_row(struct sums sums, uint8x16_t row, uint8x16_t weight)
{
    sums.low = (vector16)vmlal_u8((uint16x8_t)sums.low, vget_low_u8(row), vget_low_u8(weight));
    sums.high = (vector16)vmlal_u8((uint16x8_t)sums.high, vget_high_u8(row), vget_high_u8(weight));
    return sums;
}

PRIMITIVE struct sums add_pair(struct sums sums, vector8 a, vector8 b, const uint8_t *weights)
{
    sums = add_row(sums, (uint8x16_t)a, vld1q_dup_u8(weights));
    return add_row(sums, (uint8x16_t)b, vld1q_dup_u8(weights + 1));
}

PRIMITIVE vector16 amplify(vector16 sums, uint16_t gain)
{
    return (vector16)vqrdmulhq_s16((int16x8_t)sums, vdupq_n_s16((int16_t)gain));
}

PRIMITIVE vector8 round_sums(struct sums sums)
{
    return (vector8)vcombine_u8(vrshrn_n_u16((uint16x8_t)sums.low, WEIGHT_BITS),
                                vrshrn_n_u16((uint16x8_t)sums.high, WEIGHT_BITS));
}

PRIMITIVE struct pixels interleave(const vector16 levels[CHANNELS])
{
    uint16x8x2_t pixels = vzipq_u16(
        vsliq_n_u16((uint16x8_t)levels[CHANNEL_BLUE], (uint16x8_t)levels[CHANNEL_GREEN], 8),
        (uint16x8_t)(levels[CHANNEL_RED] | levels[CHANNEL_ALPHA] << 8));
    return (struct pixels){(vector32)pixels.val[0], (vector32)pixels.val[1]};
}

/* Cortex cores notice whole lines being written, and stop caching them by themselves. */
PRIMITIVE void stream(void *to, vector32 value)
{
    store(to, value);
}

PRIMITIVE vector8 add_saturating(vector8 a, vector8 b)
{
    return (vector8)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

PRIMITIVE void transpose(vector32 rows[4])
{
    uint32x4x2_t even = vzipq_u32((uint32x4_t)rows[0], (uint32x4_t)rows[2]);
    uint32x4x2_t odd = vzipq_u32((uint32x4_t)rows[1], (uint32x4_t)rows[3]);
    uint32x4x2_t left = vzipq_u32(even.val[0], odd.val[0]);
    uint32x4x2_t right = vzipq_u32(even.val[1], odd.val[1]);
    rows[0] = (vector32)left.val[0];
    rows[1] = (vector32)left.val[1];
    rows[2] = (vector32)right.val[0];
    rows[3] = (vector32)right.val[1];
}

PRIMITIVE vector32 pack_high_halves(vector32 a, vector32 b)
{
    return (vector32)vuzpq_u16((uint16x8_t)a, (uint16x8_t)b).val[1];
}

#include "simd/vector_kernels.h"

const struct kernels kernels_neon = VECTOR_KERNELS("neon");
#endif
