#include "cli/caption.h"

#include <pango/pangocairo.h>

#include "base/clock.h"

#define PADDING 4

int caption_draw(const struct surface *picture, struct rect box, uint32_t ground, const char *text)
{
    cairo_surface_t *target = cairo_image_surface_create_for_data(
        picture->pixels, CAIRO_FORMAT_RGB24, picture->width, picture->height, (int)picture->pitch);
    cairo_t *cairo = cairo_create(target);
    g_autoptr(PangoLayout) layout = pango_cairo_create_layout(cairo);
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Sans 13px");
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    int height;

    pango_layout_set_font_description(layout, font);
    pango_layout_set_width(layout, MAX(1, box.width - 2 * PADDING) * PANGO_SCALE);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_text(layout, valid, -1);
    pango_layout_get_pixel_size(layout, NULL, &height);
    height = MIN(box.height, height + 2 * PADDING);

    cairo_rectangle(cairo, box.x, box.y, box.width, height);
    cairo_clip(cairo);
    cairo_set_source_rgb(cairo, (ground >> 16 & 255) / 255.0, (ground >> 8 & 255) / 255.0,
                         (ground & 255) / 255.0);
    cairo_paint(cairo);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_move_to(cairo, box.x + PADDING, box.y + PADDING);
    pango_cairo_show_layout(cairo, layout);
    cairo_destroy(cairo);
    cairo_surface_destroy(target);
    return height;
}

char *caption_time(int64_t ns)
{
    int64_t tenths = ns / (NS_PER_SECOND / 10);

    return g_strdup_printf("%" G_GINT64_FORMAT ":%02d.%d", tenths / 600, (int)(tenths / 10 % 60),
                           (int)(tenths % 10));
}
