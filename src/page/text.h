/* Set text as a sheet: placed glyphs in blocks of a few lines, under an index by height. */
#pragma once

#include "page/paintable.h"
#include "page/record.h"

/* Its box (left, top, width, height) in units, whether it has several colours, its marks, the
 * index, and a chunk of `struct text_step` for each block. */
#define TEXT_RECORD "((dddd)ba(tu)a(ddddd)" PACK_RECORD ")"
#define TEXT_STEPS_PER_UNIT 1024.0

/* A shape in a colour. */
struct text_mark {
    uint64_t shape;
    uint32_t color;
    uint32_t padding; /* zero, as GVariant wants it */
};

struct text_block {
    double origin;       /* the height that its first step starts from */
    double top, bottom;  /* of its ink */
    double above, below; /* the farthest that ink lies from a glyph's origin */
};

/* Each glyph is placed from the one before: the differences repeat, and so pack well. */
struct text_step {
    uint32_t mark;
    int32_t across, down;
};

struct sheet *text_open(GVariant *record, const struct record_context *context);

/* The width of its box, in units. */
double text_width(const struct sheet *sheet);

/* Paints it `scale` pixels to the unit, with the top left of its box at `corner`. */
void text_paint_at(const struct sheet *sheet, const struct paint_job *job, struct point corner,
                   double scale);

/* For drawing on the job's rows. */
cairo_t *paint_job_cairo(const struct paint_job *job);
