/* The list of screens, each with its view, stage and pacing. It lives on the default GLib main
 * context, follows hotplug by itself, logs its own faults, and never fails: with nothing to show
 * on, it waits and says why. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/view.h"
#include "config/settings.h"
#include "load/bundle.h"
#include "show/player.h"

enum output_state {
    OUTPUT_PLAYING,  /* flips complete */
    OUTPUT_DEGRADED, /* it plays, but not as well as it should */
    OUTPUT_WAITING,  /* no picture, by accident */
    OUTPUT_ASLEEP,   /* powered down by outputs_set_awake() */
    OUTPUT_OFF,      /* disabled in the settings */
};

/* Its pointers are borrowed until control returns to the main loop. */
struct output_status {
    const char *connector; /* "HDMI-A-1"; "fb0"; "headless" */
    const char *device;    /* "/dev/dri/card0"; "memory" */
    const char *backend;   /* "atomic", "legacy", "fbdev" or "headless" */
    enum output_state state;
    const char *reason, *remedy; /* set when waiting or degraded, else NULL */
    struct size mode;            /* zero until one is chosen */
    double refresh_hz;           /* of the mode */
    double frame_hz;             /* what is aimed for: a half to a quarter on a board that lags */
    uint64_t frames, dropped;    /* of this screen */
    const struct view *view;     /* NULL until a mode is chosen */
    const char *const *playlist; /* the names of its messages; NULL for all */
};

/* All screens together. Waiting: none plays. Degraded: one plays, and one waits or is degraded. */
struct outputs_health {
    enum output_state state;     /* never OUTPUT_OFF */
    const char *reason, *remedy; /* set when waiting or degraded; borrowed as above */
    uint64_t frames, dropped;    /* since the start, screens that have gone included */
    bool yielded; /* another console or master has the display, or may: we have yet to look */
};

struct outputs_listener {
    /* The player for a playlist (NULL for all messages), called before each frame and borrowed
     * for that frame only. The frame shows at `when_ns`, up to two refreshes from now. */
    const struct player *(*player_for)(void *data, const char *const *playlist, int64_t when_ns);
    /* A screen came or went, or changed its state, reason or view. Called from an idle source. */
    void (*changed)(void *data);
    void *data;
};

struct outputs;

/* `headless` is NULL for real screens; its millihertz may be 0 for 60 Hz. The listener is copied
 * and is not called from inside any of these functions. Block signals first: threads start. */
struct outputs *outputs_create(struct bundle *bundle, const struct mode_request *headless,
                               const struct outputs_listener *listener);
/* Gives the screens back to the console. Accepts NULL. */
void outputs_destroy(struct outputs *outputs);

/* Takes up the bundle's display settings. Screens whose settings are unchanged do not stir. */
void outputs_apply(struct outputs *outputs, struct bundle *bundle);

/* Asleep, the screens are powered down (DPMS, and CEC if set) and no timer runs for frames. */
void outputs_set_awake(struct outputs *outputs, bool awake);

size_t outputs_count(const struct outputs *outputs);
struct output_status outputs_status(const struct outputs *outputs, size_t index);
struct outputs_health outputs_health(const struct outputs *outputs);
const char *output_state_name(enum output_state state);

/* For the watchdog: false once a screen has been stuck for half a minute and no other plays. */
bool outputs_are_alive(const struct outputs *outputs);

/* For touch: the view of that connector or, if it is NULL or unknown, of the first lit screen.
 * NULL if none is lit. Borrowed as above. */
const struct view *outputs_view(const struct outputs *outputs, const char *connector);

/* A copy of the frame that a screen shows: `view.panel` large, in `view.format`, not turned. */
struct screenshot {
    struct view view;
    int64_t when_ns; /* the moment that the frame was drawn for */
    ptrdiff_t pitch;
    GBytes *pixels; /* the callee takes its own reference to keep them */
};

/* Exactly one of `shot` and `error` is set. */
typedef void (*screenshot_done)(void *data, const struct screenshot *shot, const GError *error);

/* `connector` may be NULL for the first lit screen. `done` is called once, later, from the main
 * loop, even if the outputs have been destroyed by then. */
void outputs_screenshot(struct outputs *outputs, const char *connector, screenshot_done done,
                        void *data);
