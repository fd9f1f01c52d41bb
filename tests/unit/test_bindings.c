#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "input/bindings.h"
#include "input/grab.h"

static struct settings *settings_with(const char *input)
{
    g_autofree char *text =
        g_strdup_printf("input = { %s }; messages = ({ text = \"a\"; });", input);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    struct settings *settings = settings_parse(text, "/crawld.conf", problems);
    assert_non_null(settings);
    return settings;
}

static enum action action_of(const struct settings *settings, unsigned key, bool in_intro)
{
    return bindings_action(&settings->input, &(struct press){.key = key}, NULL, in_intro);
}

static void by_default_any_key_skips_the_intro_and_none_quits(G_GNUC_UNUSED void **state)
{
    g_autoptr(settings_t) settings = settings_with("");
    for (unsigned key = 1; key <= KEY_MAX; key++) {
        assert_int_equal(action_of(settings, key, true), ACTION_SKIP_INTRO);
        assert_int_not_equal(action_of(settings, key, false), ACTION_QUIT);
    }
    assert_int_equal(action_of(settings, KEY_SPACE, false), ACTION_TOGGLE_PAUSE);
    assert_int_equal(action_of(settings, KEY_RIGHT, false), ACTION_NEXT);
    assert_int_equal(action_of(settings, KEY_LEFT, false), ACTION_PREVIOUS);
    assert_int_equal(action_of(settings, KEY_Q, false), ACTION_NONE);
}

static void bindings_replace_the_defaults_by_evdev_name(G_GNUC_UNUSED void **state)
{
    g_autoptr(settings_t) settings =
        settings_with("next = [\"BTN_0\", \"channelup\"]; intro = [\"click\"];");
    assert_int_equal(action_of(settings, BTN_0, false), ACTION_NEXT);
    assert_int_equal(action_of(settings, KEY_CHANNELUP, false), ACTION_NEXT);
    assert_int_equal(action_of(settings, BTN_LEFT, false), ACTION_INTRO);
    assert_int_equal(action_of(settings, KEY_RIGHT, false), ACTION_NONE);
}

static void disabled_input_does_not_even_skip_the_intro(G_GNUC_UNUSED void **state)
{
    g_autoptr(settings_t) settings = settings_with("enabled = false;");
    assert_int_equal(action_of(settings, KEY_SPACE, true), ACTION_NONE);
    assert_int_equal(action_of(settings, KEY_SPACE, false), ACTION_NONE);
}

static void swipes_are_named_as_the_viewer_sees_them(G_GNUC_UNUSED void **state)
{
    /* Turned clockwise, the picture's top lies along the panel's right edge. */
    static const char *const rightward[] = {"swipe-right", "swipe-up", "swipe-left", "swipe-down"};
    for (int turn = 0; turn < 4; turn++) {
        for (int percent = 0; percent <= 25; percent += 5) {
            struct view view = view_make((struct size){1920, 1080}, 90 * turn, PIXEL_XRGB8888,
                                         percent / 100.0, NULL);
            struct press across = {.from = {0.4, 0.5}, .to = {0.6, 0.55}};
            struct press downward = {.from = {0.5, 0.4}, .to = {0.52, 0.6}};
            struct press shaky_tap = {.from = {0.5, 0.5}, .to = {0.52, 0.51}};
            struct press in_margin = {.from = {0.01, 0.01}, .to = {0.2, 0.01}};
            assert_string_equal(gesture_name(&across, &view), rightward[turn]);
            assert_string_equal(gesture_name(&downward, &view), rightward[(turn + 3) % 4]);
            assert_string_equal(gesture_name(&shaky_tap, &view), "tap");
            assert_string_equal(gesture_name(&in_margin, &view), rightward[turn]);
        }
    }
}

static void short_drag_is_neither_tap_nor_swipe(G_GNUC_UNUSED void **state)
{
    struct view view = view_make((struct size){1000, 1000}, 0, PIXEL_XRGB8888, 0, NULL);
    assert_null(gesture_name(&(struct press){.from = {0.5, 0.5}, .to = {0.57, 0.5}}, &view));
}

static bool is_left_to_logind(int bus, unsigned key, unsigned other_keys)
{
    struct libevdev *device = libevdev_new();
    libevdev_set_id_bustype(device, bus);
    libevdev_enable_event_code(device, EV_KEY, key, NULL);
    for (unsigned i = 0; i < other_keys; i++)
        libevdev_enable_event_code(device, EV_KEY, KEY_1 + i, NULL);
    bool left = is_case_button(device);
    libevdev_free(device);
    return left;
}

static void only_a_built_in_power_button_is_left_ungrabbed(G_GNUC_UNUSED void **state)
{
    assert_true(is_left_to_logind(BUS_HOST, KEY_POWER, 0));
    assert_true(is_left_to_logind(0, KEY_POWER, 2));
    assert_false(is_left_to_logind(BUS_HOST, KEY_POWER, 40));
    assert_false(is_left_to_logind(BUS_HOST, KEY_ENTER, 0));
    assert_false(is_left_to_logind(BUS_USB, KEY_POWER, 0));
    assert_false(is_left_to_logind(BUS_BLUETOOTH, KEY_POWER, 0));
    assert_false(is_left_to_logind(BUS_CEC, KEY_POWER, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_default_any_key_skips_the_intro_and_none_quits),
        cmocka_unit_test(bindings_replace_the_defaults_by_evdev_name),
        cmocka_unit_test(disabled_input_does_not_even_skip_the_intro),
        cmocka_unit_test(swipes_are_named_as_the_viewer_sees_them),
        cmocka_unit_test(short_drag_is_neither_tap_nor_swipe),
        cmocka_unit_test(only_a_built_in_power_button_is_left_ungrabbed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
