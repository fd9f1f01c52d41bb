/* The NEON kernels' hot cases, one to a function, for arm_estimate.py. */
#include "simd/neon.c" // NOLINT(bugprone-suspicious-include)

#ifdef KERNELS_NEON
#define LOOP __attribute__((used)) static void

/* Blocks are 32 wide at 1080p. */
LOOP blend_2_rows(uint8_t *restrict out, const struct blend *restrict blend, uint64_t set)
{
    blend_some(out, blend, 2, 0, (struct blocks){set, 32});
}

LOOP blend_4_rows(uint8_t *restrict out, const struct blend *restrict blend, uint64_t set)
{
    blend_some(out, blend, 4, 0, (struct blocks){set, 32});
}

LOOP remap_text(uint32_t *out, const struct remap *remap, const struct taps *taps, uint64_t set)
{
    remap_blocks((struct target){out, false}, *remap, *taps, (struct blocks){set, 32}, false,
                 ALPHA_NONE);
}

LOOP remap_color(uint32_t *out, const struct remap *remap, const struct taps *taps, uint64_t set)
{
    remap_blocks((struct target){out, false}, *remap, *taps, (struct blocks){set, 32}, true,
                 ALPHA_NONE);
}
#endif
