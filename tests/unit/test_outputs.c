/* The list of outputs on a screen in memory, with its real threads. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>
#include <string.h>

#include "daemon/outputs.h"
#include "load/loader.h"

#define PATIENCE_NS (60 * NS_PER_SECOND)
#define PANEL ((struct size){160, 90})

struct sign {
    struct bundle *bundle;
    struct player *player;
    struct outputs *outputs;
    int turns, changes, shots, refusals;
    int64_t last_when_ns;
    char *playlist;
    struct screenshot shot;
};

static struct bundle *load(const char *display)
{
    g_autofree char *text =
        g_strdup_printf("display = { %s }; messages = ({ name = \"a\"; text = \"A\"; });", display);
    g_autofree char *path = NULL;
    assert_true(g_close(g_file_open_tmp(NULL, &path, NULL), NULL));
    assert_true(g_file_set_contents(path, text, -1, NULL));
    struct bundle *bundle = loader_load(&(struct load_request){.config_path = path}, NULL);
    g_unlink(path);
    assert_non_null(bundle);
    return bundle;
}

static const struct player *player_for(void *data, const char *const *playlist, int64_t when_ns)
{
    struct sign *sign = data;
    assert_true(when_ns > sign->last_when_ns - NS_PER_SECOND / 50);
    sign->last_when_ns = when_ns;
    sign->turns++;
    g_free(sign->playlist);
    sign->playlist = g_strdup(playlist ? playlist[0] : NULL);
    return sign->player;
}

static void on_changed(void *data)
{
    ((struct sign *)data)->changes++;
}

static void on_shot(void *data, const struct screenshot *shot, const GError *error)
{
    struct sign *sign = data;
    assert_true(!shot != !error);
    sign->refusals += error != NULL;
    sign->shots += shot != NULL;
    if (!shot)
        return;
    g_bytes_unref(sign->shot.pixels);
    sign->shot = *shot;
    g_bytes_ref(shot->pixels);
}

static void iterate(int64_t start_ns)
{
    assert_true(clock_now_ns() - start_ns < PATIENCE_NS);
    if (!g_main_context_iteration(NULL, FALSE))
        g_usleep(500);
}

#define RUN_UNTIL(condition)                                                                       \
    for (int64_t start_ns = clock_now_ns(); !(condition);)                                         \
    iterate(start_ns)

static void await_state(const struct sign *sign, enum output_state state)
{
    RUN_UNTIL(outputs_health(sign->outputs).state == state);
}

static void apply(struct sign *sign, const char *display)
{
    g_autoptr(bundle_t) bundle = load(display);
    outputs_apply(sign->outputs, bundle);
}

static int start(void **state)
{
    struct sign *sign = *state = g_new0(struct sign, 1);
    sign->bundle = load("");
    sign->player = player_create(sign->bundle, NULL, clock_now());
    sign->outputs = outputs_create(sign->bundle, &(struct mode_request){PANEL, 50000},
                                   &(struct outputs_listener){player_for, on_changed, sign});
    return 0;
}

static int stop(void **state)
{
    struct sign *sign = *state;
    outputs_destroy(sign->outputs);
    player_destroy(sign->player);
    bundle_unref(sign->bundle);
    g_bytes_unref(sign->shot.pixels);
    g_free(sign->playlist);
    g_free(sign);
    return 0;
}

static void it_waits_until_a_frame_has_shown_and_never_outruns_the_mode(void **state)
{
    struct sign *sign = *state;
    int64_t begun_ns = clock_now_ns();
    assert_int_equal(sign->turns + sign->changes, 0);
    assert_int_equal(outputs_health(sign->outputs).state, OUTPUT_WAITING);
    assert_non_null(outputs_health(sign->outputs).reason);
    assert_null(outputs_view(sign->outputs, NULL));

    await_state(sign, OUTPUT_PLAYING);
    RUN_UNTIL(outputs_health(sign->outputs).frames >= 10);
    assert_true(clock_now_ns() - begun_ns >= 9 * NS_PER_SECOND / 50);
    struct output_status status = outputs_status(sign->outputs, 0);
    assert_int_equal(status.mode.width, PANEL.width);
    assert_float_equal(status.frame_hz, 50, 0);
    assert_null(status.reason);
    assert_true(sign->changes > 0);
    assert_true(outputs_are_alive(sign->outputs));
}

static void asleep_it_takes_no_turns_and_sets_no_timer(void **state)
{
    struct sign *sign = *state;
    await_state(sign, OUTPUT_PLAYING);
    outputs_set_awake(sign->outputs, false);
    assert_int_equal(outputs_health(sign->outputs).state, OUTPUT_ASLEEP);
    int turns = sign->turns;
    int64_t until_ns = clock_now_ns() + NS_PER_SECOND / 5;
    RUN_UNTIL(clock_now_ns() > until_ns);
    assert_int_equal(sign->turns, turns);

    int priority = 0;
    int timeout = 0;
    while (timeout == 0) {
        g_main_context_iteration(NULL, FALSE);
        assert_true(g_main_context_acquire(NULL));
        g_main_context_prepare(NULL, &priority);
        g_main_context_query(g_main_context_default(), priority, &timeout, NULL, 0);
        g_main_context_release(NULL);
    }
    assert_int_equal(timeout, -1);

    outputs_screenshot(sign->outputs, NULL, on_shot, sign);
    RUN_UNTIL(sign->refusals == 1);
    outputs_set_awake(sign->outputs, true);
    await_state(sign, OUTPUT_PLAYING);
}

static void new_settings_reach_the_view_and_the_playlist_without_a_break(void **state)
{
    struct sign *sign = *state;
    await_state(sign, OUTPUT_PLAYING);
    apply(sign, "rotate = 90; messages = [\"a\"]; mode = \"640x480\";");
    while (outputs_view(sign->outputs, NULL)->rotation != 90) {
        g_main_context_iteration(NULL, TRUE);
        assert_int_equal(outputs_status(sign->outputs, 0).state, OUTPUT_PLAYING);
    }
    assert_int_equal(outputs_view(sign->outputs, "headless")->canvas.width, PANEL.height);
    assert_string_equal(sign->playlist, "a");

    apply(sign, "enabled = false;");
    await_state(sign, OUTPUT_WAITING);
    assert_int_equal(outputs_status(sign->outputs, 0).state, OUTPUT_OFF);
    assert_non_null(strstr(outputs_health(sign->outputs).reason, "disabled"));
    apply(sign, "");
    await_state(sign, OUTPUT_PLAYING);
}

static void every_screenshot_is_answered_once(void **state)
{
    struct sign *sign = *state;
    await_state(sign, OUTPUT_PLAYING);
    for (int i = 0; i < 3; i++)
        outputs_screenshot(sign->outputs, NULL, on_shot, sign);
    outputs_screenshot(sign->outputs, "HDMI-A-1", on_shot, sign);
    assert_int_equal(sign->shots + sign->refusals, 0);
    RUN_UNTIL(sign->shots == 3 && sign->refusals == 1);
    assert_int_equal(g_bytes_get_size(sign->shot.pixels), sign->shot.pitch * PANEL.height);

    outputs_screenshot(sign->outputs, NULL, on_shot, sign);
    g_clear_pointer(&sign->outputs, outputs_destroy);
    RUN_UNTIL(sign->refusals == 2);
    assert_int_equal(sign->shots, 3);
}

static void it_plays_after_any_flurry_of_orders(void **state)
{
    struct sign *sign = *state;
    struct bundle *bundles[] = {load("rotate = 270;"), load("enabled = false;"), load("")};
    g_autoptr(GRand) dice = g_rand_new_with_seed(7);
    int asked = 0;
    for (int i = 0; i < 300; i++) {
        int roll = g_rand_int_range(dice, 0, 8);
        if (roll < (int)G_N_ELEMENTS(bundles)) {
            outputs_apply(sign->outputs, bundles[roll]);
        } else if (roll < 7) {
            outputs_set_awake(sign->outputs, roll > 3);
        } else {
            outputs_screenshot(sign->outputs, NULL, on_shot, sign);
            asked++;
        }
        int64_t until_ns = clock_now_ns() + g_rand_int_range(dice, 0, 8) * NS_PER_MS;
        RUN_UNTIL(clock_now_ns() > until_ns);
        struct outputs_health health = outputs_health(sign->outputs);
        assert_true(health.state != OUTPUT_WAITING || (health.reason && health.remedy));
    }
    outputs_apply(sign->outputs, sign->bundle);
    outputs_set_awake(sign->outputs, true);
    uint64_t frames = outputs_health(sign->outputs).frames;
    RUN_UNTIL(outputs_health(sign->outputs).frames > frames + 3);
    RUN_UNTIL(sign->shots + sign->refusals == asked);
    for (size_t i = 0; i < G_N_ELEMENTS(bundles); i++)
        bundle_unref(bundles[i]);
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    g_setenv("CRAWLD_ADAPT", "no", TRUE);
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)
    const struct CMUnitTest tests[] = {
        TEST(it_waits_until_a_frame_has_shown_and_never_outruns_the_mode),
        TEST(asleep_it_takes_no_turns_and_sets_no_timer),
        TEST(new_settings_reach_the_view_and_the_playlist_without_a_break),
        TEST(every_screenshot_is_answered_once),
        TEST(it_plays_after_any_flurry_of_orders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
