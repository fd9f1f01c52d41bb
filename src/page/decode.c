#include "page/decode.h"

#include <string.h>

#include "base/error.h"

#define FEED_BYTES (64 << 10)
/* A drawing is rasterised at the size that it is wanted, and librsvg stops here. */
#define LONGEST_DRAWING 32767

struct decoding {
    decode_fit *fit;
    const void *data;
    struct size stored; /* as the file has it */
    bool vector, photo, too_large;
};

static bool format_is(GdkPixbufLoader *loader, const char *name)
{
    GdkPixbufFormat *format = gdk_pixbuf_loader_get_format(loader);
    g_autofree char *found = format ? gdk_pixbuf_format_get_name(format) : NULL;
    return g_strcmp0(found, name) == 0;
}

static struct size turned(struct size size)
{
    return (struct size){size.height, size.width};
}

/* JPEG decodes at a half, a quarter or an eighth of its size for that much less work. Which way up
 * it goes is not known yet, so it must be large enough for both. */
static struct size shrunk_photo(const struct decoding *decoding)
{
    struct size size = decoding->stored;
    int least = MAX(decoding->fit(size, false, decoding->data).width,
                    decoding->fit(turned(size), false, decoding->data).height);
    int divisor = 1;
    while (divisor < 8 && size.width / (2 * divisor) >= least)
        divisor *= 2;
    return (struct size){(size.width - 1) / divisor + 1, (size.height - 1) / divisor + 1};
}

static void choose_size(GdkPixbufLoader *loader, int width, int height, void *data)
{
    struct decoding *decoding = data;
    struct size size = {width, height};
    decoding->stored = size;
    decoding->vector = format_is(loader, "svg");
    decoding->photo = format_is(loader, "jpeg");
    if (width < 1 || height < 1)
        return;

    if (decoding->vector)
        size = decoding->fit(size, true, decoding->data);
    decoding->too_large = (double)size.width * size.height > DECODE_MAX_MEGAPIXELS * 1e6 ||
                          (decoding->vector && size.height > LONGEST_DRAWING);
    if (decoding->too_large)
        size = (struct size){0, 0};
    else if (decoding->photo)
        size = shrunk_photo(decoding);
    gdk_pixbuf_loader_set_size(loader, size.width, size.height);
}

/* The decoders take a file that stops early for one that is still arriving, and return the part
 * that they have. A thumbnail has an end marker of its own, so segments are stepped over. */
static bool jpeg_is_whole(const uint8_t *file, size_t size)
{
    enum {
        MARKER = 0xff,
        START_OF_SCAN = 0xda
    };
    size_t at = 2;
    while (at + 4 <= size && file[at] == MARKER && file[at + 1] != START_OF_SCAN)
        at += file[at + 1] == MARKER ? 1 : 2 + (file[at + 2] << 8 | file[at + 3]);
    return at < size && memmem(file + at, size - at, "\xff\xd9", 2);
}

static bool is_whole(GdkPixbufLoader *loader, const uint8_t *file, size_t size)
{
    if (format_is(loader, "jpeg"))
        return jpeg_is_whole(file, size);
    return !format_is(loader, "png") || memmem(file, size, "\0\0\0\0IEND", 8);
}

/* The decoder is given bytes and no file name. With no place of its own, an SVG cannot refer to
 * other files: librsvg then follows only data: addresses. */
static bool feed(GdkPixbufLoader *loader, const uint8_t *file, size_t size,
                 const struct pack_sink *sink, GError **error)
{
    for (size_t done = 0; done < size; done += FEED_BYTES) {
        if (!gdk_pixbuf_loader_write(loader, file + done, MIN(FEED_BYTES, size - done), error))
            return false;
        pack_sink_progress(sink);
    }
    return gdk_pixbuf_loader_close(loader, error);
}

/* gdk-pixbuf knows an SVG only by its first few hundred bytes, which a comment can fill. */
static GdkPixbufLoader *create_loader(const uint8_t *file, size_t size)
{
    size_t at = 0;
    while (at + 1 < size &&
           (g_ascii_isspace(file[at]) || (at < 3 && file[at] == (uint8_t) "\ufeff"[at])))
        at++;
    GdkPixbufLoader *loader = file[at] == '<' ? gdk_pixbuf_loader_new_with_type("svg", NULL) : NULL;
    return loader ? loader : gdk_pixbuf_loader_new();
}

static bool explain(const struct decoding *decoding, const GError *cause, GError **error)
{
    if (decoding->too_large && decoding->vector)
        return fail(error, "is too tall for its width; split the drawing");
    if (decoding->too_large)
        return fail(error, "is %d×%d pixels, over the limit of %d megapixels; scale it down",
                    decoding->stored.width, decoding->stored.height, DECODE_MAX_MEGAPIXELS);
    if (g_error_matches(cause, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_UNKNOWN_TYPE))
        return fail(error, "is not a picture that can be read; save it as PNG, JPEG or SVG (which "
                           "needs the package librsvg2-common)");
    g_autofree char *reason = g_strdup(cause ? cause->message : "it holds no pixels");
    return fail(error, "is a damaged picture (%s); save or copy it again",
                g_strstrip(g_strdelimit(reason, "\n", ' ')));
}

bool decode_picture(GBytes *file, decode_fit *fit, const void *data, const struct pack_sink *sink,
                    struct decoded *result, GError **error)
{
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    if (size == 0)
        return fail(error, "is empty; copy the picture again");

    struct decoding decoding = {.fit = fit, .data = data};
    g_autoptr(GdkPixbufLoader) loader = create_loader(bytes, size);
    g_signal_connect(loader, "size-prepared", G_CALLBACK(choose_size), &decoding);
    g_autoptr(GError) cause = NULL;
    GdkPixbuf *pixbuf =
        feed(loader, bytes, size, sink, &cause) ? gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
    if (!pixbuf || decoding.too_large)
        return explain(&decoding, cause, error);
    if (!is_whole(loader, bytes, size))
        return fail(error, "is a picture that is cut short; copy it again");

    /* EXIF orientations 5 to 8 are the ones that lie on their side. */
    const char *orientation = gdk_pixbuf_get_option(pixbuf, "orientation");
    bool sideways = orientation && *orientation >= '5' && *orientation <= '8' && !orientation[1];
    struct size seen = sideways ? turned(decoding.stored) : decoding.stored;
    *result = (struct decoded){
        .pixbuf = gdk_pixbuf_apply_embedded_orientation(pixbuf),
        .wanted = fit(seen, decoding.vector, data),
        .photo = decoding.photo,
    };
    result->reduced = result->wanted.width < seen.width;
    return result->pixbuf || fail(error, "is too large for the memory here; scale it down");
}
