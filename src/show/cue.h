/* One turn on stage: a message, the intro, or the wait while nothing is due. Its timing depends
 * only on what it is and on its two neighbours. Times are seconds; distances are page widths. */
#pragma once

#include <stdbool.h>

#include "load/bundle.h"

#define CUE_OPENING_SECONDS 6.0
#define CUE_BANNER_SECONDS 10.0

/* An act is the index of a message in the bundle, or one of these. */
enum {
    ACT_NONE = -1, /* as a neighbour: a cut. As a cue: the space that a removed message leaves. */
    ACT_INTRO = -2,
    ACT_IDLE = -3,
};

struct cue {
    int before, act, after;
    int pass; /* since the intro last played */
    bool crawls;
    double lead_in; /* the opening line and the banner */
    double body;    /* the card, or the text and its gap crossing the bottom edge */
    double tail;    /* the page fading, if what follows needs an empty sky */
    double extent;  /* of the text and its gap */
    /* The faster of two neighbours takes `ramp` seconds to change to or from the slower's speed. */
    double entry, cruise, exit, ramp;
};

struct cue cue_make(const struct bundle *bundle, int before, int act, int after);

/* NULL if the act is no message. */
const struct message *cue_message(const struct bundle *bundle, int act);
double cue_seconds(const struct cue *cue);
/* Whether the two lie on one page, `second` below `first`. */
bool cue_joins(const struct cue *first, const struct cue *second);

/* How far its top has risen beyond the bottom edge, and the inverse of that. */
double cue_risen(const struct cue *cue, double elapsed);
double cue_elapsed_at(const struct cue *cue, double risen);

/* A moment to jump to at which there is already something to read. */
double cue_landing(const struct bundle *bundle, const struct cue *cue);
