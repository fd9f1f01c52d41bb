#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "config/hours.h"

static struct hours *make(const char *when, const char *from, const char *until, const char *except)
{
    const char *const parts[] = {when, from, until, except};
    struct hours *hours = hours_create();
    for (enum hours_part part = HOURS_WHEN; part <= HOURS_EXCEPT; part++) {
        g_autoptr(GError) error = NULL;
        if (parts[part] && !hours_add(hours, part, parts[part], &error))
            fail_msg("%s: %s", parts[part], error->message);
    }
    return hours;
}

/* By GLib's own reading of ISO 8601, so that it does not lean on the code under test. */
static int64_t instant(const char *text)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, utc);
    assert_non_null(time);
    return g_date_time_to_unix(time);
}

static bool open_at(const struct hours *hours, const char *day_and_minute)
{
    g_autofree char *text = g_strconcat(day_and_minute, ":00", NULL);
    return hours_contain_local(hours, instant(text));
}

static void hours_are_read_as_people_write_them(void **state G_GNUC_UNUSED)
{
    static const struct {
        enum hours_part part;
        const char *written, *meaning;
    } cases[] = {
        {HOURS_WHEN, "Mon-Fri 9:00-17:30", "Mon-Fri 09:00-17:30"},
        {HOURS_WHEN, "monday to FRIDAY: 9am – 5:30 p.m.", "Mon-Fri 09:00-17:30"},
        {HOURS_WHEN, "weekdays from 9.00 until 17h30", "Mon-Fri 09:00-17:30"},
        {HOURS_WHEN, "0900-1730\u00a0Mo-Fr", "Mon-Fri 09:00-17:30"},
        {HOURS_WHEN, "sat, sun", "Sat-Sun"},
        {HOURS_WHEN, "Weekends all day", "Sat-Sun"},
        {HOURS_WHEN, "Tues. & Thursdays", "Tue,Thu"},
        {HOURS_WHEN, "Fri-Mon", "Mon,Fri-Sun"},
        {HOURS_WHEN, "22:00-02:00", "Mon-Sun 22:00-02:00"},
        {HOURS_WHEN, "22-2", "Mon-Sun 22:00-02:00"},
        {HOURS_WHEN, "10-2am", "Mon-Sun 22:00-02:00"},
        {HOURS_WHEN, "every day 9-5pm", "Mon-Sun 09:00-17:00"},
        {HOURS_WHEN, "1-5pm", "Mon-Sun 13:00-17:00"},
        {HOURS_WHEN, "12-2pm", "Mon-Sun 12:00-14:00"},
        {HOURS_WHEN, "9-12am", "Mon-Sun 21:00-24:00"},
        {HOURS_WHEN, "9h30-midnight", "Mon-Sun 09:30-24:00"},
        {HOURS_WHEN, "08:00-midnight", "Mon-Sun 08:00-24:00"},
        {HOURS_WHEN, "8pm-midnight", "Mon-Sun 20:00-24:00"},
        {HOURS_WHEN, "7-noon", "Mon-Sun 07:00-12:00"},
        {HOURS_WHEN, "noon-midnight", "Mon-Sun 12:00-24:00"},
        {HOURS_WHEN, "12am-12pm", "Mon-Sun 00:00-12:00"},
        {HOURS_WHEN, "09:00-05:00", "Mon-Sun 09:00-05:00"},
        {HOURS_WHEN, "Mon, Wed 9-12, 14-18", "Mon,Wed 09:00-12:00, Mon,Wed 14:00-18:00"},
        {HOURS_WHEN, "Mon 9-17, Sat 10-13", "Mon 09:00-17:00, Sat 10:00-13:00"},
        {HOURS_WHEN, "9-17 Mon, 10-13 Sat", "Mon 09:00-17:00, Sat 10:00-13:00"},
        {HOURS_WHEN, "Sun; Mon 9-17", "Sun, Mon 09:00-17:00"},
        {HOURS_FROM, "2027-3-1", "from 2027-03-01"},
        {HOURS_FROM, "2027/03/01", "from 2027-03-01"},
        {HOURS_FROM, "1st March 2027", "from 2027-03-01"},
        {HOURS_FROM, "Mar 1, 2027 2pm", "from 2027-03-01 14:00"},
        {HOURS_UNTIL, "2027-03-01T23:59:59", "until 2027-03-01 24:00"},
        {HOURS_EXCEPT, "25 Dec, 2027-03-29", "except Dec 25, 2027-03-29"},
        {HOURS_EXCEPT, "2027-08-02-2027-08-15", "except 2027-08-02 to 2027-08-15"},
        {HOURS_EXCEPT, "Dec 24 - Jan 2 and Feb 29", "except Dec 24 to Jan 2, Feb 29"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *parts[4] = {0};
        parts[cases[i].part] = cases[i].written;
        g_autoptr(hours_t) hours = make(parts[0], parts[1], parts[2], parts[3]);
        g_autofree char *meaning = hours_describe(hours);
        assert_string_equal(meaning, cases[i].meaning);
    }
}

static void unclear_hours_are_refused_with_the_cause(void **state G_GNUC_UNUSED)
{
    static const struct {
        enum hours_part part;
        const char *written, *cause;
    } cases[] = {
        {HOURS_WHEN, "9-5", "write 17:00"},
        {HOURS_WHEN, "9:00-5:30", "write 17:30"},
        {HOURS_WHEN, "9am-5", "ambiguous"},
        {HOURS_WHEN, "8-midnight", "08:00 for the morning, or 20:00"},
        {HOURS_WHEN, "9:30-midnight", "ambiguous"},
        {HOURS_WHEN, "7pm-11", "ambiguous"},
        {HOURS_WHEN, "9-17, Sat 10-12", "put the days first"},
        {HOURS_WHEN, "9:00-9:00", "00:00-24:00"},
        {HOURS_WHEN, "Mon 9:00", "stops short"},
        {HOURS_WHEN, "", "stops short"},
        {HOURS_WHEN, "Mon 9:00-25:00", "\"25:00\" is not understood"},
        {HOURS_WHEN, "Mon 9:60-11:00", "\"9:60-11:00\" is not understood"},
        {HOURS_WHEN, "Mon-Fry", "\"mon-fry\" is not understood"},
        {HOURS_WHEN, "Mon 9-17 except Tue", "\"except tue\" is not understood"},
        {HOURS_FROM, "01/03/2027", "ambiguous"},
        {HOURS_FROM, "1.3.27", "ambiguous"},
        {HOURS_FROM, "March 1", "year is missing"},
        {HOURS_UNTIL, "2027-02-29", "month 2 has no day 29"},
        {HOURS_UNTIL, "2027-13-01", "month 13"},
        {HOURS_EXCEPT, "2027-03-02 to 2027-03-01", "ends before it starts"},
        {HOURS_EXCEPT, "Dec 24 - Jan 2 2028", "only one end"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(hours_t) hours = hours_create();
        g_autoptr(GError) error = NULL;
        if (hours_add(hours, cases[i].part, cases[i].written, &error))
            fail_msg("%s was accepted", cases[i].written);
        else if (!strstr(error->message, cases[i].cause))
            fail_msg("%s: %s", cases[i].written, error->message);
    }
}

/* 2027-03-05 is a Friday. */
static void window_holds_its_start_but_not_its_end(void **state G_GNUC_UNUSED)
{
    g_autoptr(hours_t) hours = make("Mon-Fri 9:00-17:30", NULL, NULL, NULL);
    assert_false(open_at(hours, "2027-03-05 08:59"));
    assert_true(open_at(hours, "2027-03-05 09:00"));
    assert_true(open_at(hours, "2027-03-05 17:29"));
    assert_false(open_at(hours, "2027-03-05 17:30"));
    assert_false(open_at(hours, "2027-03-06 12:00"));
}

static void night_belongs_to_the_day_on_which_it_starts(void **state G_GNUC_UNUSED)
{
    g_autoptr(hours_t) friday = make("Fri 22:00-02:00", NULL, NULL, NULL);
    assert_false(open_at(friday, "2027-03-05 01:00"));
    assert_true(open_at(friday, "2027-03-06 01:59"));
    assert_false(open_at(friday, "2027-03-06 23:00"));

    g_autoptr(hours_t) dated = make("22:00-02:00", "2027-03-01", "2027-03-05", "2027-03-03");
    assert_false(open_at(dated, "2027-03-01 01:00"));
    assert_true(open_at(dated, "2027-03-03 01:00"));
    assert_false(open_at(dated, "2027-03-04 01:00"));
    assert_true(open_at(dated, "2027-03-06 01:00"));
    assert_false(open_at(dated, "2027-03-06 22:00"));
}

static void until_includes_its_day_unless_it_has_a_time(void **state G_GNUC_UNUSED)
{
    g_autoptr(hours_t) days = make(NULL, "2027-03-01", "2027-03-05", NULL);
    assert_false(open_at(days, "2027-02-28 23:59"));
    assert_true(open_at(days, "2027-03-01 00:00"));
    assert_true(open_at(days, "2027-03-05 23:59"));
    assert_false(open_at(days, "2027-03-06 00:00"));

    g_autoptr(hours_t) minutes = make(NULL, "2027-03-01 12:00", "2027-03-05 12:00", NULL);
    assert_false(open_at(minutes, "2027-03-01 11:59"));
    assert_true(open_at(minutes, "2027-03-05 11:59"));
    assert_false(open_at(minutes, "2027-03-05 12:00"));
}

static void yearly_holidays_span_the_new_year(void **state G_GNUC_UNUSED)
{
    g_autoptr(hours_t) hours = make(NULL, NULL, NULL, "Dec 24 - Jan 2");
    assert_true(open_at(hours, "2030-12-23 23:59"));
    assert_false(open_at(hours, "2030-12-24 00:00"));
    assert_false(open_at(hours, "2031-01-02 23:59"));
    assert_true(open_at(hours, "2031-01-03 00:00"));
}

static void assert_changes(const char *when, const char *from, const char *change)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier("Europe/Paris");
    g_autoptr(hours_t) hours = make(when, NULL, NULL, NULL);
    assert_int_equal(hours_next_change(hours, zone, instant(from)), instant(change));
}

static void hours_follow_the_wall_clock_across_daylight_saving(void **state G_GNUC_UNUSED)
{
    assert_changes("9-17", "2027-03-27T18:00:00+01", "2027-03-28T09:00:00+02");
    assert_changes("9-17", "2027-10-30T18:00:00+02", "2027-10-31T09:00:00+01");
    assert_changes("9-17", "2050-07-01T00:00:00+02", "2050-07-01T09:00:00+02");
    /* 2:30 never comes, so the window opens as the clocks jump. */
    assert_changes("02:30-04:00", "2027-03-28T00:00:00+01", "2027-03-28T03:00:00+02");
    assert_changes("22:00-03:00", "2027-10-31T00:00:00+02", "2027-10-31T03:00:00+01");
}

static void next_change_agrees_with_a_search_minute_by_minute(void **state G_GNUC_UNUSED)
{
    static const char *const zones[] = {"Europe/Paris", "Australia/Lord_Howe", "America/Havana"};
    static const char *const starts[] = {"2027-03-13", "2027-03-27", "2027-04-02",
                                         "2027-10-01", "2027-10-30", "2027-11-06"};
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int round = 0; round < 90; round++) {
        g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(zones[round / 6 % 3]);
        int opens = g_rand_int_range(rand, 0, 16) * 15;
        int closes = (opens + g_rand_int_range(rand, 1, 96) * 15) % 1440;
        g_autofree char *when = g_strdup_printf("Sat-Mon %02d:%02d-%02d:%02d", opens / 60,
                                                opens % 60, closes / 60, closes % 60);
        g_autoptr(hours_t) hours = make(when, NULL, NULL, NULL);
        g_autofree char *start = g_strconcat(starts[round % 6], "T00:00:00", NULL);
        int64_t now = instant(start);
        for (int changes = 0; changes < 4; changes++) {
            int64_t predicted = hours_next_change(hours, zone, now);
            bool open = hours_contain(hours, zone, now);
            while (hours_contain(hours, zone, now) == open)
                now += 60;
            if (predicted != now)
                fail_msg("round %d: %s from %s", round, when, start);
        }
    }
}

static void hours_that_never_change_say_so(void **state G_GNUC_UNUSED)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_autoptr(hours_t) always = make("daily 00:00-24:00", NULL, NULL, NULL);
    assert_int_equal(hours_next_change(always, zone, instant("2027-03-01T12:00:00")), INT64_MAX);
    assert_int_equal(hours_next_change(NULL, zone, 0), INT64_MAX);
}

static void local_times_are_read_in_the_zone(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"2027-03-01 12:00", "2027-03-01T12:00:00+01"},
        {"2027-07-01 12:00:30", "2027-07-01T12:00:30+02"},
        {"2027-07-01", "2027-07-01T00:00:00+02"},
        {"2027-03-28 02:30", "2027-03-28T03:00:00+02"},
        {"2027-10-31 02:30", "2027-10-31T02:30:00+02"},
    };
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier("Europe/Paris");
    int64_t seconds = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(hours_parse_time(cases[i][0], zone, &seconds, NULL));
        assert_int_equal(seconds, instant(cases[i][1]));
    }
    g_autofree char *text = hours_format_time(zone, seconds + 59);
    assert_string_equal(text, "2027-10-31 02:30");
    assert_false(hours_parse_time("9999-01-01 00:00", zone, &seconds, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hours_are_read_as_people_write_them),
        cmocka_unit_test(unclear_hours_are_refused_with_the_cause),
        cmocka_unit_test(window_holds_its_start_but_not_its_end),
        cmocka_unit_test(night_belongs_to_the_day_on_which_it_starts),
        cmocka_unit_test(until_includes_its_day_unless_it_has_a_time),
        cmocka_unit_test(yearly_holidays_span_the_new_year),
        cmocka_unit_test(hours_follow_the_wall_clock_across_daylight_saving),
        cmocka_unit_test(next_change_agrees_with_a_search_minute_by_minute),
        cmocka_unit_test(hours_that_never_change_say_so),
        cmocka_unit_test(local_times_are_read_in_the_zone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
