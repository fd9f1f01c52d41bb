#include "base/png_file.h"

#include <png.h>
#include <zlib.h>

#include "base/error.h"

static void append(png_structp png, png_bytep bytes, size_t count)
{
    g_byte_array_append(png_get_io_ptr(png), bytes, (unsigned)count);
}

static bool encode(png_structp png, png_infop info, const struct surface *picture, GByteArray *out)
{
    if (!info || setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, out, append, NULL);
    /* Frames are mostly runs of one colour: this is several times as fast as the default, which
     * tries five filters on each row and searches for matches. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
    png_set_IHDR(png, info, picture->width, picture->height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    png_set_bgr(png);
    for (int y = 0; y < picture->height; y++)
        png_write_row(png, picture->pixels + y * picture->pitch);
    png_write_end(png, NULL);
    return true;
}

bool png_file_write(const char *path, const struct surface *picture, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GError) cause = NULL;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    bool encoded = encode(png, info, picture, bytes);

    png_destroy_write_struct(&png, &info);
    if (!encoded)
        return fail(error, "%s: cannot encode the picture", path);
    if (!g_file_set_contents_full(
            path, (const char *)bytes->data, bytes->len,
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, &cause))
        return fail(error, "%s: cannot be written: %s", path, cause->message);
    return true;
}
