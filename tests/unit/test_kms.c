/* Modesets on cards that are wired, and left behind, as real ones are. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>

#include "display/kms_card.h"
#include "fake_card.h"

struct rig {
    struct kms_card *card;
    struct screen *screens[FAKE_HEADS];
    GError *error;
};

static int start(void **state)
{
    struct rig *rig = *state = g_new0(struct rig, 1);
    rig->card = kms_card_create(fake_card_open());
    rig->card->commits = &kms_atomic;
    for (int i = 0; i < FAKE_HEADS; i++)
        rig->screens[i] = kms_screen_create(rig->card, FAKE_CONNECTOR + i, "HDMI", "card");
    return 0;
}

static int stop(void **state)
{
    struct rig *rig = *state;
    for (int i = 0; i < FAKE_HEADS; i++)
        screen_unref(rig->screens[i]);
    kms_card_unref(rig->card);
    g_clear_error(&rig->error);
    g_free(rig);
    return 0;
}

static bool light(struct rig *rig, int head)
{
    struct screen *screen = rig->screens[head];
    g_clear_error(&rig->error);
    return screen->ops->light(screen, &(struct mode){.size = {16, 16}}, &rig->error);
}

static uint64_t crtc_of(uint32_t object)
{
    return *fake_property(object, "CRTC_ID");
}

static void screen_with_a_choice_leaves_another_its_only_crtc(void **state)
{
    fake_card.possible_crtcs[1] = 1;
    assert_true(light(*state, 0));
    assert_true(light(*state, 1));
    assert_int_equal(crtc_of(FAKE_CONNECTOR), FAKE_CRTC + 1);
    assert_int_equal(crtc_of(FAKE_CONNECTOR + 1), FAKE_CRTC);
}

static void screens_that_the_console_cloned_get_a_crtc_each(void **state)
{
    for (int i = 0; i < FAKE_HEADS; i++)
        *fake_property(FAKE_CONNECTOR + i, "CRTC_ID") = FAKE_CRTC + 1;
    assert_true(light(*state, 0));
    assert_int_equal(crtc_of(FAKE_CONNECTOR), FAKE_CRTC + 1);
    assert_int_equal(crtc_of(FAKE_CONNECTOR + 1), 0);
    assert_true(light(*state, 1));
    assert_int_equal(crtc_of(FAKE_CONNECTOR + 1), FAKE_CRTC);
}

static void screen_beyond_the_crtcs_waits_until_one_is_free(void **state)
{
    struct rig *rig = *state;
    fake_card.possible_crtcs[0] = fake_card.possible_crtcs[1] = 1;
    assert_true(light(rig, 0));
    assert_false(light(rig, 1));
    assert_int_equal(rig->error->code, SCREEN_ERROR_CROWDED);
    assert_true(rig->screens[0]->ops->darken(rig->screens[0], NULL));
    assert_true(light(rig, 1));
}

static void overlay_of_an_earlier_master_is_taken_down(void **state)
{
    struct rig *rig = *state;
    for (int i = 0; i < FAKE_HEADS; i++)
        *fake_property(FAKE_OVERLAY + i, "CRTC_ID") = FAKE_CRTC + i;
    for (int i = 0; i < FAKE_HEADS; i++) {
        rig->card->commits = i ? &kms_legacy : &kms_atomic;
        assert_int_equal(crtc_of(FAKE_OVERLAY + i), FAKE_CRTC + i);
        assert_true(light(rig, i));
        assert_int_equal(crtc_of(FAKE_OVERLAY + i), 0);
        assert_int_equal(crtc_of(FAKE_PRIMARY + i), FAKE_CRTC + i);
    }
}

static void night_light_hdr_and_variable_refresh_of_a_desktop_are_undone(void **state)
{
    uint64_t *left[] = {
        fake_property(FAKE_CRTC, "GAMMA_LUT"),
        fake_property(FAKE_CRTC, "DEGAMMA_LUT"),
        fake_property(FAKE_CRTC, "CTM"),
        fake_property(FAKE_CRTC, "VRR_ENABLED"),
        fake_property(FAKE_CONNECTOR, "HDR_OUTPUT_METADATA"),
        fake_property(FAKE_CONNECTOR, "Colorspace"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(left); i++)
        *left[i] = 1;
    assert_true(light(*state, 0));
    for (size_t i = 0; i < G_N_ELEMENTS(left); i++)
        assert_int_equal(*left[i], 0);
}

static void lack_of_bandwidth_is_not_blamed_on_memory(void **state)
{
    struct rig *rig = *state;
    fake_card.refusal = ENOSPC;
    assert_false(light(rig, 0));
    assert_int_equal(rig->error->code, SCREEN_ERROR_REFUSED);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)
    const struct CMUnitTest tests[] = {
        TEST(screen_with_a_choice_leaves_another_its_only_crtc),
        TEST(screens_that_the_console_cloned_get_a_crtc_each),
        TEST(screen_beyond_the_crtcs_waits_until_one_is_free),
        TEST(overlay_of_an_earlier_master_is_taken_down),
        TEST(night_light_hdr_and_variable_refresh_of_a_desktop_are_undone),
        TEST(lack_of_bandwidth_is_not_blamed_on_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
