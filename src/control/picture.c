#include "control/picture.h"

#include <string.h>

#include "base/error.h"
#include "base/png_file.h"

#define LAYOUT "{s:i, s:i, s:i, s:i, s:i, s:[ii], s:[ii], s:[ii]}"

struct picture {
    int width, height, pitch, rotation, bytes;
    struct {
        int shift, bits;
    } channels[3]; /* red, green, blue */
    const uint8_t *pixels;
};

json_t *picture_describe(const struct view *view, ptrdiff_t pitch)
{
    struct pixel_format format = view->format;
    return json_pack(LAYOUT, "width", view->panel.width, "height", view->panel.height, "pitch",
                     (int)pitch, "rotation", view->rotation, "bytes", format.bytes, "red",
                     format.red.shift, format.red.bits, "green", format.green.shift,
                     format.green.bits, "blue", format.blue.shift, format.blue.bits);
}

static bool within(int value, int least, int most)
{
    return value >= least && value <= most;
}

static bool unpack(json_t *description, GBytes *pixels, struct picture *p)
{
    size_t size;
    p->pixels = g_bytes_get_data(pixels, &size);
    if (json_unpack(description, LAYOUT, "width", &p->width, "height", &p->height, "pitch",
                    &p->pitch, "rotation", &p->rotation, "bytes", &p->bytes, "red",
                    &p->channels[0].shift, &p->channels[0].bits, "green", &p->channels[1].shift,
                    &p->channels[1].bits, "blue", &p->channels[2].shift, &p->channels[2].bits) != 0)
        return false;
    for (int i = 0; i < 3; i++)
        if (!within(p->channels[i].shift, 0, 31) || !within(p->channels[i].bits, 1, 16))
            return false;
    return within(p->width, 1, VIEW_MAX_SIDE) && within(p->height, 1, VIEW_MAX_SIDE) &&
           within(p->bytes, 2, 4) && p->pitch >= p->width * p->bytes &&
           size >= (uint64_t)p->pitch * p->height;
}

static bool is_xrgb(const struct picture *picture)
{
    for (int i = 0; i < 3; i++)
        if (picture->channels[i].shift != 16 - 8 * i || picture->channels[i].bits != 8)
            return false;
    return picture->bytes == 4;
}

static uint32_t xrgb_at(const struct picture *picture, int x, int y)
{
    uint32_t pixel = 0, xrgb = 0;
    memcpy(&pixel, picture->pixels + (ptrdiff_t)y * picture->pitch + (ptrdiff_t)x * picture->bytes,
           picture->bytes);
    for (int i = 0; pixel && i < 3; i++) {
        uint32_t most = (1U << picture->channels[i].bits) - 1;
        xrgb = xrgb << 8 | ((pixel >> picture->channels[i].shift & most) * 255 + most / 2) / most;
    }
    return xrgb;
}

/* The picture was turned clockwise by `rotation` on its way to the panel. */
static uint32_t seen_at(const struct picture *picture, int x, int y)
{
    switch (picture->rotation) {
    case 90:
        return xrgb_at(picture, picture->width - 1 - y, x);
    case 180:
        return xrgb_at(picture, picture->width - 1 - x, picture->height - 1 - y);
    case 270:
        return xrgb_at(picture, y, picture->height - 1 - x);
    default:
        return xrgb_at(picture, x, y);
    }
}

bool picture_save(json_t *description, GBytes *pixels, bool upright, const char *path,
                  GError **error)
{
    struct picture picture;
    if (!unpack(description, pixels, &picture))
        return fail(error, "the screenshot arrived incomplete; try again");
    picture.rotation = upright ? picture.rotation : 0;
    if (is_xrgb(&picture) && !picture.rotation) {
        struct surface as_sent = {(uint8_t *)picture.pixels, picture.width, picture.height,
                                  picture.pitch};
        return png_file_write(path, &as_sent, error);
    }

    bool sideways = picture.rotation == 90 || picture.rotation == 270;
    int width = sideways ? picture.height : picture.width;
    int height = sideways ? picture.width : picture.height;
    g_autofree uint32_t *converted = g_new(uint32_t, (size_t)width * height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            converted[(size_t)y * width + x] = seen_at(&picture, x, y);
    return png_file_write(
        path, &(struct surface){(uint8_t *)converted, width, height, (ptrdiff_t)width * 4}, error);
}
