#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "daemon/output_mode.h"

/* Modes are written WxH@HZ, with "i" for interlaced and "*" for preferred. */
#define TV_1080 "1920x1080@60i 1920x1080@59.94 1920x1080@60 1920x1080@50 1920x1080@24 " TV_720
#define TV_720 "1280x1024@60 1280x720@60 1280x720@50 1024x768@60 720x480@59.94"
#define TV_4K "3840x2160@60* 4096x2160@60 3840x2160@30 2560x1600@60 " TV_1080

static GArray *parse_modes(const char *text)
{
    GArray *modes = g_array_new(FALSE, FALSE, sizeof(struct mode));
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        struct mode mode = {.interlaced = strchr(*word, 'i'), .preferred = strchr(*word, '*')};
        char *rest = *word;
        mode.size.width = (int)g_ascii_strtoll(rest, &rest, 10);
        mode.size.height = (int)g_ascii_strtoll(rest + 1, &rest, 10);
        mode.millihertz = (int)(g_ascii_strtod(rest + 1, NULL) * 1000 + 0.1);
        g_array_append_val(modes, mode);
    }
    return modes;
}

/* 1080p takes 6 ms. */
static int64_t small_board(const struct view *view)
{
    return (int64_t)view->panel.width * view->panel.height * 3;
}

static int64_t fast_board(const struct view *view)
{
    return small_board(view) / 30;
}

static int64_t hopeless_board(const struct view *view)
{
    return small_board(view) * 30;
}

static void assert_choice(const char *offered, struct mode_wish wish, const char *expected)
{
    wish.settings.wall = (struct wall){.columns = 1, .rows = 1};
    g_autoptr(GArray) modes = parse_modes(offered);
    g_autoptr(GArray) ranked = output_rank_modes(modes, &wish);
    g_autofree char *name = mode_name(&g_array_index(ranked, struct mode, 0));
    assert_string_equal(name, expected);
}

static void auto_takes_the_preferred_mode_where_it_holds(G_GNUC_UNUSED void **state)
{
    struct mode_wish wish = {.estimate_ns = fast_board};
    assert_choice(TV_4K, wish, "3840x2160@60");
    assert_choice("1366x768@59.79* " TV_1080, wish, "1366x768@59.79");
    assert_choice("1920x1080@50* " TV_1080, wish, "1920x1080@50");
}

static void auto_steps_down_in_the_same_shape_on_a_small_board(G_GNUC_UNUSED void **state)
{
    assert_choice(TV_4K, (struct mode_wish){.estimate_ns = small_board}, "1920x1080@60");
    assert_choice("1920x1080@144* " TV_1080, (struct mode_wish){.estimate_ns = small_board},
                  "1920x1080@60");
    assert_choice(TV_4K, (struct mode_wish){.estimate_ns = small_board, .screens = 2},
                  "1280x720@60");
    assert_choice(TV_4K, (struct mode_wish){.estimate_ns = hopeless_board}, "1280x720@50");
}

static void smooth_progressive_modes_win(G_GNUC_UNUSED void **state)
{
    struct mode_wish wish = {.estimate_ns = fast_board};
    assert_choice("3840x2160@30* " TV_1080, wish, "1920x1080@60");
    assert_choice("1920x1080@60i* " TV_720, wish, "1280x720@60");
    assert_choice("1920x1080@60i* 1024x768@60", wish, "1024x768@60");
    assert_choice("1920x1080@30* 1024x768@60", wish, "1920x1080@30");
    assert_choice("720x576@50i*", wish, "720x576@50 interlaced");
}

static void a_set_mode_overrides_the_measurement(G_GNUC_UNUSED void **state)
{
    struct mode_wish wish = {.estimate_ns = hopeless_board};
    wish.settings.mode = (struct mode_request){{3840, 2160}, 0};
    assert_choice(TV_4K, wish, "3840x2160@60");
    wish.settings.mode = (struct mode_request){{3840, 2160}, 30000};
    assert_choice(TV_4K, wish, "3840x2160@30");
    wish.settings.mode = (struct mode_request){{1920, 1080}, 59940};
    assert_choice("1920x1080@60* " TV_1080, wish, "1920x1080@59.94");
    wish.settings.mode = (struct mode_request){{720, 480}, 60000};
    assert_choice(TV_4K, wish, "720x480@59.94");
}

static void a_mode_that_is_not_offered_falls_back_to_auto(G_GNUC_UNUSED void **state)
{
    struct mode_wish wish = {.estimate_ns = small_board};
    wish.settings.mode = (struct mode_request){{1920, 1080}, 75000};
    assert_choice(TV_4K, wish, "1920x1080@60");
    assert_false(output_mode_meets(&(struct mode){.size = {1920, 1080}, .millihertz = 60000},
                                   &wish.settings.mode));
}

static void modes_larger_than_the_choice_are_the_last_resort(G_GNUC_UNUSED void **state)
{
    g_autoptr(GArray) modes = parse_modes("1280x720@60* 3840x2160@60 1920x1080@60 800x600@60");
    g_autoptr(GArray) ranked = output_rank_modes(modes, &(struct mode_wish){0});
    static const int widths[] = {1280, 800, 1920, 3840};
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
        assert_int_equal(g_array_index(ranked, struct mode, i).size.width, widths[i]);
}

/* It refuses whatever is wider than `widest`, for `reason`. */
struct fussy_screen {
    struct screen screen;
    enum screen_error reason;
    int widest, tries;
};

static bool light_fussily(struct screen *screen, const struct mode *mode, GError **error)
{
    struct fussy_screen *fussy = (struct fussy_screen *)screen;
    fussy->tries++;
    return mode->size.width <= fussy->widest || screen_fail(error, fussy->reason, "no");
}

static void assert_lights(enum screen_error reason, int expected_width, int expected_tries)
{
    static const struct screen_ops ops = {.light = light_fussily};
    struct fussy_screen fussy = {.screen.ops = &ops, .reason = reason, .widest = 1280};
    g_autoptr(GArray) ranked = parse_modes("1920x1080@60 1920x1080@50 1280x720@60 640x360@60");
    g_autoptr(GError) setback = NULL;
    const struct mode *lit = output_light_best(&fussy.screen, ranked, &setback);
    assert_int_equal(lit ? lit->size.width : 0, expected_width);
    assert_int_equal(fussy.tries, expected_tries);
    assert_string_equal(setback->message, "1920x1080@60: no");
}

static void another_mode_is_tried_only_where_that_could_help(G_GNUC_UNUSED void **state)
{
    assert_lights(SCREEN_ERROR_MEMORY, 1280, 2);
    assert_lights(SCREEN_ERROR_REFUSED, 1280, 3);
    assert_lights(SCREEN_ERROR_OWNED, 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_takes_the_preferred_mode_where_it_holds),
        cmocka_unit_test(auto_steps_down_in_the_same_shape_on_a_small_board),
        cmocka_unit_test(smooth_progressive_modes_win),
        cmocka_unit_test(a_set_mode_overrides_the_measurement),
        cmocka_unit_test(a_mode_that_is_not_offered_falls_back_to_auto),
        cmocka_unit_test(modes_larger_than_the_choice_are_the_last_resort),
        cmocka_unit_test(another_mode_is_tried_only_where_that_could_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
