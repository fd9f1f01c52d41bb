#pragma once

#include "show/track.h"

/* Carries on from where `old` is at `now_ns`, but with another order, perhaps of another bundle.
 * The message at the bottom edge keeps its place and plays to its end, unless it is gone, or is no
 * longer due and either is a card or started in the last `unseen` seconds, when nobody read the
 * hours. */
struct track *handover(const struct track *old, struct order *order, int64_t now_ns, double unseen);
