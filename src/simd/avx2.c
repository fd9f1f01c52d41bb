#include "simd/kernels.h"

#ifdef KERNELS_X86
#include <immintrin.h>

#define VECTOR_BYTES 32
#define VECTOR_TARGET __attribute__((target("avx2")))
#define X86(name) _mm256_##name
typedef __m256i native;
#include "simd/vector_x86.h"

PRIMITIVE vector8 load_two_lanes(const void *first, const void *second)
{
    return (vector8)_mm256_loadu2_m128i(second, first);
}

#include "simd/vector_kernels.h"

const struct kernels kernels_avx2 = VECTOR_KERNELS("avx2");
#endif
