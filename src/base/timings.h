/* The costs of many frames, in nanoseconds. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline int timings_compare(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* `timings` holds at least one int64_t, and ends up sorted. A `share` of 0.5 gives the median. */
static inline int64_t timings_quantile(GArray *timings, double share)
{
    g_array_sort(timings, timings_compare);
    return g_array_index(timings, int64_t, (guint)(share * (timings->len - 1) + 0.5));
}
