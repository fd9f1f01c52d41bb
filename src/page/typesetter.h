/* Pango's fonts, and the shapes copied out of them so far. One serves a whole show, on one
 * thread. */
#pragma once

#include <pango/pango.h>

#include "page/shapes.h"

/* Sizes in markup are in points. This many is the size of the text around them. */
#define TYPESETTER_EM_POINTS 12

struct shape_info {
    uint64_t id;
    struct ink ink;
    bool blank, picture;
};

struct typesetter {
    const struct pack_sink *sink;
    PangoFontMap *fonts;
    PangoContext *context;
    GArray *missing; /* of gunichar, each once: what no font had. The caller may empty it. */
    GHashTable *known, *shapes;
    cairo_t *cairo;
};

struct typesetter *typesetter_create(const struct pack_sink *sink);
void typesetter_destroy(struct typesetter *typesetter);

/* `rim` is as for shape_from_path(). */
struct shape_info typesetter_glyph(struct typesetter *typesetter, PangoFont *font, PangoGlyph glyph,
                                   int rim);
/* A filled rectangle, in Pango's units, with its origin at the top left. */
struct shape_info typesetter_rule(struct typesetter *typesetter, int width, int height);

/* Adds that much space between the letters of `text`, unless that would break them apart. */
void typesetter_track(PangoAttrList *attributes, const char *text, double units);

/* The outlines of a few centred lines, with an em of SHAPE_EM. `tracking` is extra space between
 * letters, in ems. */
cairo_path_t *typesetter_outline(struct typesetter *typesetter, const char *text,
                                 const PangoFontDescription *font, double tracking);

/* A floating array of the shapes that a TEXT_RECORD uses, which another typesetter can adopt. */
GVariant *typesetter_shapes_of(const struct typesetter *typesetter, GVariant *text);
void typesetter_adopt(struct typesetter *typesetter, GVariant *shapes);

/* A floating record of every shape so far. */
GVariant *typesetter_shapes(const struct typesetter *typesetter);

typedef struct typesetter typesetter_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(typesetter_t, typesetter_destroy)
