#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <math.h>

#include "sheets.h"

#define SEED 7

/* Writes noise to picture.png, and returns it. */
static GdkPixbuf *write_noise(const char *folder, struct size size, bool grey, bool alpha)
{
    GdkPixbuf *pixbuf = gdk_pixbuf_new(GDK_COLORSPACE_RGB, true, 8, size.width, size.height);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    uint32_t *pixels = (uint32_t *)gdk_pixbuf_get_pixels(pixbuf);
    for (int i = 0; i < size.width * size.height; i++) {
        uint32_t bits = g_rand_int(random);
        pixels[i] = grey ? (bits & 0xff000000) | (bits & 0xff) * 0x010101 : bits;
        pixels[i] |= alpha ? 0 : 0xff000000;
    }
    g_autofree char *path = g_build_filename(folder, "picture.png", NULL);
    assert_true(gdk_pixbuf_save(pixbuf, path, "png", NULL, NULL));
    return pixbuf;
}

/* Premultiplied; channels count from blue, as in a painted pixel. */
static double source_channel(const GdkPixbuf *pixbuf, int x, int y, int channel)
{
    const uint8_t *at = gdk_pixbuf_read_pixels(pixbuf) +
                        (ptrdiff_t)y * gdk_pixbuf_get_rowstride(pixbuf) + (ptrdiff_t)4 * x;
    return channel == 3 ? at[3] : at[2 - channel] * at[3] / 255.0;
}

static double overlap(int pixel, double from, double step)
{
    return fmax(fmin(pixel + 1, from + step) - fmax(pixel, from), 0) / step;
}

static double area_average(const GdkPixbuf *pixbuf, int x, int y, double step, int channel)
{
    double sum = 0;
    for (int j = (int)(y * step); j < fmin((y + 1) * step, gdk_pixbuf_get_height(pixbuf)); j++)
        for (int i = (int)(x * step); i < fmin((x + 1) * step, gdk_pixbuf_get_width(pixbuf)); i++)
            sum += source_channel(pixbuf, i, j, channel) * overlap(i, x * step, step) *
                   overlap(j, y * step, step);
    return sum;
}

static double largest_error(const struct sheet *sheet, const GdkPixbuf *pixbuf, int width)
{
    g_auto(painting_t) painting = painting_of(sheet, (struct size){width, 0}, 64);
    double step = (double)gdk_pixbuf_get_width(pixbuf) / width, largest = 0;
    for (int y = 0; y < painting.size.height; y++)
        for (int x = 0; x < width; x++)
            for (int channel = 0; channel < 4; channel++) {
                double got = painting_pixel(&painting, x, y) >> 8 * channel & 0xff;
                largest = fmax(largest, fabs(got - area_average(pixbuf, x, y, step, channel)));
            }
    return largest;
}

static struct bundle *load_picture(void **state)
{
    return show_folder_load(*state,
                            "intro = { logo = \"none\"; }; sky = { image = \"picture.png\"; };"
                            "messages = ({ image = \"picture.png\"; });",
                            NULL);
}

static void picture_is_exact_at_its_own_width_and_an_area_average_below(void **state)
{
    for (int kind = 0; kind < 4; kind++) {
        bool grey = kind & 1;
        g_autoptr(GdkPixbuf) pixbuf = write_noise(*state, (struct size){101, 333}, grey, kind & 2);
        g_autoptr(bundle_t) bundle = load_picture(state);
        const struct message *message = &bundle->messages[0];
        const struct sheet *sheet = message->parts[0].sheet;
        assert_int_equal(sheet->kind, grey ? SHEET_GREY : SHEET_COLOR);
        assert_true(message->length == 333.0 / 101 && sheet->aspect == message->length);
        assert_true(message->parts[0].top == 0);
        assert_true(largest_error(sheet, pixbuf, 101) <= (kind & 2 ? 0.5 : 0));
        static const int widths[] = {100, 67, 30, 1};
        for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
            assert_true(largest_error(sheet, pixbuf, widths[i]) < 1);
    }
}

static void tiny_picture_stays_crisp_when_it_is_enlarged(void **state)
{
    g_autoptr(GdkPixbuf) pixbuf = write_noise(*state, (struct size){25, 25}, true, false);
    g_autoptr(bundle_t) bundle = load_picture(state);
    g_auto(painting_t) painting =
        painting_of(bundle->messages[0].parts[0].sheet, (struct size){500, 0}, 64);
    for (int y = 2; y < 500; y += 5)
        for (int x = 2; x < 500; x += 5)
            assert_int_equal(painting_pixel(&painting, x, y) & 0xff,
                             source_channel(pixbuf, x / 20, y / 20, 0));
}

static void backdrop_covers_a_box_of_any_shape_from_its_middle(void **state)
{
    g_autoptr(GdkPixbuf) pixbuf = write_noise(*state, (struct size){90, 60}, false, false);
    g_autoptr(bundle_t) bundle = load_picture(state);
    assert_true(bundle->backdrop->aspect == 0);
    static const struct size sizes[] = {{90, 20}, {30, 60}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_auto(painting_t) painting = painting_of(bundle->backdrop, sizes[i], 16);
        int left = (90 - sizes[i].width) / 2, top = (60 - sizes[i].height) / 2;
        for (int y = 0; y < sizes[i].height; y++)
            for (int x = 0; x < sizes[i].width; x++)
                assert_int_equal(painting_pixel(&painting, x, y) & 0xff0000ff,
                                 0xff000000 | (int)source_channel(pixbuf, left + x, top + y, 0));
    }
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picture_is_exact_at_its_own_width_and_an_area_average_below),
        cmocka_unit_test(tiny_picture_stays_crisp_when_it_is_enlarged),
        cmocka_unit_test(backdrop_covers_a_box_of_any_shape_from_its_middle),
    };
    return cmocka_run_group_tests(tests, show_folder_create, show_folder_remove);
}
