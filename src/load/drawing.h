/* A logo on its way to a record, and back. */
#pragma once

#include "base/logo.h"
#include "page/record.h"

/* Strokes (points, colour, weight, front), words (contours, colour), and a picture. */
#define LOGO_RECORD "(a(a(dd)udb)a(aa(dd)u)mv)"

/* Every frame of the intro draws all of it. */
#define LOGO_MAX_PATHS 2000
#define LOGO_MAX_POINTS 30000
#define LOGO_FARTHEST 2000.0
#define LOGO_LEAST_WEIGHT 0.05
#define LOGO_MOST_WEIGHT 8.0

struct drawing {
    GVariantBuilder strokes, words;
    size_t paths, points;
};

void drawing_init(struct drawing *drawing);
void drawing_finish(struct drawing *drawing);

/* Both fail past the limits above. */
bool drawing_add_stroke(struct drawing *drawing, const struct stroke *stroke, GError **error);
bool drawing_add_word(struct drawing *drawing, const GArray *contours, uint32_t color,
                      GError **error);

/* Returns a floating record. `picture` may be NULL. */
GVariant *drawing_record(struct drawing *drawing, GVariant *picture);

typedef struct drawing drawing_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(drawing_t, drawing_finish)

/* NULL if the record makes no sense. */
struct logo *logo_open(GVariant *record, const struct record_context *context);
/* Accepts NULL. */
void logo_destroy(struct logo *logo);
