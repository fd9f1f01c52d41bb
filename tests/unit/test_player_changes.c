/* The player across reloads, hours and steps of the clock. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "load/loader.h"
#include "playing.h"

#define MESSAGES(list) NO_INTRO "messages = (" list ");"
#define A SAYS("a", "")
#define B SAYS("b", "")
#define C SAYS("c", "")
#define MIXED                                                                                      \
    "intro = { every = 2; dock = \"top-left\"; }; messages = (" SAYS(                              \
        "a",                                                                                       \
        "speed = 90;") "," B                                                                       \
                       "," SAYS("c", "style = \"card\"; duration = 2;") "," SAYS(                  \
                           "d",                                                                    \
                           "opening = \"o\"; banner = \"n\"; duration = 4;") "," SAYS("e",         \
                                                                                      "speed = "   \
                                                                                      "200;") ");"

static void assert_plays(struct playing *show, double from, double to, const char *wanted)
{
    g_autofree char *played = watch(show, from, to);
    assert_string_equal(played, wanted);
}

static double opacity_of(const struct scene *scene, const struct message *message)
{
    for (unsigned i = 0; i < scene->strips->len; i++) {
        const struct scene_strip *strip = &g_array_index(scene->strips, struct scene_strip, i);
        if (strip->sheet->id == message->parts[0].sheet->id)
            return strip->opacity;
    }
    return 0;
}

static void unchanged_reloads_at_any_moment_stir_nothing(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) untouched = play(MIXED);
    g_autoptr(playing_t) show = play_bundle(untouched->bundle, NULL, NOON);
    g_autoptr(bundle_t) again = load_show(MIXED, untouched->bundle);
    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    for (int frame = 0; frame < 6000; frame++) {
        double now = frame * 0.0503;
        if (g_rand_int_range(rand, 0, 8) == 0)
            player_replace_bundle(show->player, frame % 2 ? again : show->bundle, at(show, now));
        advance(show, now);
        if (!scenes_match(look_at(show, now), look_at(untouched, now)))
            fail_msg("the scenes differ at %g s", now);
    }
}

static void edited_message_fades_in_place_while_the_rest_keep_still(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) untouched = play(MESSAGES(A "," B "," C));
    g_autoptr(playing_t) show = play_bundle(untouched->bundle, NULL, NOON);
    reload(show, MESSAGES(A ", { name = \"b\"; text = \"new\"; }," C), 19);
    const struct message *old = &untouched->bundle->messages[1];
    const struct message *fresh = &show->bundle->messages[1];
    assert_true(opacity_of(look_at(show, 19), old) == 1 && opacity_of(&show->scene, fresh) == 0);

    const struct scene *midway = look_at(show, 19.55);
    look_at(untouched, 19.55);
    assert_near(opacity_of(midway, old), 0.5, 1e-6);
    assert_near(opacity_of(midway, fresh), 0.5, 1e-6);
    for (int i = 0; i < 3; i++)
        assert_near(risen_of(show, i), risen_of(untouched, i), 1e-9);
    assert_true(opacity_of(midway, fresh - 1) == 1 && opacity_of(midway, fresh + 1) == 1);
    assert_true(opacity_of(look_at(show, 20), old) == 0 && opacity_of(&show->scene, fresh) == 1);
}

static void edited_speed_takes_hold_with_no_jump_and_no_ghost(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play(MESSAGES(A "," B));
    look_at(show, 10);
    double risen = risen_of(show, 0);
    reload(show, "crawl = { speed = 60; };" MESSAGES(A "," B), 10);
    const struct look *look = &show->bundle->settings->crawl.look;
    assert_int_equal(look_at(show, 10.5)->strips->len, 2);
    assert_near(risen_of(show, 0), risen + look->size * look->spacing / 2, 1e-9);
}

static void inserting_and_removing_messages_keeps_the_place(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play(MESSAGES(A "," B "," C));
    g_autoptr(playing_t) untouched = play_bundle(show->bundle, NULL, NOON);
    reload(show, MESSAGES(SAYS("z", "") "," A "," B "," C), 10);
    assert_same_scene(look_at(show, 12), look_at(untouched, 12));

    reload(show, MESSAGES(SAYS("z", "") "," A "," C), 12);
    look_at(show, 14);
    look_at(untouched, 14);
    assert_near(risen_of(show, 1), risen_of(untouched, 0), 1e-9);
    assert_true(opacity_of(&show->scene, &untouched->bundle->messages[1]) == 0);
    assert_plays(show, 14, 35, "c z a");
}

static void text_cut_short_lets_the_next_enter_from_the_edge(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show =
        play(MESSAGES("{ name = \"a\"; text = \"1\\n2\\n3\\n4\\n5\\n6\\n7\\n8\\n9\"; }," B));
    look_at(show, 15);
    double risen = risen_of(show, 0);
    reload(show, MESSAGES(A "," B), 15);
    look_at(show, 16);
    assert_near(risen_of(show, 0), risen * 16 / 15, 1e-9);
    assert_near(risen_of(show, 1), risen / 15, 1e-9);
}

static void feed_that_reloads_often_starves_nothing_and_skips_the_intro(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play("messages = ({ text = \"feed\"; }," B "," C ");");
    for (int minute = 0; minute < 6; minute++) {
        g_autofree char *config =
            g_strdup_printf("messages = ({ text = \"feed %d\"; }," B "," C ");", minute);
        reload(show, config, 9 + 3 * minute);
    }
    assert_plays(show, 24, 45, "c feed 5 b");
}

static void expired_message_finishes_but_never_starts(void **state G_GNUC_UNUSED)
{
    g_autoptr(bundle_t) bundle =
        load_show(MESSAGES(A "," SAYS("b", "when = \"11:00-12:00\";") "," C), NULL);
    g_autoptr(playing_t) started = play_bundle(bundle, NULL, NOON - 10);
    assert_plays(started, 0, 47, "a b c a c a");
    g_autoptr(playing_t) waiting = play_bundle(bundle, NULL, NOON - 7);
    assert_plays(waiting, 0, 31, "a c a c");

    /* Its turn comes between the last look at the clock and the first after noon. */
    g_autoptr(playing_t) racing = play_bundle(bundle, NULL, NOON - 8);
    advance(racing, 7.99);
    assert_plays(racing, 8.01, 9, "c");
    assert_true(opacity_of(look_at(racing, 9), &bundle->messages[1]) == 0);
}

static void card_leaves_when_its_hours_end(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play(
        MESSAGES(SAYS("b", "style = \"card\"; duration = 3600; when = \"11:00-12:01\";") "," A));
    assert_plays(show, 0, 59, "b");
    assert_plays(show, 59, 61, "b a");
    assert_int_equal(look_at(show, 61)->flats->len, 0);
}

static void resized_text_keeps_its_line_at_the_bottom_edge(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play("crawl = { size = 0.04; speed = 30; };" MESSAGES(A "," B));
    reload(show, "crawl = { size = 0.08; speed = 30; };" MESSAGES(A "," B), 5);
    g_autoptr(playing_t) always_large = play_bundle(show->bundle, NULL, NOON);
    assert_same_scene(look_at(show, 6), look_at(always_large, 6));
}

static void nothing_expired_is_left_on_the_page_after_a_sleep(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play(MESSAGES(A "," SAYS("b", "when = \"12:00-13:00\";")));
    advance(show, 16 * 1000 + 3);
    const struct scene *scene = look_at(show, 16 * 1000 + 3);
    assert_true(opacity_of(scene, &show->bundle->messages[0]) == 1);
    assert_true(opacity_of(scene, &show->bundle->messages[1]) == 0);
}

static void fallback_and_then_the_logo_fill_in_when_nothing_is_due(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show =
        play("messages = (" SAYS("a", "when = \"12:01-12:02, 12:04-13:00\";") "," SAYS(
            "f", "fallback = true; when = \"12:00-12:03\";") ");");
    assert_plays(show, 0, 230, "* f a f -");
    assert_int_equal(player_pass_ns(show->player), 0);
    const struct scene *scene = look_at(show, 230);
    assert_true(scene->logo.logo && scene->logo.docked == 0 && scene->stars > 0);
    assert_false(player_act(show->player, ACTION_NEXT, 0, at(show, 230), NULL));
    assert_plays(show, 230, 241, "- a");
}

static void
wrong_clock_plays_only_the_unscheduled_and_its_step_jolts_nothing(void **state G_GNUC_UNUSED)
{
    g_autoptr(bundle_t) bundle =
        load_show(MESSAGES(A "," SAYS("b", "when = \"daily\";") "," C), NULL);
    g_autoptr(playing_t) show = play_bundle(bundle, NULL, 0);
    g_autoptr(playing_t) untouched = play_bundle(bundle, NULL, 0);
    assert_plays(show, 0, 20, "a c a");
    show->unix_start_ns = NOON * NS_PER_SECOND;
    for (int tenth = 200; tenth < 220; tenth++) {
        advance(show, tenth / 10.0);
        assert_same_scene(look_at(show, tenth / 10.0), look_at(untouched, tenth / 10.0));
    }
    assert_plays(show, 22, 39, "a b c");
}

static void signs_in_step_agree_whenever_they_started(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) first = play("sync = true;" MIXED);
    g_autoptr(playing_t) second = play_bundle(first->bundle, NULL, NOON + 77);
    g_autoptr(playing_t) converted = play(MIXED);
    act(converted, ACTION_PAUSE, 5);
    player_replace_bundle(converted->player, first->bundle, at(converted, 9));
    for (int step = 0; step < 500; step++) {
        double now = step * 0.37;
        assert_same_scene(look_at(first, 77 + now), look_at(second, now));
        assert_same_scene(look_at(converted, 77 + now), &second->scene);
    }
    static const enum action refused[] = {ACTION_PAUSE, ACTION_TOGGLE_PAUSE, ACTION_NEXT,
                                          ACTION_PREVIOUS, ACTION_INTRO};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(player_act(first->player, refused[i], 0, at(first, 1), &error));
        assert_non_null(strstr(error->message, "sync"));
    }
}

static void sign_in_step_fades_to_a_stepped_clock(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play("sync = true;" NO_INTRO ABC);
    g_autoptr(playing_t) before = play_bundle(show->bundle, NULL, NOON);
    g_autoptr(playing_t) after = play_bundle(show->bundle, NULL, NOON + 3);
    show->unix_start_ns = after->unix_start_ns;
    advance(show, 10);
    look_at(show, 10);
    look_at(before, 10);
    assert_near(risen_of(show, 0), risen_of(before, 0), 1e-9);
    assert_near(opacity_of(look_at(show, 10.4), &show->bundle->messages[0]), 0.5, 1e-6);
    assert_same_scene(look_at(show, 11), look_at(after, 11));
}

static void assert_scene_is_sane(const struct scene *scene)
{
    for (unsigned i = 0; i < scene->strips->len; i++) {
        const struct scene_strip *strip = &g_array_index(scene->strips, struct scene_strip, i);
        assert_true(strip->sheet->aspect > 0 && strip->risen > 0 && strip->risen < 100);
        assert_true(strip->opacity > 0 && strip->opacity <= 1);
    }
    for (unsigned i = 0; i < scene->flats->len; i++) {
        const struct scene_flat *flat = &g_array_index(scene->flats, struct scene_flat, i);
        assert_true(flat->sheet->id && flat->scale > 0 && flat->opacity > 0 && flat->opacity <= 1);
    }
    assert_true(fabs(scene->logo.spin.x) <= 1 && fabs(scene->logo.spin.y) <= 1);
}

static void any_run_of_actions_and_reloads_gives_sane_scenes(void **state G_GNUC_UNUSED)
{
    static const char *const configs[] = {
        MIXED,
        "sync = true;" MIXED,
        MESSAGES(SAYS("c", "") "," SAYS("a", "style = \"card\";")),
        "messages = (" SAYS("b", "when = \"12:02-12:05, 13:00-20:00\";") ");",
    };
    g_autoptr(GPtrArray) bundles = g_ptr_array_new_with_free_func((GDestroyNotify)bundle_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(configs); i++)
        g_ptr_array_add(bundles, load_show(configs[i], NULL));
    g_autoptr(playing_t) show = play_bundle(bundles->pdata[0], NULL, NOON);
    g_autoptr(GRand) rand = g_rand_new_with_seed(3);
    double now = 0;
    for (int step = 0; step < 30000; step++) {
        now += pow(10, g_rand_double_range(rand, -2, 1.5));
        int choice = g_rand_int_range(rand, 0, 20);
        if (choice < ACTION_QUIT)
            player_act(show->player, choice, NS_PER_SECOND, at(show, now), NULL);
        else if (choice < ACTION_QUIT + (int)bundles->len)
            player_replace_bundle(show->player, bundles->pdata[choice - ACTION_QUIT],
                                  at(show, now));
        advance(show, now);
        assert_scene_is_sane(look_at(show, now));
        assert_scene_is_sane(look_at(show, now + 0.5));
    }
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unchanged_reloads_at_any_moment_stir_nothing),
        cmocka_unit_test(edited_message_fades_in_place_while_the_rest_keep_still),
        cmocka_unit_test(edited_speed_takes_hold_with_no_jump_and_no_ghost),
        cmocka_unit_test(inserting_and_removing_messages_keeps_the_place),
        cmocka_unit_test(text_cut_short_lets_the_next_enter_from_the_edge),
        cmocka_unit_test(feed_that_reloads_often_starves_nothing_and_skips_the_intro),
        cmocka_unit_test(expired_message_finishes_but_never_starts),
        cmocka_unit_test(card_leaves_when_its_hours_end),
        cmocka_unit_test(resized_text_keeps_its_line_at_the_bottom_edge),
        cmocka_unit_test(nothing_expired_is_left_on_the_page_after_a_sleep),
        cmocka_unit_test(fallback_and_then_the_logo_fill_in_when_nothing_is_due),
        cmocka_unit_test(wrong_clock_plays_only_the_unscheduled_and_its_step_jolts_nothing),
        cmocka_unit_test(signs_in_step_agree_whenever_they_started),
        cmocka_unit_test(sign_in_step_fades_to_a_stepped_clock),
        cmocka_unit_test(any_run_of_actions_and_reloads_gives_sane_scenes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
