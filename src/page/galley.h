/* Collects lines that Pango has set, and makes the record of a text sheet from them. */
#pragma once

#include "base/geometry.h"
#include "page/typesetter.h"

/* In units, y downward. */
struct box {
    double left, top, right, bottom;
};

struct galley;

/* `color` is for whatever markup does not colour; `rim` is as for shape_from_path(). */
struct galley *galley_create(struct typesetter *typesetter, uint32_t color, int rim);
void galley_destroy(struct galley *galley);

/* `origin` is the left end of its baseline. */
void galley_add_line(struct galley *galley, PangoLayoutLine *line, struct point origin);

/* False if nothing shows. */
bool galley_ink(const struct galley *galley, struct box *ink);

/* A floating record of the sheet that spans `box`. Nothing may be added afterwards. */
GVariant *galley_record(struct galley *galley, struct box box);

typedef struct galley galley_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(galley_t, galley_destroy)
