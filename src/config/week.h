/* The weekly part of hours: "Mon-Fri 9:00-17:30". */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct window {
    unsigned days;  /* on which it starts; bit 0 is Monday */
    int start, end; /* minutes since that day's midnight; `end` may lie in the next day */
};

/* Appends to `windows`. */
bool week_parse(const char *text, GArray *windows, GError **error);
void week_describe(const struct window *window, GString *out);
