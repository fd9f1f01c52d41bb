/* Resizes premultiplied pictures: each pixel becomes the average of the area that it covers. */
#pragma once

#include <stdint.h>

#include "base/geometry.h"

/* Rows are asked for nearly in order. The row need only last until the next call. */
typedef const uint32_t *scaler_source(void *data, int row);

struct scaler;

/* Pixel (x, y) of the result has its top left at origin + (x, y)·step in the source. */
struct scaler *scaler_create(struct size source, struct point origin, struct point step, int width);
void scaler_destroy(struct scaler *scaler);

/* Pixels that reach below the source are that much more transparent. */
void scaler_row(struct scaler *scaler, int y, scaler_source *source, void *data, uint32_t *out);
