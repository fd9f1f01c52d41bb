/* The primitives for SSSE3 and AVX2. X86(name) spells an intrinsic at the vector's width, and
 * `native` is its type. */
#pragma once

#include "simd/vector_types.h"

PRIMITIVE vector8 pick(vector8 window, vector8 picks)
{
    return (vector8)X86(shuffle_epi8)((native)window, (native)picks);
}

PRIMITIVE vector16 weigh(vector8 a, vector8 a_weights, vector8 b, vector8 b_weights)
{
    native a_pairs = X86(maddubs_epi16)((native)a, (native)a_weights);
    native b_pairs = X86(maddubs_epi16)((native)b, (native)b_weights);
    return (vector16)X86(unpacklo_epi64)(a_pairs, b_pairs) +
           (vector16)X86(unpackhi_epi64)(a_pairs, b_pairs);
}

PRIMITIVE struct sums add_pair(struct sums sums, vector8 a, vector8 b, const uint8_t *weights)
{
    int16_t pair;
    memcpy(&pair, weights, sizeof pair);
    native both = X86(set1_epi16)(pair);
    sums.low += (vector16)X86(maddubs_epi16)(X86(unpacklo_epi8)((native)a, (native)b), both);
    sums.high += (vector16)X86(maddubs_epi16)(X86(unpackhi_epi8)((native)a, (native)b), both);
    return sums;
}

PRIMITIVE vector16 amplify(vector16 sums, uint16_t gain)
{
    return (vector16)X86(mulhrs_epi16)((native)sums, X86(set1_epi16)((int16_t)gain));
}

PRIMITIVE vector8 round_sums(struct sums sums)
{
    return (vector8)X86(packus_epi16)((native)amplify(sums.low, GAIN_ONE),
                                      (native)amplify(sums.high, GAIN_ONE));
}

PRIMITIVE struct pixels interleave(const vector16 levels[CHANNELS])
{
    native low = (native)(levels[CHANNEL_BLUE] | levels[CHANNEL_GREEN] << 8);
    native high = (native)(levels[CHANNEL_RED] | levels[CHANNEL_ALPHA] << 8);
    return (struct pixels){(vector32)X86(unpacklo_epi16)(low, high),
                           (vector32)X86(unpackhi_epi16)(low, high)};
}

PRIMITIVE void stream(void *to, vector32 value)
{
    X86_STREAM(to, (native)value);
}

PRIMITIVE vector8 add_saturating(vector8 a, vector8 b)
{
    return (vector8)X86(adds_epu8)((native)a, (native)b);
}

PRIMITIVE void transpose(vector32 rows[4])
{
    native upper_left = X86(unpacklo_epi32)((native)rows[0], (native)rows[1]);
    native upper_right = X86(unpackhi_epi32)((native)rows[0], (native)rows[1]);
    native lower_left = X86(unpacklo_epi32)((native)rows[2], (native)rows[3]);
    native lower_right = X86(unpackhi_epi32)((native)rows[2], (native)rows[3]);
    rows[0] = (vector32)X86(unpacklo_epi64)(upper_left, lower_left);
    rows[1] = (vector32)X86(unpackhi_epi64)(upper_left, lower_left);
    rows[2] = (vector32)X86(unpacklo_epi64)(upper_right, lower_right);
    rows[3] = (vector32)X86(unpackhi_epi64)(upper_right, lower_right);
}

PRIMITIVE vector32 pack_high_halves(vector32 a, vector32 b)
{
    return (vector32)X86(packs_epi32)(X86(srai_epi32)((native)a, 16),
                                      X86(srai_epi32)((native)b, 16));
}
