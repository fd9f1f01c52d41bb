/* A text made ready to set, and the breaking of it into lines. */
#pragma once

#include "config/settings.h"
#include "page/galley.h"

/* Markup is parsed whole, and Pango's cost for that grows faster than its length. */
#define PASSAGE_MAX_MARKUP (256 << 10)

struct passage {
    char *text;         /* no line begins or ends with a space */
    GSList *attributes; /* of PangoAttribute, from markup */
    double scale;       /* of its em, against the message's */
    enum align align;
};

/* Tabs become spaces and accents are composed. Spaces around lines, empty lines at both ends,
 * control characters and colour codes are dropped. `text` is UTF-8. */
char *passage_clean(const char *text);

/* NULL for bad markup. `text` must be clean. */
struct passage *passage_create(const char *text, bool markup, GError **error);
/* Accepts NULL. */
void passage_destroy(struct passage *passage);

struct column {
    struct typesetter *typesetter;
    struct galley *galley; /* NULL to measure only */
    const PangoFontDescription *font;
    double width; /* in units, from x = 0 */
    double spacing;
    double tracking; /* extra space between letters, in ems */
    bool whole_words;
    double y;      /* the top of the next line */
    double widest; /* of the lines so far */
};

/* Time and memory are linear in its length, however that is split into paragraphs. */
void passage_set(const struct passage *passage, struct column *column);

typedef struct passage passage_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(passage_t, passage_destroy)
