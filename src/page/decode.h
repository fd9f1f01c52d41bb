/* Picture files to pixels. This runs other people's parsers on other people's files, so it is for
 * the loader's child alone. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdbool.h>

#include "base/geometry.h"
#include "page/pack.h"

#define DECODE_MAX_MEGAPIXELS 100

/* The size that a picture should end at, given its own. Both are as it is seen, upright. */
typedef struct size decode_fit(struct size size, bool vector, const void *data);

struct decoded {
    GdkPixbuf *pixbuf; /* upright, and no smaller than `wanted` */
    struct size wanted;
    bool photo;   /* it was a JPEG */
    bool reduced; /* `wanted` is smaller than the file's size */
};

bool decode_picture(GBytes *file, decode_fit *fit, const void *data, const struct pack_sink *sink,
                    struct decoded *result, GError **error);
