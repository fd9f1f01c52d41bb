/* The horizontal filter: exact box weights for eight pixels at a time, looked up by step and phase.
 */
#pragma once

#include <stdint.h>

/* Weights sum to this, so that a weighted sum of bytes fits a signed 16-bit lane. */
#define WEIGHT_BITS 7
#define WEIGHT_ONE (1 << WEIGHT_BITS)

/* A box this many source pixels wide touches at most four of them. */
#define TAPS_MAX_STEP 3
#define TAPS_GROUP 8
#define TAPS_PHASE_BITS 4
#define TAPS_WINDOW 16

/* Positions are fixed point with this many bits of fraction. */
#define POSITION_BITS 32

/* Each half of a group makes four pixels from one window of source bytes. Within a half, entries
 * 2i and 2i + 1 are pixel i's first two taps, and entries 8 + 2i and 9 + 2i its last two. */
struct tap_group {
    _Alignas(64) uint8_t picks[2][TAPS_WINDOW];
    uint8_t weights[2][TAPS_WINDOW];
};

/* A walk along one source row, a group at a time. */
struct taps {
    const struct tap_group *phases;
    int64_t position;  /* of the first group's first window */
    int64_t advance;   /* from one group to the next */
    int second_window; /* bytes from a group's first window to its second */
};

/* Output pixel x covers the source from origin + x·step to origin + (x + 1)·step, widened to one
 * source pixel if that is less. `step` is at most TAPS_MAX_STEP. The walk starts at `first_x`. */
struct taps taps_make(double origin, double step, int first_x);

static inline int taps_window(int64_t position)
{
    return (int)(position >> POSITION_BITS);
}

static inline const struct tap_group *taps_group(const struct taps *taps, int64_t position)
{
    return &taps->phases[(uint32_t)position >> (POSITION_BITS - TAPS_PHASE_BITS)];
}
