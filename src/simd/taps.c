#include "simd/taps.h"

#include <pthread.h>

/* Steps are rounded to 1/64. That moves the pixels at a group's ends by under 1/36 of a source
 * pixel, and never adds up, since each group starts from the exact position. */
#define STEP_ONE 64
#define PHASES (1 << TAPS_PHASE_BITS)
#define HALF_GROUP (TAPS_GROUP / 2)

static struct tap_group table[TAPS_MAX_STEP * STEP_ONE + 1][PHASES];

static int box_width(int step)
{
    return step > STEP_ONE ? step : STEP_ONE;
}

static int second_window(int step)
{
    return HALF_GROUP * step / STEP_ONE;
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
        picks[places[tap]] = (uint8_t)(first + tap);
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
        for (int phase = 0; phase < PHASES; phase++) {
            struct tap_group *group = &table[step][phase];
            for (int x = 0; x < TAPS_GROUP; x++) {
                int half = x / HALF_GROUP;
                int place = 2 * (x % HALF_GROUP);
                int window = half * second_window(step) * STEP_ONE;
                fill_pixel(&group->picks[half][place], &group->weights[half][place],
                           phase * (STEP_ONE / PHASES) + x * step - window, box_width(step));
            }
        }
    }
}

struct taps taps_make(double origin, double step, int first_x)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);

    const double one = (double)(INT64_C(1) << POSITION_BITS);
    int rounded = (int)(step * STEP_ONE + 0.5);
    double middle = origin + 0.5 * TAPS_GROUP * step;
    double half_span = ((TAPS_GROUP - 1) * rounded + box_width(rounded)) * (0.5 / STEP_ONE);
    int64_t fixed_step = (int64_t)(step * one);
    return (struct taps){
        .phases = table[rounded],
        .position = (int64_t)((middle - half_span + 0.5 / PHASES) * one) + first_x * fixed_step,
        .advance = TAPS_GROUP * fixed_step,
        .second_window = second_window(rounded),
    };
}
