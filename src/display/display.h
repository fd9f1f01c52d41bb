/* Keeps watch on the real screens from the default main context: it follows hotplug and the
 * console, and does the probing on a thread. */
#pragma once

#include "config/settings.h"
#include "display/survey.h"

struct display_listener {
    /* Screens that are not in `survey` must be let go. It is borrowed until the next one. */
    void (*surveyed)(void *data, const struct survey *survey);
    /* Whether any screen has yet to be let go. The console is not handed over before. */
    bool (*holds_screens)(void *data);
    void *data;
};

struct display;

/* It starts work at the first display_apply(). */
struct display *display_create(const struct display_listener *listener);
/* Closes the devices and restores the console, giving up at `deadline_ns`. Accepts NULL. */
void display_destroy(struct display *display, int64_t deadline_ns);

void display_apply(struct display *display, const struct display_settings *settings);
/* Tells televisions over CEC. Asleep, it does not poll for screens. */
void display_set_awake(struct display *display, bool awake);
/* Surveys again soon: a screen has failed, perhaps for a reason that sends no event. */
void display_doubt(struct display *display);
