/* The preview's desktop window: all that knows of SDL. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/geometry.h"
#include "base/surface.h"

struct window_event {
    enum {
        WINDOW_QUIT,
        WINDOW_TOGGLE_PAUSE,
        WINDOW_STEP,  /* by `amount` seconds */
        WINDOW_SCRUB, /* to `amount` of the show's length, from 0 to 1 */
        WINDOW_REPAINT,
    } kind;
    double amount;
};

struct window_picture {
    const struct surface *frame; /* centred; may be NULL */
    const char *title, *problems;
    double progress; /* of the bar along the bottom, from 0 to 1; negative for no bar */
};

struct window;

/* It stays hidden until it is given a size. */
struct window *window_create(GError **error);
void window_destroy(struct window *window);

/* The largest size that sits comfortably on the desktop. */
struct size window_room(void);
void window_resize(struct window *window, struct size size);
struct size window_size(const struct window *window);

/* False if nothing is waiting. */
bool window_poll(struct window *window, struct window_event *event);
void window_show(struct window *window, const struct window_picture *picture);
