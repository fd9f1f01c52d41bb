#include "simd/kernels.h"

#ifdef KERNELS_X86
#include <immintrin.h>

#define VECTOR_BYTES 32
#define VECTOR_TARGET __attribute__((target("avx2,bmi")))
#define X86(name) _mm256_##name
#define X86_STREAM _mm256_stream_si256
typedef __m256i native;
#include "simd/vector_x86.h"

PRIMITIVE vector8 load_two_lanes(const void *first, const void *second)
{
    return (vector8)_mm256_loadu2_m128i(second, first);
}

PRIMITIVE vector8 load_lane_twice(const void *from)
{
    return (vector8)_mm256_broadcastsi128_si256(_mm_loadu_si128(from));
}

#include "simd/vector_kernels.h"

const struct kernels kernels_avx2 = VECTOR_KERNELS("avx2");
#endif
