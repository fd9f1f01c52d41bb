/* Vectors of VECTOR_BYTES, made of 16-byte lanes. The compiler supplies plain arithmetic on them;
 * each instruction set supplies the primitives that vector_kernels.h lists. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "simd/kernels.h"

#define LANES (VECTOR_BYTES / 16)
#define VECTOR_PIXELS (VECTOR_BYTES / 4)

/* Only these functions may use the instruction set, so the program runs without it. */
#define PRIMITIVE static inline __attribute__((always_inline)) VECTOR_TARGET
#define KERNEL static VECTOR_TARGET

typedef uint8_t vector8 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t vector16 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t vector32 __attribute__((vector_size(VECTOR_BYTES)));

/* A weighted sum for each byte of a vector. */
struct sums {
    vector16 low, high;
};

struct pixels {
    vector32 first, second;
};

PRIMITIVE vector8 load(const void *from)
{
    vector8 value;
    memcpy(&value, from, sizeof value);
    return value;
}

PRIMITIVE void store(void *to, vector32 value)
{
    memcpy(to, &value, sizeof value);
}
