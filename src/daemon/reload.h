/* Where the show comes from. Loads run one at a time, and requests that arrive during one share
 * the next, so every request is judged on files read after it was made. */
#pragma once

#include "control/server.h"
#include "load/bundle.h"

enum show_origin {
    SHOW_FROM_CONFIG,
    SHOW_KEPT,        /* the last good show, as no load has been accepted since the start */
    SHOW_PLACEHOLDER, /* a card, as there is no such show either */
};

struct reload_state {
    struct bundle *bundle; /* NULL until the first call of `show` */
    enum show_origin origin;
    uint64_t generation; /* loads accepted */
    uint64_t rejections;
    char *last_error; /* NULL if the last load was accepted */
    bool loading;
};

/* Neither is called from inside reloader_create(). */
struct reload_listener {
    /* state.bundle is new. `afresh` if it should start from its intro. */
    void (*show)(void *data, bool afresh);
    /* A load has begun or ended. */
    void (*changed)(void *data);
    void *data;
};

struct reloader;

/* Begins the first load. The strings are borrowed; `state_directory` may be NULL. */
struct reloader *reloader_create(const char *config_path, const char *state_directory,
                                 const struct reload_listener *listener);
/* Accepts NULL. Runs the main context until the loads under way have been cancelled. */
void reloader_destroy(struct reloader *reloader);

/* `call`, if not NULL, gets the verdict. */
void reloader_reload(struct reloader *reloader, struct call *call);
/* Gives the verdict and changes nothing. */
void reloader_dry_run(struct reloader *reloader, struct call *call);

const struct reload_state *reloader_state(const struct reloader *reloader);

/* The bundle's first warnings, and a last line that counts the rest. */
json_t *warnings_to_json(const struct bundle *bundle);
