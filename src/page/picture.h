/* A picture as a sheet: strips of rows that stay packed until a band needs them. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "page/pack.h"
#include "page/record.h"

/* Width, height, coding, whether it is grey, whether it covers its box, and the strips. */
#define PICTURE_RECORD "(iiybb" PACK_RECORD ")"
#define PICTURE_STRIP_ROWS 32
#define PICTURE_MAX_WIDTH 3840

enum picture_coding {
    PICTURE_GREY, /* opaque, a byte a pixel */
    PICTURE_ARGB, /* premultiplied 0xAARRGGBB */
    PICTURE_JPEG, /* each strip is a JPEG file */
};

struct sheet *picture_open(GVariant *record, const struct record_context *context);

/* One row of `pixbuf` as premultiplied 0xAARRGGBB. */
void picture_read_row(const GdkPixbuf *pixbuf, int y, uint32_t *out);

/* The piece that a picture's record needs, or "". It lasts as long as the record. */
const char *picture_piece_name(GVariant *record);
