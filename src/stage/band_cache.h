/* Holds the bands that frames have asked for lately, and has missing ones made. */
#pragma once

#include <stdbool.h>

#include "base/band.h"

struct band_cache;

/* With `on_worker`, a missing band is made on the one worker that all caches share, in the order
 * of asking. Without, it is made at once. */
struct band_cache *band_cache_create(bool on_worker);
/* Does not wait for the worker. */
void band_cache_destroy(struct band_cache *cache);

/* A source whose bands are kept at least until the time `until_ns`. */
struct band_source band_cache_source(struct band_cache *cache, int64_t until_ns);

/* Frees the bands whose time has passed. */
void band_cache_sweep(struct band_cache *cache, int64_t now_ns);
