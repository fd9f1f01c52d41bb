/* The notice that covers the show: its text, its time, and the copy that outlives a restart. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct alert;

/* Takes up an alert saved in `state_directory`, which may be NULL. `changed` is called whenever
 * one is raised or ends, except from here. */
struct alert *alert_create(const char *state_directory, void (*changed)(void *data), void *data);
/* Accepts NULL. Waits for the copy to be written. */
void alert_destroy(struct alert *alert);

/* `seconds` is 0 for ever. */
void alert_raise(struct alert *alert, const char *text, int seconds);
void alert_clear(struct alert *alert);

/* NULL if there is none. */
const char *alert_text(const struct alert *alert);
/* Rounded up; 0 for ever. */
int alert_seconds_left(const struct alert *alert);

/* The saved form, read at `unix_seconds`. Returns the text, or NULL if it is over or unreadable. */
char *alert_restore(const char *saved, size_t length, int64_t unix_seconds, int *seconds_left);
