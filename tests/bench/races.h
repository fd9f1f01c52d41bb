/* Each race times the shipped code in turn with its peers, and prints a table. */
#pragma once

#include "base/timings.h"
#include "shows.h"

/* `ours_only` leaves out the slow peers, for tuning. */
void race_crawl(const struct content *content, struct size size, bool classic, bool ours_only);
void race_logo(const struct content *content, struct size size);

static inline double quantile_ms(GArray *timings, double share)
{
    return (double)timings_quantile(timings, share) / NS_PER_MS;
}
