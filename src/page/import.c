#include "page/import.h"

#include <math.h>

#include "page/decode.h"
#include "page/picture.h"
#include "page/scaler.h"

#define SCREEN_LONG_SIDE 3840.0
#define SCREEN_SHORT_SIDE 2160.0
#define LOGO_SIDE 2048.0
#define JPEG_QUALITY "90"

struct source {
    GdkPixbuf *pixbuf;
    uint32_t *row;
};

static struct size fit(struct size size, bool vector, const void *data)
{
    double longer = MAX(size.width, size.height), shorter = MIN(size.width, size.height);
    double scale = (double)PICTURE_MAX_WIDTH / size.width;
    switch (*(const enum picture_use *)data) {
    case PICTURE_RIDES:
        break;
    case PICTURE_FITS:
        scale = fmin(SCREEN_LONG_SIDE / longer, SCREEN_SHORT_SIDE / shorter);
        break;
    case PICTURE_COVERS:
        scale = SCREEN_LONG_SIDE / longer;
        break;
    case PICTURE_LOGO:
        scale = LOGO_SIDE / longer;
        break;
    }
    if (!vector)
        scale = fmin(scale, 1);
    return (struct size){(int)fmax(round(size.width * scale), 1),
                         (int)CLAMP(round(size.height * scale), 1, G_MAXINT)};
}

static const uint32_t *read_row(void *data, int y)
{
    const struct source *source = data;
    picture_read_row(source->pixbuf, y, source->row);
    return source->row;
}

static void survey(struct source *source, bool *grey, bool *opaque)
{
    int width = gdk_pixbuf_get_width(source->pixbuf);
    uint32_t tints = 0, all = UINT32_MAX;
    for (int y = 0; y < gdk_pixbuf_get_height(source->pixbuf) && !tints; y++) {
        const uint32_t *row = read_row(source, y);
        for (int x = 0; x < width; x++) {
            tints |= (row[x] ^ row[x] >> 8) & 0xffff;
            all &= row[x];
        }
    }
    *grey = !tints;
    *opaque = all >> 24 == 0xff;
}

static bool add_jpeg(struct pack_writer *writer, const uint32_t *pixels, struct size size,
                     GError **error)
{
    size_t count = (size_t)size.width * size.height, length;
    g_autofree uint8_t *rgb = g_malloc(3 * count);
    for (size_t i = 0; i < count; i++) {
        rgb[3 * i] = pixels[i] >> 16;
        rgb[3 * i + 1] = pixels[i] >> 8;
        rgb[3 * i + 2] = pixels[i];
    }
    g_autoptr(GdkPixbuf) pixbuf = gdk_pixbuf_new_from_data(
        rgb, GDK_COLORSPACE_RGB, false, 8, size.width, size.height, 3 * size.width, NULL, NULL);
    g_autofree char *file = NULL;
    if (!gdk_pixbuf_save_to_buffer(pixbuf, &file, &length, "jpeg", error, "quality", JPEG_QUALITY,
                                   NULL))
        return false;
    pack_writer_add(writer, file, length);
    return true;
}

/* Spoils `pixels`. */
static bool add_strip(struct pack_writer *writer, enum picture_coding coding, uint32_t *pixels,
                      struct size size, GError **error)
{
    size_t count = (size_t)size.width * size.height;
    if (coding == PICTURE_JPEG)
        return add_jpeg(writer, pixels, size, error);
    if (coding == PICTURE_GREY)
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)pixels)[i] = pixels[i];
    pack_writer_add(writer, pixels, coding == PICTURE_GREY ? count : count * sizeof *pixels);
    return true;
}

static bool add_strips(struct pack_writer *writer, enum picture_coding coding,
                       struct source *source, struct size size, GError **error)
{
    struct size from = {gdk_pixbuf_get_width(source->pixbuf),
                        gdk_pixbuf_get_height(source->pixbuf)};
    struct point step = {(double)from.width / size.width, (double)from.height / size.height};
    struct scaler *scaler = scaler_create(from, (struct point){0, 0}, step, size.width);
    g_autofree uint32_t *strip = g_new0(uint32_t, (size_t)size.width * PICTURE_STRIP_ROWS);
    bool added = true;
    for (int top = 0; top < size.height && added; top += PICTURE_STRIP_ROWS) {
        int rows = MIN(PICTURE_STRIP_ROWS, size.height - top);
        for (int i = 0; i < rows; i++) {
            uint32_t *row = strip + (ptrdiff_t)i * size.width;
            if (step.x == 1 && step.y == 1)
                picture_read_row(source->pixbuf, top + i, row);
            else
                scaler_row(scaler, top + i, read_row, source, row);
        }
        added = add_strip(writer, coding, strip, (struct size){size.width, rows}, error);
    }
    scaler_destroy(scaler);
    return added;
}

GVariant *import_picture(GBytes *file, enum picture_use use, bool thrifty,
                         const struct pack_sink *sink, GError **error)
{
    struct decoded decoded;
    if (!decode_picture(file, fit, &use, sink, &decoded, error))
        return NULL;
    g_autoptr(GdkPixbuf) pixbuf = decoded.pixbuf;
    g_autofree uint32_t *row = g_new(uint32_t, gdk_pixbuf_get_width(pixbuf));
    struct source source = {pixbuf, row};

    bool grey, opaque;
    survey(&source, &grey, &opaque);
    enum picture_coding coding = grey && opaque ? PICTURE_GREY : PICTURE_ARGB;
    if (decoded.photo && (thrifty || decoded.reduced))
        coding = PICTURE_JPEG;
    g_autoptr(pack_writer_t) writer = pack_writer_create(sink);
    if (!add_strips(writer, coding, &source, decoded.wanted, error))
        return NULL;
    return g_variant_new("(iiybb@*)", decoded.wanted.width, decoded.wanted.height, coding, grey,
                         use == PICTURE_COVERS, pack_writer_record(writer));
}
