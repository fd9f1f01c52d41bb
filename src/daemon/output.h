/* One screen kept playing. Frames are drawn on the main loop; whatever may block, flips included,
 * is done by the screen's own thread, so that a slow or dead screen holds up no other. */
#pragma once

#include "daemon/output_mode.h"
#include "daemon/output_pace.h"
#include "daemon/outputs.h"
#include "display/survey.h"
#include "display/worker.h"
#include "stage/stage.h"

struct output;

/* What the outputs of one list share. */
struct output_host {
    struct outputs_listener listener;
    bool awake;
    int screens; /* connected and enabled */
    uint64_t frames, dropped;
    unsigned darkenings; /* how often a screen has been switched off */
    void (*changed)(struct output_host *host);
    void (*doubted)(struct output_host *host); /* asks for a new survey */
    void (*retired)(struct output_host *host, struct output *output);
};

/* Between worker_run() and its end, only the worker touches this and the screen. */
struct output_job {
    GArray *offered, *ranked; /* of struct mode; `ranked` is kept while it holds good */
    struct mode_wish wish;
    const struct mode *lit;
    struct rect damage;
    int64_t submit_ns;
    struct showing showing;
    GError *error;
};

struct output {
    struct output_host *host;
    struct screen *screen;
    struct worker *worker;
    struct output_job job;
    GSource *timer;

    /* What is wanted. */
    GArray *modes; /* empty while disconnected */
    int orientation;
    struct screen_settings settings; /* owns `messages`; `connector` is NULL */
    bool needs_ranking, needs_modeset, needs_survey, retiring;

    /* What is. */
    enum {
        POWER_UNKNOWN,
        POWER_OFF,
        POWER_ON
    } power;
    struct mode mode;
    struct view view;
    struct stage *stage; /* NULL unless lit */
    struct pace pace;
    bool has_shown, stage_has_drawn;
    bool released; /* `screen` is no longer ours to read */
    int failures;  /* in a row */
    int64_t retry_ns, progress_ns;
    uint64_t frames, dropped;
    GError *fault;            /* why there is no picture */
    GError *setback;          /* why the mode is not the first choice */
    unsigned darkenings_seen; /* the host's count when the mode was tried for */
    GQueue shots;

    /* What was last reported. */
    enum output_state state;
    char *reason;
    const char *remedy;
};

struct output *output_create(struct output_host *host, struct screen *screen);
/* Waits for its thread until `deadline_ns`; one that is stuck in the kernel is left behind. */
void output_destroy(struct output *output, int64_t deadline_ns);

/* These take effect from the main loop, once the screen's thread is free. */
void output_observe(struct output *output, const struct sighting *sighting);
void output_configure(struct output *output, const struct screen_settings *settings);
/* Lets go of the screen, and then calls `retired`. */
void output_retire(struct output *output);
/* After a change to the host's `awake`. */
void output_poke(struct output *output);

bool output_is_connected(const struct output *output);
bool output_should_play(const struct output *output);

/* output_report.c */

/* Works out state, reason and remedy; logs them and tells the host if they have changed. */
void output_report(struct output *output);
/* How long a screen that should play has done nothing, not even fail. */
int64_t output_stalled_ns(const struct output *output);
struct output_status output_describe(const struct output *output);

/* output_shot.c */

/* `output` may be NULL, and then the answer is `refusal`. */
void output_shot_request(struct output *output, const char *refusal, screenshot_done done,
                         void *data);
/* Answers a request with the frame that was just drawn for `when_ns`. */
void output_shot_serve(struct output *output, const struct player *player, int64_t when_ns);
void output_shot_refuse_all(struct output *output);
