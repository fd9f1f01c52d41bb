/* When one screen's frames are due, how many it has missed, and whether to show fewer. It reads no
 * clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "display/screen.h"

struct pace {
    int64_t period_ns;
    int divisor; /* a frame every this many refreshes */
    bool adapts;
    int64_t due_ns; /* when the next frame will show */
    bool synced;    /* the screen has a vertical blank */
    bool flowing;   /* the last turn showed a frame, so `due_ns` is in step with the screen */

    struct pace_window {
        int64_t start_ns, start_cpu_ns;
        int64_t sending_ns; /* spent on updates, where there is no vertical blank */
        int shown, dropped;
    } window;
    int hard_windows, easy_windows; /* in a row */
};

void pace_init(struct pace *pace, int64_t period_ns, bool adapts);

/* Starts a turn: moves `due_ns` past `now_ns`, and returns the frames that were missed. */
int pace_begin(struct pace *pace, int64_t now_ns);
/* The frame is to be handed to the screen no sooner than this. */
int64_t pace_submit_ns(const struct pace *pace);

/* One of these ends the turn. The first returns the frames that were missed. */
int pace_shown(struct pace *pace, int64_t submitted_ns, struct showing showing);
/* Nothing was shown. Returns when to take the next turn. */
int64_t pace_skip(struct pace *pace);

/* Whether enough time has passed for pace_review(), which may change `divisor`. `cpu_ns` is the
 * frame thread's processor time so far. */
bool pace_wants_review(const struct pace *pace, int64_t now_ns);
void pace_review(struct pace *pace, int64_t now_ns, int64_t cpu_ns);
