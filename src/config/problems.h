/* Collects what is wrong with one config file, as "file:line: what; remedy". */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct problems {
    const char *path;
    GPtrArray *list;
    unsigned count;
};

void problems_add(struct problems *problems, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether so many were found that no more will be listed. */
bool problems_overflow(const struct problems *problems);

/* The start of a user's text on one line, for quoting. */
char *problems_excerpt(const char *text, size_t length);

/* The one of `known` that `word` most likely misspells, or NULL. */
const char *problems_nearest(const char *word, const char *const *known);
