#include "page/picture.h"

#include <math.h>
#include <string.h>

#include "page/paintable.h"
#include "page/scaler.h"

struct picture {
    struct paintable paintable;
    struct size size;
    uint8_t coding;
    gboolean covers;
    struct pack strips;
};

struct row_reader {
    const struct picture *picture;
    struct painter *painter;
    uint32_t *row;
};

void picture_read_row(const GdkPixbuf *pixbuf, int y, uint32_t *out)
{
    const uint8_t *in =
        gdk_pixbuf_read_pixels(pixbuf) + (ptrdiff_t)y * gdk_pixbuf_get_rowstride(pixbuf);
    int width = gdk_pixbuf_get_width(pixbuf), channels = gdk_pixbuf_get_n_channels(pixbuf);
    for (int x = 0; x < width; x++, in += channels) {
        uint32_t alpha = channels == 4 ? in[3] : 255;
        if (alpha == 255)
            out[x] = 0xff000000U | in[0] << 16 | in[1] << 8 | in[2];
        else
            out[x] = alpha << 24 | (in[0] * alpha + 127) / 255 << 16 |
                     (in[1] * alpha + 127) / 255 << 8 | (in[2] * alpha + 127) / 255;
    }
}

static void refuse_other_sizes(GdkPixbufLoader *loader, int width, int height, void *data)
{
    const struct size *size = data;
    if (width != size->width || height != size->height)
        gdk_pixbuf_loader_set_size(loader, 0, 0);
}

static GBytes *decode_jpeg(GBytes *file, struct size size)
{
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type("jpeg", NULL);
    if (!loader)
        return NULL;
    g_signal_connect(loader, "size-prepared", G_CALLBACK(refuse_other_sizes), &size);
    bool written = gdk_pixbuf_loader_write_bytes(loader, file, NULL);
    if (!gdk_pixbuf_loader_close(loader, NULL) || !written)
        return NULL;
    const GdkPixbuf *pixbuf = gdk_pixbuf_loader_get_pixbuf(loader);
    if (!pixbuf || gdk_pixbuf_get_width(pixbuf) != size.width ||
        gdk_pixbuf_get_height(pixbuf) != size.height)
        return NULL;

    size_t count = (size_t)size.width * size.height;
    uint32_t *pixels = g_new(uint32_t, count);
    for (int y = 0; y < size.height; y++)
        picture_read_row(pixbuf, y, pixels + (ptrdiff_t)y * size.width);
    return g_bytes_new_take(pixels, count * sizeof *pixels);
}

static GBytes *unpack_strip(const struct sheet *sheet, size_t index)
{
    const struct picture *picture = (const struct picture *)sheet;
    struct size size = {
        picture->size.width,
        MIN(PICTURE_STRIP_ROWS, picture->size.height - (int)index * PICTURE_STRIP_ROWS),
    };
    g_autoptr(GBytes) chunk = pack_read(&picture->strips, index);
    if (!chunk)
        return NULL;
    if (picture->coding == PICTURE_JPEG)
        return decode_jpeg(chunk, size);
    size_t wanted = (size_t)size.width * size.height * (picture->coding == PICTURE_GREY ? 1 : 4);
    return g_bytes_get_size(chunk) == wanted ? g_steal_pointer(&chunk) : NULL;
}

/* A strip that is lost shows the sky, until the next load makes it again. */
static const uint32_t *read_row(void *data, int y)
{
    const struct row_reader *reader = data;
    const struct picture *picture = reader->picture;
    int width = picture->size.width;
    GBytes *strip = painter_chunk(reader->painter, &picture->paintable.sheet,
                                  y / PICTURE_STRIP_ROWS, unpack_strip);
    if (!strip)
        return memset(reader->row, 0, width * sizeof *reader->row);

    size_t start = (size_t)(y % PICTURE_STRIP_ROWS) * width;
    if (picture->coding != PICTURE_GREY)
        return (const uint32_t *)g_bytes_get_data(strip, NULL) + start;
    const uint8_t *grey = (const uint8_t *)g_bytes_get_data(strip, NULL) + start;
    for (int x = 0; x < width; x++)
        reader->row[x] = 0xff000000U | grey[x] * 0x010101U;
    return reader->row;
}

static void paint(const struct sheet *sheet, const struct paint_job *job)
{
    const struct picture *picture = (const struct picture *)sheet;
    struct size size = picture->size;
    double step = (double)size.width / job->size.width;
    struct point origin = {0, 0};
    if (picture->covers) {
        step = fmin(step, (double)size.height / job->size.height);
        origin.x = (size.width - step * job->size.width) / 2;
        origin.y = (size.height - step * job->size.height) / 2;
    }

    g_autofree uint32_t *row = g_new(uint32_t, size.width);
    struct row_reader reader = {picture, job->painter, row};
    bool exact = step == 1 && origin.x == 0 && origin.y == 0;
    struct scaler *scaler =
        exact ? NULL : scaler_create(size, origin, (struct point){step, step}, job->size.width);
    for (int i = MAX(0, -job->first_row); i < job->rows.height; i++) {
        int y = job->first_row + i;
        uint32_t *out = (uint32_t *)(job->rows.pixels + i * job->rows.pitch);
        if (origin.y + y * step >= size.height)
            break;
        if (scaler)
            scaler_row(scaler, y, read_row, &reader, out);
        else
            memcpy(out, read_row(&reader, y), size.width * sizeof *out);
    }
    g_clear_pointer(&scaler, scaler_destroy);
}

static void destroy(struct sheet *sheet)
{
    pack_finish(&((struct picture *)sheet)->strips);
    g_free(sheet);
}

struct sheet *picture_open(GVariant *record, const struct record_context *context)
{
    struct picture *picture = g_new0(struct picture, 1);
    paintable_init(&picture->paintable, record, paint, destroy);
    g_autoptr(sheet_t) sheet = &picture->paintable.sheet;

    gboolean grey;
    g_autoptr(GVariant) strips = NULL;
    struct size *size = &picture->size;
    g_variant_get(record, "(iiybb@*)", &size->width, &size->height, &picture->coding, &grey,
                  &picture->covers, &strips);
    if (!pack_init(&picture->strips, strips, context->pieces) || picture->coding > PICTURE_JPEG ||
        size->width < 1 || size->width > PICTURE_MAX_WIDTH || size->height < 1 ||
        picture->strips.count != (size_t)(size->height - 1) / PICTURE_STRIP_ROWS + 1)
        return NULL;
    sheet->kind = grey ? SHEET_GREY : SHEET_COLOR;
    sheet->aspect = picture->covers ? 0 : (double)size->height / size->width;
    return g_steal_pointer(&sheet);
}

const char *picture_piece_name(GVariant *record)
{
    const char *name = "";
    if (g_variant_is_of_type(record, G_VARIANT_TYPE(PICTURE_RECORD)))
        g_variant_get(record, "(*****(&s**))", NULL, NULL, NULL, NULL, NULL, &name, NULL, NULL);
    return name;
}
