/* Turns sheets into pixels, a few rows at a time. A painter belongs to the thread that made it. */
#pragma once

#include "base/geometry.h"
#include "base/sheet.h"
#include "base/surface.h"

struct painter;

struct painter *painter_create(void);
void painter_destroy(struct painter *painter);

/* Paints the rows from `first_row` of `sheet`, as it looks `size` pixels large, on `rows`, which
 * is zeroed and size.width wide: a byte a pixel for SHEET_TINTED, else premultiplied 0xAARRGGBB.
 * Its address and pitch are multiples of 4.
 * A sheet with an aspect is scaled by size.width alone. The pixels depend on the arguments alone,
 * and the cost does not grow with the sheet's length. */
void painter_paint(struct painter *painter, const struct sheet *sheet, struct size size,
                   int first_row, const struct surface *rows);
