/* The stroke format of docs/logo.md. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define STROKES_VERSION 1
#define STROKES_MAX_BYTES (1 << 20)

struct stroke_kit {
    uint32_t main, accent;
    /* Returns contours as outline_of_text() does. `font` is NULL until the file names one. */
    GArray *(*outline)(void *data, const char *text, const char *font, GError **error);
    void *data;
};

/* Returns a floating LOGO_RECORD, or else sets `line`. `text` is UTF-8. */
GVariant *strokes_parse(const char *text, const struct stroke_kit *kit, int *line, GError **error);

extern const char strokes_monogram[];
