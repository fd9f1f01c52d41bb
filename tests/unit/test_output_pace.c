#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/clock.h"
#include "daemon/output_pace.h"

#define DAY_NS (86400 * NS_PER_SECOND)

enum blank {
    BLANK_TRUE,
    BLANK_NONE,
    BLANK_FALSE, /* the driver claims one, but completes flips at once */
};

/* A board and its screen, on simulated time. */
struct board {
    struct pace pace;
    enum blank blank;
    int64_t period_ns, draw_ns, send_ns;
    int64_t now_ns, cpu_ns, shown_ns;
};

struct tally {
    int frames, dropped;
    int64_t shortest_ns, longest_ns; /* between frames */
    int64_t worst_miss_ns;           /* between the time drawn for and the time shown */
};

static struct board board_make(int millihertz, enum blank blank, int64_t draw_ns)
{
    struct board board = {.blank = blank, .draw_ns = draw_ns, .now_ns = 500 * DAY_NS + 1234567};
    board.period_ns = mode_period_ns(&(struct mode){.millihertz = millihertz});
    pace_init(&board.pace, board.period_ns, true);
    return board;
}

static void play_frame(struct board *board, struct tally *tally)
{
    struct pace *pace = &board->pace;
    if (pace_wants_review(pace, board->now_ns))
        pace_review(pace, board->now_ns, board->cpu_ns);
    tally->dropped += pace_begin(pace, board->now_ns);
    int64_t drawn_for_ns = pace->due_ns;
    board->cpu_ns += board->draw_ns;
    int64_t submitted_ns = MAX(board->now_ns + board->draw_ns, pace_submit_ns(pace));
    board->now_ns = board->blank == BLANK_TRUE
                        ? (submitted_ns / board->period_ns + 1) * board->period_ns
                        : submitted_ns + board->send_ns;
    tally->dropped +=
        pace_shown(pace, submitted_ns, (struct showing){board->now_ns, board->blank != BLANK_NONE});

    tally->frames++;
    tally->shortest_ns = MIN(tally->shortest_ns, board->now_ns - board->shown_ns);
    tally->longest_ns = MAX(tally->longest_ns, board->now_ns - board->shown_ns);
    tally->worst_miss_ns = MAX(tally->worst_miss_ns, ABS(board->now_ns - drawn_for_ns));
    board->shown_ns = board->now_ns;
}

static struct tally play(struct board *board, int seconds)
{
    struct tally tally = {.shortest_ns = INT64_MAX};
    for (int64_t end_ns = board->now_ns + seconds * NS_PER_SECOND; board->now_ns < end_ns;)
        play_frame(board, &tally);
    return tally;
}

static void assert_even(struct tally tally, int64_t interval_ns)
{
    assert_int_equal(tally.dropped, 0);
    assert_int_equal(tally.shortest_ns, interval_ns);
    assert_int_equal(tally.longest_ns, interval_ns);
}

static void frames_show_at_the_time_they_were_drawn_for_at_every_rate(G_GNUC_UNUSED void **state)
{
    static const int rates[] = {30000, 50000, 59940, 60000, 144000};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        for (enum blank blank = BLANK_TRUE; blank <= BLANK_NONE; blank++) {
            struct board board = board_make(rates[i], blank, 2 * NS_PER_MS);
            assert_int_equal(play(&board, 1).dropped, 0);
            struct tally tally = play(&board, 60);
            assert_even(tally, board.period_ns);
            assert_int_equal(tally.worst_miss_ns, 0);
        }
    }
}

static void flips_that_complete_at_once_are_capped_at_the_modes_rate(G_GNUC_UNUSED void **state)
{
    struct board board = board_make(60000, BLANK_FALSE, NS_PER_MS);
    play(&board, 1);
    assert_even(play(&board, 10), board.period_ns);
}

static void a_stall_is_counted_and_the_next_frame_is_on_time(G_GNUC_UNUSED void **state)
{
    for (enum blank blank = BLANK_TRUE; blank <= BLANK_NONE; blank++) {
        struct board board = board_make(50000, blank, NS_PER_MS);
        play(&board, 1);
        board.now_ns += 5 * board.period_ns + NS_PER_MS;
        struct tally tally = play(&board, 10);
        assert_int_equal(tally.dropped, 5);
        assert_int_equal(tally.worst_miss_ns, 0);
        assert_int_equal(board.pace.divisor, 1);
    }
}

static void a_rest_drops_nothing(G_GNUC_UNUSED void **state)
{
    struct board board = board_make(60000, BLANK_TRUE, NS_PER_MS);
    play(&board, 1);
    for (int turn = 0; turn < 100; turn++) {
        assert_int_equal(pace_begin(&board.pace, board.now_ns), 0);
        int64_t next_ns = pace_skip(&board.pace);
        assert_in_range(next_ns - board.now_ns, 1, board.period_ns);
        board.now_ns = next_ns + NS_PER_MS;
    }
    assert_int_equal(play(&board, 1).dropped, 0);
}

static void a_slow_board_shows_every_second_refresh_evenly(G_GNUC_UNUSED void **state)
{
    for (enum blank blank = BLANK_TRUE; blank <= BLANK_NONE; blank++) {
        struct board board = board_make(60000, blank, 20 * NS_PER_MS);
        assert_true(play(&board, 8).dropped > 0);
        assert_int_equal(board.pace.divisor, 2);
        assert_even(play(&board, 120), 2 * board.period_ns);

        board.draw_ns = 5 * NS_PER_MS;
        assert_even(play(&board, 20), 2 * board.period_ns);
        play(&board, 20);
        assert_even(play(&board, 10), board.period_ns);
    }
}

static void a_slow_panel_gets_the_rate_that_it_can_take(G_GNUC_UNUSED void **state)
{
    struct board board = board_make(60000, BLANK_NONE, NS_PER_MS);
    board.send_ns = 40 * NS_PER_MS;
    play(&board, 20);
    assert_even(play(&board, 120), 3 * board.period_ns);
}

static void drops_on_an_idle_board_do_not_lower_the_rate(G_GNUC_UNUSED void **state)
{
    struct board board = board_make(60000, BLANK_TRUE, NS_PER_MS);
    for (int second = 0; second < 30; second++) {
        play(&board, 1);
        board.now_ns += NS_PER_SECOND / 2;
    }
    assert_int_equal(board.pace.divisor, 1);
}

static void a_fixed_pace_stays_at_full_rate(G_GNUC_UNUSED void **state)
{
    struct board board = board_make(60000, BLANK_TRUE, 20 * NS_PER_MS);
    board.pace.adapts = false;
    struct tally tally = play(&board, 20);
    assert_int_equal(board.pace.divisor, 1);
    assert_in_range(tally.frames + tally.dropped, 1195, 1202);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_show_at_the_time_they_were_drawn_for_at_every_rate),
        cmocka_unit_test(flips_that_complete_at_once_are_capped_at_the_modes_rate),
        cmocka_unit_test(a_stall_is_counted_and_the_next_frame_is_on_time),
        cmocka_unit_test(a_rest_drops_nothing),
        cmocka_unit_test(a_slow_board_shows_every_second_refresh_evenly),
        cmocka_unit_test(a_slow_panel_gets_the_rate_that_it_can_take),
        cmocka_unit_test(drops_on_an_idle_board_do_not_lower_the_rate),
        cmocka_unit_test(a_fixed_pace_stays_at_full_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
