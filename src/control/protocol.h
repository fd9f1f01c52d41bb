/* The control socket carries one exchange for each connection. The client sends a JSON object,
 * such as {"verb": "alert", "text": "Closed", "seconds": 60}, and shuts its side down. The daemon
 * answers with a JSON object on one line, then a screenshot's pixels if any, and closes. A failure
 * is {"error": "why"}. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/action.h"

#define CONTROL_SYSTEM_SOCKET "/run/crawld/control"

#define CONTROL_MAX_REQUEST_BYTES 32768
#define ALERT_MAX_BYTES 4000
#define ALERT_MAX_SECONDS (INT64_C(366) * 24 * 3600)

enum verb {
    VERB_STATUS,
    VERB_RELOAD,
    VERB_SCREENSHOT,
    VERB_ACT,
    VERB_ALERT,
    VERB_CLEAR_ALERT,
    VERB_SCREEN,
};

enum screen_power {
    SCREEN_AUTO,
    SCREEN_ON,
    SCREEN_OFF,
};

struct request {
    enum verb verb;
    enum action action;      /* VERB_ACT */
    enum screen_power power; /* VERB_SCREEN */
    bool dry_run;            /* VERB_RELOAD */
    char *text;              /* VERB_ALERT */
    int seconds;             /* VERB_ALERT; 0 for ever */
    char *connector;         /* VERB_SCREENSHOT; NULL for the first screen */
};

/* Takes any bytes. Call request_finish() whatever it returns. */
bool request_parse(struct request *request, const char *bytes, size_t length, GError **error);
void request_finish(struct request *request);

const char *screen_power_name(enum screen_power power);
bool screen_power_parse(const char *name, enum screen_power *power, GError **error);

bool alert_length_check(size_t length, GError **error);
/* Whether UTF-8 `text` can be an alert. */
bool alert_text_check(const char *text, GError **error);

/* The socket of a daemon that an ordinary user runs by hand. */
char *control_user_socket(void);

/* A JSON string, or null for NULL. File names need not be UTF-8, but JSON must. */
json_t *json_text(const char *text);
/* The string under `key`, or NULL. */
const char *json_get_text(const json_t *object, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)
