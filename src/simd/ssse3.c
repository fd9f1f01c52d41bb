#include "simd/kernels.h"

#ifdef KERNELS_X86
#include <immintrin.h>

#define VECTOR_BYTES 16
#define VECTOR_TARGET __attribute__((target("ssse3")))
#define X86(name) _mm_##name
#define X86_STREAM _mm_stream_si128
typedef __m128i native;
#include "simd/vector_x86.h"

#include "simd/vector_kernels.h"

const struct kernels kernels_ssse3 = VECTOR_KERNELS("ssse3");
#endif
