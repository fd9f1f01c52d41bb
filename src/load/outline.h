/* The outlines of letters as the logo's paths. */
#pragma once

#include <cairo.h>

#include "base/logo.h"
#include "page/typesetter.h"

/* An empty array of `struct path`, which owns their points. */
GArray *outline_create(void);
/* Closed contours, with an em of SHAPE_EM. */
GArray *outline_of_text(struct typesetter *typesetter, const char *text,
                        const PangoFontDescription *font, double tracking);

/* Of the curves themselves, not of their control points. */
void outline_bounds(const struct path *paths, size_t count, struct point *least,
                    struct point *most);
void outline_transform(struct path *paths, size_t count, const cairo_matrix_t *matrix);

/* Adds a straight line to `points`, as a curve. */
void outline_line_to(GArray *points, struct point end);
