/* The NEON kernels' hot cases, one loop to a function, for arm_estimate.py. */
#include "simd/neon.c" // NOLINT(bugprone-suspicious-include)

#ifdef KERNELS_NEON
#define LOOP __attribute__((used)) static void

LOOP blend_2_rows(uint8_t *restrict out, const struct blend *restrict blend, int count)
{
    blend_some(out, blend, 2, 0, count);
}

LOOP blend_4_rows(uint8_t *restrict out, const struct blend *restrict blend, int count)
{
    blend_some(out, blend, 4, 0, count);
}

LOOP remap_text(uint32_t *out, const struct remap *remap, const struct taps *taps, int count)
{
    remap_planes(out, *remap, *taps, count, false, ALPHA_NONE);
}

LOOP remap_color(uint32_t *out, const struct remap *remap, const struct taps *taps, int count)
{
    remap_planes(out, *remap, *taps, count, true, ALPHA_NONE);
}
#endif
