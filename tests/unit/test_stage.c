/* A really loaded show on a live stage, whose bands come from the worker. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "load/loader.h"
#include "page/notice.h"
#include "page/paintable.h"
#include "playing.h"
#include "stage/band_cache.h"
#include "stage/rehearsal.h"

#define SHOW(settings, first)                                                                      \
    "intro = { duration = 2; dock = \"top-left\"; }; " settings " messages = ("                    \
    "{ text = \"" first " rises from the bottom edge of the screen\"; speed = 200; },"             \
    "{ text = \"A card\"; style = \"card\"; duration = 2; },"                                      \
    "{ banner = \"FAR\"; text = \"<span color='red'>Red</span> words\"; markup = true; });"

static void assert_equals_fresh_frame(struct rehearsal *live, const struct playing *show,
                                      const struct view *view, int64_t when_ns)
{
    g_autoptr(rehearsal_t) fresh = rehearsal_create(show->player, view, STAGE_PATIENT);
    const struct surface *want = rehearsal_frame(fresh, when_ns);
    const struct surface *got = rehearsal_frame(live, when_ns);
    for (int y = 0; y < want->height; y++)
        if (memcmp(want->pixels + y * want->pitch, got->pixels + y * got->pitch, want->pitch) != 0)
            fail_msg("turned %d, at %.3f s", view->rotation, (when_ns - START_NS) / 1e9);
}

static void disturb(struct playing *show, GRand *random, double now, struct sheet *notice)
{
    static const char *const edits[] = {
        SHOW("", "This"),
        SHOW("", "A longer edit"),
        SHOW("crawl = { horizon = 0.2; width = 0.7; color = \"white\"; };", "This"),
        SHOW("sky = { color = \"#102040\"; stars = 30; };", "This"),
    };
    static const enum action actions[] = {ACTION_NEXT, ACTION_PREVIOUS, ACTION_INTRO};
    int chance = g_rand_int_range(random, 0, 100);
    if (chance < 4)
        reload(show, edits[chance], now);
    else if (chance < 7)
        act(show, actions[chance - 4], now);
    else if (chance < 30)
        player_set_alert(show->player, chance == 7 ? notice : NULL);
}

static void every_frame_equals_a_fresh_one_across_reloads_jumps_and_drops(void **state)
{
    (void)state;
    g_autoptr(sheet_t) notice = notice_create("Please leave");
    for (int turn = 0; turn < 4; turn++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(turn);
        g_autoptr(playing_t) show = play(SHOW("", "This"));
        struct view view = view_make((struct size){208, 117}, 90 * turn,
                                     turn == 2 ? PIXEL_RGB565 : PIXEL_XRGB8888, 0, NULL);
        g_autoptr(rehearsal_t) live = rehearsal_create(show->player, &view, STAGE_LIVE);
        double now = 0;
        for (int frame = 0; frame < 200; frame++) {
            now += (g_rand_boolean(random) ? 1 : g_rand_int_range(random, 2, 40)) / 60.0;
            advance(show, now);
            disturb(show, random, now, notice);
            assert_equals_fresh_frame(live, show, &view, at(show, now).ns);
        }
    }
}

static void scrubbing_back_and_far_ahead_gives_the_same_frames(void **state)
{
    (void)state;
    g_autoptr(playing_t) show = play(SHOW("", "This"));
    struct view view = view_make((struct size){160, 90}, 0, PIXEL_XRGB8888, 0, NULL);
    g_autoptr(rehearsal_t) live = rehearsal_create(show->player, &view, STAGE_LIVE);
    const double times[] = {3, 2.9, 86400 * 500.0, 1, 20, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        assert_equals_fresh_frame(live, show, &view, at(show, times[i]).ns);
}

static GMutex gate;

static void paint_at_gate(G_GNUC_UNUSED const struct sheet *sheet,
                          G_GNUC_UNUSED const struct paint_job *job)
{
    g_mutex_lock(&gate);
    g_mutex_unlock(&gate);
}

/* A show at play, whose band worker can be held up. */
struct held {
    struct playing *show;
    struct stage *stage;
    struct band_cache *other_bands;
    uint32_t pixels[90][160];
    double now;
};

static enum stage_result draw_next(struct held *held)
{
    held->now += 1 / 60.0;
    advance(held->show, held->now);
    struct surface buffer = {(uint8_t *)held->pixels, 160, 90, sizeof held->pixels[0]};
    return stage_draw(held->stage, held->show->player, at(held->show, held->now).ns, &buffer, 0,
                      NULL);
}

/* There is one worker, and it takes its jobs in order. */
static const struct band *queue_job(struct held *held, int index)
{
    static struct paintable sheet = {{.id = 1, .aspect = 1e6, .references = 1}, paint_at_gate};
    struct band_source source = band_cache_source(held->other_bands, 0);
    return source.get(source.context,
                      &(struct band_request){&sheet.sheet, {1, 1000000}, index, NOT_HALVED});
}

static void play_then_hold_worker(struct held *held, int frames)
{
    static int job;
    for (int frame = 0; frame < frames; frame++, job++)
        for (draw_next(held); !queue_job(held, job);)
            g_usleep(100);
    assert_false(stage_is_lagging(held->stage));
    g_mutex_lock(&gate);
    queue_job(held, job++);
}

static int start_held(void **state)
{
    struct held *held = *state = g_new0(struct held, 1);
    struct view view = view_make((struct size){160, 90}, 0, PIXEL_XRGB8888, 0, NULL);
    held->show = play(SHOW("", "This"));
    held->stage = stage_create(&view, STAGE_LIVE);
    held->other_bands = band_cache_create(true);
    held->now = 2;
    play_then_hold_worker(held, 45);
    return 0;
}

static int end_held(void **state)
{
    struct held *held = *state;
    g_mutex_unlock(&gate);
    band_cache_destroy(held->other_bands);
    stage_destroy(held->stage);
    playing_destroy(held->show);
    g_free(held);
    return 0;
}

static void next_costs_no_frame_while_its_bands_are_painted(void **state)
{
    struct held *held = *state;
    act(held->show, ACTION_NEXT, held->now);
    for (int frame = 0; frame < 5; frame++)
        assert_int_equal(draw_next(held), STAGE_DRAWN);
}

static void alert_costs_no_frame_going_up_or_coming_down(void **state)
{
    struct held *held = *state;
    g_autoptr(sheet_t) notice = notice_create("Please leave");
    player_set_alert(held->show->player, notice);
    for (int frame = 0; frame < 5; frame++) {
        assert_int_equal(draw_next(held), STAGE_DRAWN);
        assert_true(stage_is_lagging(held->stage));
        assert_int_equal(held->pixels[89][0], 0);
    }
    g_mutex_unlock(&gate);
    play_then_hold_worker(held, 45);
    assert_int_not_equal(held->pixels[89][0], 0);

    player_set_alert(held->show->player, NULL);
    assert_int_equal(draw_next(held), STAGE_UNCHANGED);
    assert_true(stage_is_lagging(held->stage));
    g_mutex_unlock(&gate);
    play_then_hold_worker(held, 10);
    assert_int_equal(held->pixels[89][0], 0);
}

static void bands_are_kept_until_their_time_and_no_longer(void **state)
{
    (void)state;
    g_autoptr(sheet_t) sheet = notice_create("Kept");
    struct band_request request = {sheet, {100, 100}, 0, NOT_HALVED};
    struct band_cache *cache = band_cache_create(false);
    struct band_source source = band_cache_source(cache, 10);
    const struct band *band = source.get(source.context, &request);
    band_cache_sweep(cache, 10);
    assert_ptr_equal(source.get(source.context, &request), band);
    assert_false(g_atomic_ref_count_compare(&sheet->references, 1));
    band_cache_sweep(cache, 11);
    assert_true(g_atomic_ref_count_compare(&sheet->references, 1));
    band_cache_destroy(cache);
}

static void rate_holds_when_frames_take_half_the_period(void **state)
{
    (void)state;
    assert_true(stage_holds_rate(10 * NS_PER_MS, 50000));
    assert_false(stage_holds_rate(10 * NS_PER_MS, 59940));
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_equals_a_fresh_one_across_reloads_jumps_and_drops),
        cmocka_unit_test(scrubbing_back_and_far_ahead_gives_the_same_frames),
        cmocka_unit_test_setup_teardown(next_costs_no_frame_while_its_bands_are_painted, start_held,
                                        end_held),
        cmocka_unit_test_setup_teardown(alert_costs_no_frame_going_up_or_coming_down, start_held,
                                        end_held),
        cmocka_unit_test(bands_are_kept_until_their_time_and_no_longer),
        cmocka_unit_test(rate_holds_when_frames_take_half_the_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
