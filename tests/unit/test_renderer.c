/* Seeded properties of the renderer, on made-up sheets in scenes that change at random. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <math.h>

#include "base/clock.h"
#include "base/hash.h"
#include "render/renderer.h"
#include "stage/band_making.h"

#define UNTOUCHED 0xa5
#define PITCH_SLACK 12

static struct sheet sheets[] = {
    {.id = 1, .kind = SHEET_TINTED, .color = 0xffd54e, .aspect = 2.5},
    {.id = 2, .kind = SHEET_GREY, .aspect = 0.3},
    {.id = 3, .kind = SHEET_COLOR, .aspect = 0.8},
    {.id = 4, .kind = SHEET_TINTED, .color = 0x4bd5ee},
};

static struct point arm[] = {{-200, 0}, {-115, -93}, {-105, -169}, {-200, -200}};
static struct point bow[] = {{-170, -140}, {132, -88}, {132, 88}, {-70, 40}};
static struct point blob[] = {{20, 20}, {200, -60}, {180, 190}, {20, 20}};
static struct stroke strokes[] = {{{arm, 4}, 0x7f00ff, 1, false}, {{bow, 4}, 0xff0000, 1, true}};
static struct lettering word = {&(struct path){blob, 4}, 1, 0xaa0000};
static const struct logo logos[] = {
    {.id = 1, strokes, 2, &word, 1, .reach = {200, 200}},
    {.id = 2, .picture = &sheets[2], .reach = {200, 160}},
};

/* Noise in lines with ragged ends, gaps, and blank rows between them. */
static const struct band *get_noise(void *context, const struct band_request *request)
{
    struct band *band = band_create(request->size.width, request->sheet->kind);
    for (int row = 0; row < BAND_ROWS; row++) {
        int y = request->index * BAND_ROWS + row;
        int start = (int)(hash_add(1, y / 9) % (band->width / 2 + 1));
        int end = band->width - (int)(hash_add(2, y / 9) % (band->width / 2 + 1));
        for (int x = start; x < end && y % 9 < 6 && y < request->size.height; x++) {
            if (hash_add(y / 5, x / 40) % 3 == 0)
                continue;
            uint64_t noise = hash_add(hash_add(request->sheet->id, y), x);
            for (int plane = 0; plane < band->planes; plane++)
                band_row(band, plane, row)[x] =
                    (noise & 255) *
                    (plane == band->planes - 1 ? 255 : noise >> (8 + 8 * plane) & 255) / 255;
        }
    }
    band_find_ink(band);
    band = band_shrink(band, request->halved);
    g_ptr_array_add(context, band);
    return band;
}

static double real(GRand *random, double low, double high)
{
    return g_rand_double_range(random, low, high);
}

static int whole(GRand *random, int limit)
{
    return g_rand_int_range(random, 0, limit);
}

static void refill_flats(GRand *random, GArray *flats, int count)
{
    g_array_set_size(flats, 0);
    while (count-- > 0) {
        struct scene_flat flat = {&sheets[whole(random, 4)], real(random, 0.2, 1),
                                  whole(random, 2) ? 1 : exp(real(random, -5, 1)), false,
                                  fmin(real(random, 0, 2), 1)};
        g_array_append_val(flats, flat);
    }
}

static void refill_strips(GRand *random, GArray *strips)
{
    struct plane plane = {real(random, -1, 0.6), real(random, 0.1, 2), real(random, 0.2, 4),
                          real(random, 0.2, 2), fmax(real(random, -1, 1), 0)};
    g_array_set_size(strips, 0);
    for (int count = whole(random, 4); count > 0; count--) {
        struct scene_strip strip = {&sheets[whole(random, 3)], plane, real(random, 0, 3),
                                    fmin(real(random, 0, 2), 1)};
        g_array_append_val(strips, strip);
    }
}

/* Changes one thing, or nothing, so that some parts of the picture move while others rest. */
static void stir(GRand *random, struct scene *scene)
{
    switch (whole(random, 9)) {
    case 0:
        scene->background_color = whole(random, 3) ? 0 : g_rand_int(random) & 0xffffff;
        break;
    case 1:
        refill_flats(random, scene->backdrops, whole(random, 3) - 1);
        break;
    case 2:
        scene->stars = whole(random, 100);
        scene->sky_ns += whole(random, 4000) * NS_PER_SECOND;
        break;
    case 3:
        refill_strips(random, scene->strips);
        break;
    case 4:
    case 5:
        for (guint i = 0; i < scene->strips->len; i++)
            g_array_index(scene->strips, struct scene_strip, i).risen += real(random, 0, 0.02);
        break;
    case 6:
        scene->logo = (struct scene_logo){whole(random, 4) ? &logos[whole(random, 2)] : NULL,
                                          {real(random, -1, 1), real(random, -1, 1)},
                                          fmin(real(random, 0, 2), 1),
                                          whole(random, 5),
                                          0.2};
        break;
    case 7:
        refill_flats(random, scene->flats, whole(random, 4) - 1);
        break;
    default:
        break;
    }
}

static void make_scene(GRand *random, struct scene *scene)
{
    scene_init(scene);
    for (int i = 0; i < 30; i++)
        stir(random, scene);
}

static struct surface make_buffer(const struct view *view)
{
    ptrdiff_t pitch = view->panel.width * view->format.bytes + PITCH_SLACK;
    size_t size = pitch * view->panel.height;
    return (struct surface){memset(g_malloc(size), UNTOUCHED, size), view->panel.width,
                            view->panel.height, pitch};
}

static bool draw(struct renderer *renderer, const struct scene *scene, const struct surface *buffer,
                 int slot, struct rect *damage)
{
    g_autoptr(GPtrArray) bands = g_ptr_array_new_with_free_func((GDestroyNotify)band_destroy);
    assert_true(renderer_arrange(renderer, scene, (struct band_source){get_noise, bands}));
    return renderer_draw(renderer, buffer, slot, damage);
}

static struct surface draw_afresh(const struct view *view, const struct kernels *kernels,
                                  const struct scene *scene)
{
    struct surface buffer = make_buffer(view);
    struct renderer *renderer = renderer_create(view, kernels);
    assert_true(draw(renderer, scene, &buffer, 0, NULL));
    renderer_destroy(renderer);
    for (int y = 1; y <= buffer.height; y++)
        for (int i = 1; i <= PITCH_SLACK; i++)
            assert_int_equal(buffer.pixels[y * buffer.pitch - i], UNTOUCHED);
    return buffer;
}

static uint32_t pixel(const struct surface *buffer, int x, int y)
{
    int bytes = (int)(buffer->pitch - PITCH_SLACK) / buffer->width;
    uint32_t value = 0;
    memcpy(&value, buffer->pixels + y * buffer->pitch + x * bytes, bytes);
    return value;
}

static void assert_same_outside(const struct surface *a, const struct surface *b,
                                struct rect spared, int seed)
{
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++)
            if (pixel(a, x, y) != pixel(b, x, y) && (x < spared.x || x >= spared.x + spared.width ||
                                                     y < spared.y || y >= spared.y + spared.height))
                fail_msg("seed %d: (%d, %d) is %06x and %06x", seed, x, y, pixel(a, x, y),
                         pixel(b, x, y));
}

static struct size any_size(GRand *random)
{
    int limit = whole(random, 8) ? 150 : 4;
    return (struct size){1 + whole(random, limit), 1 + whole(random, limit)};
}

static struct view any_view(GRand *random)
{
    const struct pixel_format formats[] = {
        PIXEL_XRGB8888, PIXEL_XRGB8888, PIXEL_RGB565, {3, {0, 8}, {8, 8}, {16, 8}}};
    struct wall wall = {2, 3, whole(random, 2), whole(random, 3), 0.03};
    return view_make(any_size(random), 90 * whole(random, 4), formats[whole(random, 4)],
                     fmax(real(random, -0.2, 0.1), 0), whole(random, 4) ? NULL : &wall);
}

static void partial_redraw_equals_full_redraw_and_damage_covers_it(void **state)
{
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        struct view view = any_view(random);
        struct scene scene;
        make_scene(random, &scene);
        struct renderer *renderer = renderer_create(&view, kernels_choose());
        struct surface buffers[2] = {make_buffer(&view), make_buffer(&view)};
        struct surface shown = make_buffer(&view);
        for (int frame = 0, last = 0; frame < 25; frame++) {
            stir(random, &scene);
            /* A failed flip leaves the same buffer to be drawn twice running. */
            int slot = whole(random, 5) ? 1 - last : last;
            struct rect damage = {0};
            if (draw(renderer, &scene, &buffers[slot], slot, &damage))
                last = slot;
            struct surface want = draw_afresh(&view, kernels_choose(), &scene);
            assert_same_outside(&buffers[last], &want, (struct rect){0}, seed);
            assert_same_outside(&shown, &want, damage, seed);
            assert_true(damage.x >= 0 && damage.x + damage.width <= view.panel.width);
            assert_true(damage.y >= 0 && damage.y + damage.height <= view.panel.height);
            g_free(shown.pixels);
            shown = want;
        }
        g_free(shown.pixels);
        g_free(buffers[0].pixels);
        g_free(buffers[1].pixels);
        renderer_destroy(renderer);
        scene_finish(&scene);
    }
}

/* Runs a check on each of many scenes, with the scene drawn upright in plain C. */
static void for_each_scene(void (*check)(const struct scene *, const struct surface *, int seed))
{
    for (int seed = 0; seed < 80; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        struct view view = view_make(any_size(random), 0, PIXEL_XRGB8888, 0, NULL);
        struct scene scene;
        make_scene(random, &scene);
        struct surface upright = draw_afresh(&view, &kernels_scalar, &scene);
        check(&scene, &upright, seed);
        g_free(upright.pixels);
        scene_finish(&scene);
    }
}

static void check_rotations(const struct scene *scene, const struct surface *upright, int seed)
{
    int w = upright->width, h = upright->height;
    for (int turn = 0; turn < 4; turn++) {
        struct size panel = turn % 2 ? (struct size){h, w} : (struct size){w, h};
        struct view view = view_make(panel, 90 * turn, PIXEL_XRGB8888, 0, NULL);
        for (int set = 0; kernels_supported(set); set++) {
            struct surface got = draw_afresh(&view, kernels_supported(set), scene);
            for (int y = 0; y < h; y++) {
                for (int x = 0; x < w; x++) {
                    int at[4][2] = {{x, y}, {h - 1 - y, x}, {w - 1 - x, h - 1 - y}, {y, w - 1 - x}};
                    if (pixel(&got, at[turn][0], at[turn][1]) != pixel(upright, x, y))
                        fail_msg("seed %d, turn %d, set %d: (%d, %d)", seed, turn, set, x, y);
                }
            }
            g_free(got.pixels);
        }
    }
}

static void every_kernel_set_and_rotation_gives_the_same_picture(void **state)
{
    (void)state;
    for_each_scene(check_rotations);
}

static void check_formats(const struct scene *scene, const struct surface *upright, int seed)
{
    const struct pixel_format formats[] = {PIXEL_RGB565,
                                           {2, {0, 5}, {5, 5}, {10, 5}},
                                           {3, {0, 8}, {8, 8}, {16, 8}},
                                           {4, {20, 10}, {10, 10}, {0, 10}}};
    struct pixel_format format = formats[seed % 4];
    struct view view =
        view_make((struct size){upright->width, upright->height}, 0, format, 0, NULL);
    struct surface got = draw_afresh(&view, kernels_choose(), scene);
    const struct pixel_channel channels[] = {format.blue, format.green, format.red};
    for (int i = 0; i < got.width * got.height * 3; i++) {
        int x = i / 3 % got.width, y = i / 3 / got.width;
        int bits = channels[i % 3].bits;
        double want = (pixel(upright, x, y) >> i % 3 * 8 & 255) * (1 << bits) / 256.0;
        int level = (int)(pixel(&got, x, y) >> channels[i % 3].shift & ((1U << bits) - 1));
        if (fabs(level - want) >= MAX(1, 1 << bits >> 8) || (want == 0 && level != 0))
            fail_msg("seed %d: (%d, %d) has %d for %g", seed, x, y, level, want);
    }
    g_free(got.pixels);
}

static void other_formats_are_within_one_step_and_keep_black(void **state)
{
    (void)state;
    for_each_scene(check_formats);
}

static void dither_keeps_the_mean_of_a_colour_between_steps(void **state)
{
    (void)state;
    struct view view = view_make((struct size){36, 8}, 0, PIXEL_RGB565, 0, NULL);
    struct scene scene;
    scene_init(&scene);
    scene.background_color = 0x130509;
    struct surface got = draw_afresh(&view, kernels_choose(), &scene);
    uint32_t red = 0, green = 0, blue = 0;
    for (int i = 0; i < 36 * 8; i++) {
        red += (pixel(&got, i % 36, i / 36) >> 11) * 8;
        green += (pixel(&got, i % 36, i / 36) >> 5 & 63) * 4;
        blue += (pixel(&got, i % 36, i / 36) & 31) * 8;
    }
    assert_int_equal(red, 0x13 * 36 * 8);
    assert_int_equal(green, 0x05 * 36 * 8);
    assert_int_equal(blue, 0x09 * 36 * 8);
    g_free(got.pixels);
    scene_finish(&scene);
}

static void check_margin(const struct scene *scene, const struct surface *upright, int seed)
{
    struct view view = view_make((struct size){upright->width + 5, upright->height + 8}, 0,
                                 PIXEL_XRGB8888, 0, NULL);
    view.canvas = (struct size){upright->width, upright->height};
    view.visible.x = -3;
    view.visible.y = -4;
    struct surface got = draw_afresh(&view, kernels_choose(), scene);
    for (int y = -4; y < upright->height + 4; y++) {
        for (int x = -3; x < upright->width + 2; x++) {
            bool inside = x >= 0 && y >= 0 && x < upright->width && y < upright->height;
            if (pixel(&got, x + 3, y + 4) != (inside ? pixel(upright, x, y) : 0))
                fail_msg("seed %d: (%d, %d)", seed, x, y);
        }
    }
    g_free(got.pixels);
}

static void margin_is_black_round_the_whole_picture(void **state)
{
    (void)state;
    for_each_scene(check_margin);
}

static void still_scene_is_not_drawn_again(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct view view = view_make((struct size){64, 48}, 0, PIXEL_XRGB8888, 0, NULL);
    struct scene scene;
    make_scene(random, &scene);
    struct surface buffer = make_buffer(&view);
    struct renderer *renderer = renderer_create(&view, kernels_choose());
    assert_true(draw(renderer, &scene, &buffer, 0, NULL));
    assert_false(draw(renderer, &scene, &buffer, 1, NULL));
    renderer_forget_buffers(renderer);
    assert_true(draw(renderer, &scene, &buffer, 1, NULL));
    renderer_destroy(renderer);
    g_free(buffer.pixels);
    scene_finish(&scene);
}

static struct surface draw_logo(const struct logo *logo, struct point spin)
{
    struct view view = view_make((struct size){450, 450}, 0, PIXEL_XRGB8888, 0, NULL);
    struct scene scene;
    scene_init(&scene);
    scene.logo = (struct scene_logo){.logo = logo, .spin = spin};
    struct surface got = draw_afresh(&view, kernels_choose(), &scene);
    scene_finish(&scene);
    return got;
}

/* At 450 pixels S is 1, so a stroke is 10 wide and a ball has a radius of 8. */
static void stroke_is_a_hollow_tube_with_ball_ends(void **state)
{
    (void)state;
    struct point line[] = {{-99.5, 0.5}, {-50, 0.5}, {50, 0.5}, {100.5, 0.5}};
    struct logo logo = {1, &(struct stroke){{line, 4}, 0xfa0000, 1, true}, 1, .reach = {200, 200}};
    struct surface got = draw_logo(&logo, (struct point){1, 1});
    const uint32_t across[] = {0, 0x320000, 0x640000, 0x960000, 0xc80000, 0x7d0000, 0};
    for (int distance = 0; distance < 7; distance++) {
        assert_int_equal(pixel(&got, 225, 225 + distance), across[distance]);
        assert_int_equal(pixel(&got, 225, 225 - distance), across[distance]);
    }
    assert_int_equal(pixel(&got, 325 + 4, 225), 0x7d0000);
    assert_int_equal(pixel(&got, 125, 225 - 7), 0xdb0000);
    assert_int_equal(pixel(&got, 325 + 9, 225), 0);
    g_free(got.pixels);
}

static void layers_swap_when_the_logo_is_seen_from_behind(void **state)
{
    (void)state;
    struct point level[] = {{-99, 0}, {-50, 0}, {50, 0}, {99, 0}};
    struct point upright[] = {{0, -99}, {0, -50}, {0, 50}, {0, 99}};
    struct stroke crossed[] = {{{level, 4}, 0xff0000, 1, true}, {{upright, 4}, 0x0000ff, 1, false}};
    struct logo logo = {1, crossed, 2, .reach = {200, 200}};
    const struct point spins[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    for (int i = 0; i < 4; i++) {
        struct surface got = draw_logo(&logo, spins[i]);
        assert_int_equal(pixel(&got, 227, 227), i % 2 ? 0x000080 : 0x800000);
        g_free(got.pixels);
    }
}

static void lettering_and_pictures_mirror_with_the_logo(void **state)
{
    (void)state;
    const struct logo lettered = {.id = 3, .words = &word, .word_count = 1, .reach = {200, 200}};
    const struct logo *both[] = {&lettered, &logos[1]};
    for (int i = 0; i < 2; i++) {
        struct surface plain = draw_logo(both[i], (struct point){1, 1});
        struct surface flipped = draw_logo(both[i], (struct point){-1, -1});
        int lit = 0, unlike = 0;
        for (int at = 0; at < 450 * 450; at++) {
            int red = (int)(pixel(&plain, at % 450, at / 450) >> 16);
            lit += red > 0;
            unlike += abs(red - (int)(pixel(&flipped, 449 - at % 450, 449 - at / 450) >> 16)) > 24;
        }
        assert_true(lit > 3000);
        assert_int_equal(unlike, 0);
        g_free(plain.pixels);
        g_free(flipped.pixels);
    }
}

static void no_pixel_of_stars_or_docked_logo_stays_lit_for_two_hours(void **state)
{
    (void)state;
    struct view view = view_make((struct size){480, 270}, 0, PIXEL_XRGB8888, 0, NULL);
    const struct logo stroked = {.id = 4, strokes, 2, .reach = {200, 200}};
    const struct logo *both[] = {&stroked, &logos[1]};
    struct scene scene;
    scene_init(&scene);
    scene.stars = 400;
    for (int i = 0; i < 2; i++) {
        scene.logo = (struct scene_logo){both[i], {1, 1}, 1, CORNER_TOP_LEFT, 0.15};
        g_autofree bool *rested = g_new0(bool, 480 * 270);
        for (int minute = 0; minute < 120; minute += 4) {
            scene.sky_ns = (400 * 24 * 60 + minute) * NS_PER_SECOND * 60;
            struct surface got = draw_afresh(&view, kernels_choose(), &scene);
            for (int at = 0; at < 480 * 270; at++)
                rested[at] |= !pixel(&got, at % 480, at / 480);
            g_free(got.pixels);
        }
        assert_null(memchr(rested, false, 480 * 270));
    }
    scene_finish(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partial_redraw_equals_full_redraw_and_damage_covers_it),
        cmocka_unit_test(every_kernel_set_and_rotation_gives_the_same_picture),
        cmocka_unit_test(other_formats_are_within_one_step_and_keep_black),
        cmocka_unit_test(dither_keeps_the_mean_of_a_colour_between_steps),
        cmocka_unit_test(margin_is_black_round_the_whole_picture),
        cmocka_unit_test(still_scene_is_not_drawn_again),
        cmocka_unit_test(stroke_is_a_hollow_tube_with_ball_ends),
        cmocka_unit_test(layers_swap_when_the_logo_is_seen_from_behind),
        cmocka_unit_test(lettering_and_pictures_mirror_with_the_logo),
        cmocka_unit_test(no_pixel_of_stars_or_docked_logo_stays_lit_for_two_hours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
