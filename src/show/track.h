/* What has played and what will, if nothing intervenes: a few cues spelt out, and then a running
 * order for ever. Cues are counted by index from the first of those. Whatever intervenes makes a
 * new track. Times are on the show's clock, which stops for a pause. */
#pragma once

#include "show/order.h"

/* How many messages back the page is drawn at most. */
#define TRACK_MAX_BEHIND 512

struct place {
    int64_t index;
    struct cue cue;
    double elapsed;
};

struct track {
    struct order *order;
    GArray *cues;       /* those still on the page, the one playing at `origin_ns`, and the next */
    struct place start; /* at `origin_ns` */
    int64_t origin_ns;
    int64_t slot; /* of the order, which follows `cues` */
    bool ends;    /* nothing follows `start` */
};

/* Plays `cue` from `elapsed` on, then the order from `slot`. Takes `behind`, which may be NULL. */
struct track *track_create(struct order *order, GArray *behind, struct cue cue, double elapsed,
                           int64_t slot, int64_t now_ns);
/* Cuts to the start of a slot. */
struct track *track_create_at(struct order *order, GArray *behind, int64_t slot, int64_t now_ns);
/* The bare order, as if it had started at `origin_ns`. */
struct track *track_create_since(struct order *order, int64_t origin_ns);
void track_destroy(struct track *track);

/* Stays with the cue that plays at `now_ns` from then on. */
void track_end(struct track *track, int64_t now_ns);

struct place track_locate(const struct track *track, int64_t when_ns);
struct cue track_cue(const struct track *track, int64_t index);
