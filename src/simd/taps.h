/* The horizontal filter: box weights for 16 pixels at a time, looked up by step and phase. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Weights sum to this, so that a weighted sum of bytes fits a signed 16-bit lane. */
#define WEIGHT_BITS 7
#define WEIGHT_ONE (1 << WEIGHT_BITS)

/* A box this many source pixels wide touches at most four of them. */
#define TAPS_MAX_STEP 3
#define TAPS_GROUP 16
#define TAPS_QUARTERS 4
#define TAPS_WINDOW 16
/* A source row needs this many zeros before and after it. */
#define TAPS_MARGIN 64

/* Each quarter of a group makes four pixels from one window of source bytes. Within a quarter,
 * entries 2i and 2i + 1 are pixel i's first two taps, and entries 8 + 2i and 9 + 2i its last two.
 */
struct tap_group {
    _Alignas(64) uint8_t picks[TAPS_QUARTERS][TAPS_WINDOW];
    uint8_t weights[TAPS_QUARTERS][TAPS_WINDOW];
};

/* One group's place along a row. Looking it up costs half the instructions of working it out. */
struct tap_place {
    int16_t window; /* where its first window starts in the source row */
    uint16_t phase; /* the offset of its tap_group in bytes */
};

/* The filter for one row. */
struct taps {
    const struct tap_group *phases;
    const struct tap_place *places; /* for each group */
    int second_window;              /* bytes from a group's first window to its second; may be 0 */
    int third_window;               /* and to its third, which is as far from the fourth */
};

/* Output pixel x covers the source from origin + x·step to origin + (x + 1)·step, widened to one
 * source pixel if that is less. `step` is at most TAPS_MAX_STEP. */
struct scaling {
    double origin, step;
    int source_width; /* at most INT16_MAX */
};

/* Fills `places` for the `count` pixels from `first_x`. */
struct taps taps_make(struct scaling scaling, int first_x, int count, struct tap_place *places);

static inline const struct tap_group *taps_group(const struct taps *taps, ptrdiff_t group)
{
    return (const struct tap_group *)((const uint8_t *)taps->phases + taps->places[group].phase);
}

/* Where a quarter's window starts, from the group's first. */
static inline ptrdiff_t taps_window(const struct taps *taps, int quarter)
{
    return (ptrdiff_t)(quarter % 2) * taps->second_window + (quarter >= 2 ? taps->third_window : 0);
}
