#pragma once

#include <math.h>

/* Rises smoothly from 0 to 1 as `share` does, and stays level outside that. */
static inline double ease(double share)
{
    double held = fmin(fmax(share, 0), 1);
    return held * held * (3 - 2 * held);
}

/* Exactly `from` where the two are equal, so that what does not change does not stir. */
static inline double mix(double from, double to, double share)
{
    return share >= 1 ? to : from + (to - from) * share;
}
