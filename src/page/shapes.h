/* The glyphs of a show, as outlines or (for colour emoji) as small pictures. They are copied out
 * of the fonts at load time, so playback opens no font and a font file may change underneath. */
#pragma once

#include <cairo.h>

#include "page/pack.h"

/* Text is set once, with an em of this many units, and scaled to each screen. */
#define SHAPE_EM 64.0
/* The most pixels that a picture of a glyph has on a side, which keeps it within a chunk. */
#define SHAPE_LARGEST_PICTURE 1000

/* Ink, rim, the path as a verb and then its coordinates for each step, and pixels. */
#define SHAPE_RECORD "((nnnn)yaiau)"
/* The ids in rising order, and a chunk for each. */
#define SHAPES_RECORD "(at" PACK_RECORD ")"

/* Whole units from the glyph's origin, y downward. */
struct ink {
    int left, top, right, bottom;
};

/* `rim`, if not 0, draws a line of that many units round the outside in place of the glyph. */
GVariant *shape_from_path(struct ink ink, const cairo_path_t *path, int rim);
/* The pixels that a picture of a glyph has for each unit; 0 if it is too large. */
int shape_density(struct ink ink);
/* `picture` is ARGB32 and covers `ink` at that density. */
GVariant *shape_from_picture(struct ink ink, cairo_surface_t *picture);

/* `shapes` maps the address of each id to its shape. Returns a floating record. */
GVariant *shapes_record(GHashTable *shapes, const struct pack_sink *sink);

struct shapes;

/* NULL if the record makes no sense. */
struct shapes *shapes_open(GVariant *record, GHashTable *pieces);
struct shapes *shapes_ref(struct shapes *shapes);
void shapes_unref(struct shapes *shapes);

/* NULL if it is lost. */
GVariant *shapes_read(const struct shapes *shapes, uint64_t id);

struct ink shape_ink(GVariant *shape);
bool shape_is_picture(GVariant *shape);
/* Draws it at the origin of a blank surface. */
void shape_draw(GVariant *shape, cairo_t *cairo);

typedef struct shapes shapes_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(shapes_t, shapes_unref)
