#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "load/loader.h"
#include "page/notice.h"
#include "playing.h"

static void crawl_follows_the_scroll_formula_for_ten_years(void **state G_GNUC_UNUSED)
{
    /* A speed at which a pass is no whole number of nanoseconds. */
    g_autoptr(playing_t) show =
        play(NO_INTRO "crawl = { size = 0.047; spacing = 1.31; speed = 37; gap = 2; };" ABC);
    long double line = 0.047L * 1.31L;
    long double pass = 0;
    for (int i = 0; i < 3; i++)
        pass += show->bundle->messages[i].length + 2 * line;
    static const int days[] = {0, 1, 7, 50, 500, 3650};
    for (size_t i = 0; i < G_N_ELEMENTS(days); i++) {
        double before = NAN;
        for (int frame = 0; frame < 600; frame++) {
            int64_t ns = (days[i] * INT64_C(86400) + 1) * NS_PER_SECOND + frame * 50 * NS_PER_MS;
            player_scene_at(show->player, START_NS + ns, TALLNESS, &show->scene);
            double risen = risen_of(show, 0);
            double wanted = (double)fmodl(ns / 1e9L * line * 37 / 60, pass);
            assert_near(remainder(risen - wanted, (double)pass), 0, 1e-7);
            if (frame > 0)
                assert_near(remainder(risen - before, (double)pass), (double)line * 37 / 1200,
                            1e-11);
            before = risen;
        }
    }
}

static void nothing_lies_above_the_first_line(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play(ABC);
    assert_int_equal(player_intro_ns(show->player), 7680 * NS_PER_MS);
    assert_int_equal(look_at(show, 7.6)->strips->len, 0);
    assert_int_equal(look_at(show, 8.68)->strips->len, 1);
    const struct look *look = &show->bundle->settings->crawl.look;
    assert_near(risen_of(show, 0), look->size * look->spacing * look->speed / 60, 1e-9);
    assert_null(show->scene.logo.logo);
}

static void pace_is_the_same_at_every_refresh_rate(void **state G_GNUC_UNUSED)
{
    static const double rates[] = {30, 50, 59.94, 60};
    g_autoptr(playing_t) untouched = play(ABC);
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        g_autoptr(playing_t) show = play_bundle(untouched->bundle, NULL, NOON);
        for (int frame = 0; frame < 100 * rates[i]; frame++)
            advance(show, frame / rates[i]);
        assert_same_scene(look_at(show, 100), look_at(untouched, 100));
    }
}

static void logo_goes_through_its_six_phases_to_the_dock(void **state G_GNUC_UNUSED)
{
    static const struct {
        double step, x, y, docked;
    } poses[] = {
        {64, 0.2, 0, 0},
        {128, 0, -0.4, 0},
        {288, 0.9 * G_SQRT2 / 2, 0.9, 0},
        {400, 1, 1, 0},
        {576, -1, 1, 0},
        {704, 1, 0, 0.2},
        {768, 0, -1, 0.4},
        {928, G_SQRT2 / 2, 1, 0.9},
        {5000, 1, 1, 1},
    };
    g_autoptr(playing_t) show =
        play("intro = { duration = 9.6; hold = 5; dock = \"top-right\"; };" ABC);
    for (size_t i = 0; i < G_N_ELEMENTS(poses); i++) {
        double seconds = poses[i].step / 100 + (poses[i].step > 320 ? 5 : 0);
        const struct scene_logo *logo = &look_at(show, seconds)->logo;
        assert_near(logo->spin.x, poses[i].x, 1e-6);
        assert_near(logo->spin.y, poses[i].y, 1e-6);
        assert_near(logo->docked, poses[i].docked, 1e-6);
        assert_int_equal(logo->dock, CORNER_TOP_RIGHT);
    }
    assert_true(look_at(show, 6)->logo.spin.x == 1);
}

static void intro_replays_after_so_many_passes(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play("intro = { every = 2; };" ABC);
    g_autofree char *played = watch(show, 0, 200);
    assert_true(g_str_has_prefix(played, "* a b c a b c * a b c a b c * a"));
}

static void film_opening_shows_line_then_banner_then_crawl(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play(
        NO_INTRO "messages = ( { opening = \"Long ago\"; banner = \"BIG\"; text = \"a\"; } );");
    const struct message *message = &show->bundle->messages[0];
    const struct scene_flat *line = only_flat(look_at(show, 3));
    assert_true(line->sheet == message->opening && line->opacity == 1 && !line->zooms);
    double scale = 1.01;
    for (int second = 6; second < 16; second++) {
        const struct scene_flat *banner = only_flat(look_at(show, second + 0.8));
        assert_true(banner->sheet == message->banner && banner->zooms && banner->scale < scale);
        assert_int_equal(show->scene.strips->len, second >= 13);
        scale = banner->scale;
    }
    assert_true(scale < 0.15);
    assert_int_equal(look_at(show, 16.5)->flats->len, 0);
}

static void last_line_shows_whole_before_the_page_fades_for_a_card(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show =
        play(NO_INTRO "crawl = { gap = 0; speed = 60; }; messages = ( { text = \"1\\n2\\n3\"; },"
                      "{ text = \"card\"; style = \"card\"; duration = 5; } );");
    const struct scene *scene = look_at(show, 4.9);
    assert_true(g_array_index(scene->strips, struct scene_strip, 0).opacity == 1);
    assert_true(risen_of(show, 0) > show->bundle->messages[0].length);
    assert_near(g_array_index(look_at(show, 6)->strips, struct scene_strip, 0).opacity, 0.5, 1e-3);
    assert_true(only_flat(look_at(show, 9))->opacity == 1);
    assert_int_equal(scene->strips->len, 0);
    assert_near((double)player_pass_ns(show->player), 12e9, 1e6);
    assert_int_equal(look_at(show, 13)->strips->len, 1);
}

static void lone_card_is_one_unchanging_scene(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show =
        play(NO_INTRO "sky = { stars = 0; }; messages = ( { text = \"a\"; style = \"card\"; } );");
    g_autoptr(playing_t) first = play_bundle(show->bundle, NULL, NOON);
    assert_true(only_flat(look_at(first, 0))->opacity == 1);
    for (int tenth = 0; tenth < 400; tenth++)
        assert_same_scene(look_at(show, tenth / 10.0), &first->scene);
}

static void speed_changes_smoothly_and_durations_hold(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show =
        play(NO_INTRO "crawl = { size = 0.05; spacing = 1.2; depth = 10; }; messages = ("
                      "{ name = \"a\"; text = \"a\"; speed = 60; },"
                      "{ name = \"b\"; text = \"b\"; speed = 20; },"
                      "{ name = \"c\"; text = \"c\\nc\\nc\\nc\"; duration = 5; } );");
    look_at(show, 1);
    assert_near(risen_of(show, 0), 0.06, 1e-9);
    double pass = 0;
    for (int i = 0; i < 3; i++)
        pass += show->bundle->messages[i].length + 3 * 0.06;
    double risen = 0.06;
    double speed = 0.06;
    int fitted_steps = 0;
    for (int step = 101; step <= 3000; step++) {
        advance(show, step / 100.0);
        fitted_steps += player_describe(show->player).message == &show->bundle->messages[2];
        look_at(show, step / 100.0);
        double new_speed = remainder(risen_of(show, 0) - risen, pass) * 100;
        assert_near(new_speed, speed, 0.001);
        assert_true(new_speed > 0.0199);
        risen = risen_of(show, 0);
        speed = new_speed;
    }
    assert_in_range(fitted_steps, 499, 501);
}

static void pause_holds_the_scene_and_ends_by_itself(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play(ABC);
    g_autoptr(playing_t) untouched = play_bundle(show->bundle, NULL, NOON);
    assert_true(
        player_act(show->player, ACTION_TOGGLE_PAUSE, 30 * NS_PER_SECOND, at(show, 10), NULL));
    assert_true(player_describe(show->player).paused);
    assert_same_scene(look_at(show, 39), look_at(untouched, 10));
    assert_same_scene(look_at(show, 45), look_at(untouched, 15));
    advance(show, 45);
    assert_false(player_describe(show->player).paused);

    act(show, ACTION_PAUSE, 50);
    assert_same_scene(look_at(show, 1e6), look_at(untouched, 20));
    act(show, ACTION_TOGGLE_PAUSE, 1e6);
    assert_same_scene(look_at(show, 1e6 + 1), look_at(untouched, 21));
}

static void next_and_previous_wrap_and_show_text_at_once(void **state G_GNUC_UNUSED)
{
    static const struct {
        enum action action;
        const char *label;
    } steps[] = {{ACTION_NEXT, "a"}, {ACTION_PREVIOUS, "c"}, {ACTION_PREVIOUS, "b"},
                 {ACTION_NEXT, "c"}, {ACTION_NEXT, "a"},     {ACTION_NEXT, "b"}};
    g_autoptr(playing_t) show = play("intro = { every = 1; };" ABC);
    act(show, ACTION_PAUSE, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        act(show, steps[i].action, (double)i);
        const struct message *message = player_describe(show->player).message;
        assert_string_equal(message->label, steps[i].label);
        assert_int_equal(look_at(show, (double)i + 0.9)->strips->len, 1);
        assert_true(risen_of(show, (int)(message - show->bundle->messages)) > message->length);
    }
}

static void
skipping_the_intro_starts_the_crawl_and_is_otherwise_harmless(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play("sky = { stars = 0; };" ABC);
    g_autoptr(playing_t) untouched = play_bundle(show->bundle, NULL, NOON);
    act(show, ACTION_SKIP_INTRO, 2.68);
    act(show, ACTION_SKIP_INTRO, 4);
    assert_same_scene(look_at(show, 5), look_at(untouched, 10));
    act(show, ACTION_INTRO, 100);
    g_autofree char *played = watch(show, 100, 120);
    assert_true(g_str_has_prefix(played, "* a b"));

    g_autoptr(playing_t) plain = play(NO_INTRO ABC);
    assert_false(player_act(plain->player, ACTION_INTRO, 0, at(plain, 1), NULL));
}

static void playlist_picks_messages_by_name(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) all = play(NO_INTRO ABC);
    g_autoptr(playing_t) show = play_bundle(all->bundle, (const char *[]){"c", "a", NULL}, NOON);
    assert_string_equal(player_describe(show->player).next->label, "c");
    g_autofree char *played = watch(show, 0, 60);
    assert_true(g_str_has_prefix(played, "a c a c"));
}

static void alert_is_the_whole_scene_until_it_is_cleared(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play(ABC);
    g_autoptr(playing_t) untouched = play_bundle(show->bundle, NULL, NOON);
    g_autoptr(sheet_t) notice = notice_create("Closing");
    player_set_alert(show->player, notice);
    assert_ptr_equal(only_flat(look_at(show, 20))->sheet, notice);
    assert_true(show->scene.strips->len == 0 && show->scene.sky_ns == 0);
    player_set_alert(show->player, NULL);
    assert_same_scene(look_at(show, 20), look_at(untouched, 20));
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crawl_follows_the_scroll_formula_for_ten_years),
        cmocka_unit_test(nothing_lies_above_the_first_line),
        cmocka_unit_test(pace_is_the_same_at_every_refresh_rate),
        cmocka_unit_test(logo_goes_through_its_six_phases_to_the_dock),
        cmocka_unit_test(intro_replays_after_so_many_passes),
        cmocka_unit_test(film_opening_shows_line_then_banner_then_crawl),
        cmocka_unit_test(last_line_shows_whole_before_the_page_fades_for_a_card),
        cmocka_unit_test(lone_card_is_one_unchanging_scene),
        cmocka_unit_test(speed_changes_smoothly_and_durations_hold),
        cmocka_unit_test(pause_holds_the_scene_and_ends_by_itself),
        cmocka_unit_test(next_and_previous_wrap_and_show_text_at_once),
        cmocka_unit_test(skipping_the_intro_starts_the_crawl_and_is_otherwise_harmless),
        cmocka_unit_test(playlist_picks_messages_by_name),
        cmocka_unit_test(alert_is_the_whole_scene_until_it_is_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
