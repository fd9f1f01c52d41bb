#include "simd/taps.h"

#include <pthread.h>
#include <stdbool.h>

/* Steps are rounded to 1/64. That moves the pixels at a group's ends by under 1/16 of a source
 * pixel, and never adds up, since each group starts from the exact position. */
#define STEP_ONE 64
#define PHASE_BITS 4
#define PHASES (1 << PHASE_BITS)
#define POSITION_BITS 32
#define QUARTER (TAPS_GROUP / TAPS_QUARTERS)

static struct tap_group table[TAPS_MAX_STEP * STEP_ONE + 1][PHASES];

static int box_width(int step)
{
    return step > STEP_ONE ? step : STEP_ONE;
}

/* Up to a step of 1.75, one window serves two quarters. The phase and the rounding of the third
 * window's place each take up to a byte of it. */
static struct taps taps_for(int step)
{
    bool fits = 2 * STEP_ONE + (2 * QUARTER - 1) * step + box_width(step) <= TAPS_WINDOW * STEP_ONE;
    return (struct taps){
        .phases = table[step],
        .second_window = fits ? 0 : QUARTER * step / STEP_ONE,
        .third_window = 2 * QUARTER * step / STEP_ONE,
    };
}

/* `left` and `width` are in 1/64 of a source pixel, from the window's start. */
static void fill_pixel(uint8_t *picks, uint8_t *weights, int left, int width)
{
    static const int places[4] = {0, 1, 8, 9};
    int first = left / STEP_ONE;
    int given = 0;
    for (int tap = 0; tap < 4; tap++) {
        int covered = (first + tap + 1) * STEP_ONE - left;
        int due = covered >= width ? WEIGHT_ONE : (covered * WEIGHT_ONE + width / 2) / width;
        picks[places[tap]] = (uint8_t)(due > given ? first + tap : 0);
        weights[places[tap]] = (uint8_t)(due - given);
        given = due;
    }
    /* x86 reads weights as signed bytes, so a whole one is given as two halves. */
    if (weights[0] == WEIGHT_ONE) {
        picks[1] = picks[0];
        weights[0] = weights[1] = WEIGHT_ONE / 2;
    }
}

static void fill_table(void)
{
    for (int step = 0; step <= TAPS_MAX_STEP * STEP_ONE; step++) {
        struct taps taps = taps_for(step);
        for (int phase = 0; phase < PHASES; phase++) {
            struct tap_group *group = &table[step][phase];
            for (int x = 0; x < TAPS_GROUP; x++) {
                int quarter = x / QUARTER;
                int place = 2 * (x % QUARTER);
                int window = (int)taps_window(&taps, quarter) * STEP_ONE;
                fill_pixel(&group->picks[quarter][place], &group->weights[quarter][place],
                           phase * (STEP_ONE / PHASES) + x * step - window, box_width(step));
            }
        }
    }
}

struct taps taps_make(struct scaling scaling, int first_x, int count, struct tap_place *places)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);

    const double one = (double)(INT64_C(1) << POSITION_BITS);
    int rounded = (int)(scaling.step * STEP_ONE + 0.5);
    double middle = scaling.origin + 0.5 * TAPS_GROUP * scaling.step;
    double half_span = ((TAPS_GROUP - 1) * rounded + box_width(rounded)) * (0.5 / STEP_ONE);
    /* In integers from pixel 0, so that the tiles of a wall agree with the whole. */
    int64_t step = (int64_t)(scaling.step * one);
    int64_t position = (int64_t)((middle - half_span + 0.5 / PHASES) * one) + first_x * step;
    for (int group = 0; group < count / TAPS_GROUP; group++, position += TAPS_GROUP * step) {
        int64_t window = position >> POSITION_BITS;
        bool outside = window < -TAPS_MARGIN || window >= scaling.source_width;
        uint32_t phase = (uint32_t)position >> (POSITION_BITS - PHASE_BITS);
        places[group] = (struct tap_place){(int16_t)(outside ? -TAPS_MARGIN : window),
                                           (uint16_t)(phase * sizeof(struct tap_group))};
    }
    struct taps taps = taps_for(rounded);
    taps.places = places;
    return taps;
}
