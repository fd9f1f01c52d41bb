/* What the kinds of sheet share, inside page/. */
#pragma once

#include "base/geometry.h"
#include "base/sheet.h"
#include "base/surface.h"
#include "page/glyph_cache.h"

/* A chunk of one sheet, unpacked. Neighbouring bands nearly always need the same ones. */
struct unpacked {
    uint64_t sheet;
    size_t index;
    GBytes *bytes;
};

#define PAINTER_CHUNKS 2

struct painter {
    struct glyph_cache *glyphs;
    struct unpacked chunks[PAINTER_CHUNKS];
    struct sheet *notice; /* the last one painted, laid out */
    uint64_t notice_id;
};

/* The arguments of painter_paint(). */
struct paint_job {
    struct painter *painter;
    struct size size;
    int first_row;
    struct surface rows;
    bool tinted;
};

struct paintable {
    struct sheet sheet;
    void (*paint)(const struct sheet *, const struct paint_job *);
};

/* The id is the digest of the record that the sheet is made from. */
void paintable_init(struct paintable *paintable, GVariant *record,
                    void (*paint)(const struct sheet *, const struct paint_job *),
                    void (*destroy)(struct sheet *));
void paintable_paint(const struct sheet *sheet, const struct paint_job *job);

/* Borrowed until the next call. `unpack` may return NULL, and so may this. */
GBytes *painter_chunk(struct painter *painter, const struct sheet *sheet, size_t index,
                      GBytes *(*unpack)(const struct sheet *, size_t));
