#include "config/dates.h"

#include <string.h>

#include "base/error.h"
#include "config/phrase.h"

#define EPOCH_JULIAN 719163
#define LEAP_YEAR 2000
#define TIME_EXAMPLE "2027-03-01\" or \"2027-03-01 12:00"
#define HOLIDAY_EXAMPLE "2027-03-29, Dec 24 - Dec 26"

struct date {
    int year; /* 0 if left out */
    int month, day;
};

static bool take_mark(const char **at)
{
    bool found = **at && strchr("-/.", **at) && g_ascii_isdigit((*at)[1]);
    *at += found;
    return found;
}

static bool take_day_of_month(const char **at, int *day)
{
    static const char *const endings[] = {"st", "nd", "rd", "th"};
    int digits = phrase_take_number(at, day);
    phrase_take_name(at, endings, G_N_ELEMENTS(endings), 2);
    return digits == 1 || digits == 2;
}

static bool take_month(const char **at, int *month)
{
    *month = phrase_take_name(at, month_names, 12, 3) + 1;
    return *month > 0;
}

/* 2027-03-01 */
static bool take_iso_date(const char **at, struct date *date)
{
    return phrase_take_number(at, &date->year) == 4 && date->year > 0 && take_mark(at) &&
           phrase_take_number(at, &date->month) && take_mark(at) &&
           phrase_take_number(at, &date->day);
}

/* 1 March or March 1, and perhaps a year. */
static bool take_worded_date(const char **at, struct date *date)
{
    *date = (struct date){0};
    if (take_month(at, &date->month)
            ? !take_day_of_month(at, &date->day)
            : !take_day_of_month(at, &date->day) || !take_month(at, &date->month))
        return false;
    const char *cursor = *at;
    int year = 0;
    phrase_take(&cursor, ",");
    /* A year that runs on into a month belongs to the next date of a list. */
    const char *next_date = cursor;
    if (!take_iso_date(&next_date, &(struct date){0}) && phrase_take_number(&cursor, &year) == 4) {
        date->year = year;
        *at = cursor;
    }
    return true;
}

static bool starts_with_day_and_month(const char *at)
{
    int number = 0;
    return take_day_of_month(&at, &number) && take_mark(&at);
}

static bool take_date(const char **at, struct date *date, const char *example, GError **error)
{
    if (starts_with_day_and_month(*at))
        return fail(error, "the date is ambiguous, as countries order day and month differently; "
                           "write year-month-day, like \"2027-03-01\", or name the month");
    const char *cursor = *at;
    if (!take_iso_date(&cursor, date)) {
        cursor = *at;
        if (!take_worded_date(&cursor, date))
            return phrase_fail(*at, example, error);
    }
    *at = cursor;
    if (date->day > 31 || date->month > 12 ||
        !g_date_valid_dmy(date->day, date->month, date->year ? date->year : LEAP_YEAR))
        return fail(error, "month %d has no day %d; write year-month-day, like \"2027-03-01\"",
                    date->month, date->day);
    return true;
}

static int day_of(struct date date)
{
    GDate calendar = {0};
    g_date_set_dmy(&calendar, date.day, date.month, date.year);
    return (int)g_date_get_julian(&calendar) - EPOCH_JULIAN;
}

static struct date date_of(int day)
{
    GDate calendar = {0};
    g_date_set_julian(&calendar, (guint32)MAX(day + EPOCH_JULIAN, 1));
    return (struct date){g_date_get_year(&calendar), (int)g_date_get_month(&calendar),
                         g_date_get_day(&calendar)};
}

static bool take_second_of_day(const char **at, int *second)
{
    struct time_of_day time;
    int seconds = 0;
    phrase_take(at, "t");
    if (!phrase_take_time(at, &time) ||
        (phrase_take(at, ":") && (phrase_take_number(at, &seconds) != 2 || seconds > 59)))
        return false;
    *second = time.minutes * 60 + seconds;
    return *second <= SECONDS_PER_DAY;
}

bool dates_parse_time(const char *text, struct date_time *when, GError **error)
{
    g_autofree char *folded = phrase_fold(text);
    const char *at = folded;
    struct date date = {0};
    if (!take_date(&at, &date, TIME_EXAMPLE, error))
        return false;
    if (!date.year)
        return fail(error, "the year is missing; write it like \"2027-03-01\"");
    *when = (struct date_time){.day = day_of(date), .second = -1};
    if (phrase_ends(&at) || (take_second_of_day(&at, &when->second) && phrase_ends(&at)))
        return true;
    return phrase_fail(at, TIME_EXAMPLE, error);
}

bool dates_is_time_alone(const char *text)
{
    g_autofree char *folded = phrase_fold(text);
    const char *at = folded;
    /* Bare digits could be a year, and 1.03 a date. */
    return strpbrk(at, ":m") && phrase_take_time(&at, &(struct time_of_day){0}) && phrase_ends(&at);
}

void dates_describe_time(struct date_time when, GString *out)
{
    struct date date = date_of(when.day);
    g_string_append_printf(out, "%04d-%02d-%02d", date.year, date.month, date.day);
    if (when.second >= 0)
        g_string_append_printf(out, " %02d:%02d", when.second / 3600, when.second / 60 % 60);
    if (when.second % 60 > 0)
        g_string_append_printf(out, ":%02d", when.second % 60);
}

static int place_in_year(struct date date)
{
    return date.month * 100 + date.day;
}

static bool take_holiday(const char **at, struct holiday *holiday, GError **error)
{
    struct date first = {0};
    if (!take_date(at, &first, HOLIDAY_EXAMPLE, error))
        return false;
    struct date last = first;
    if (phrase_take_dash(at) && !take_date(at, &last, HOLIDAY_EXAMPLE, error))
        return false;
    if (!first.year != !last.year)
        return fail(error, "only one end of the range has a year; give it for both or for neither");
    *holiday = first.year ? (struct holiday){false, day_of(first), day_of(last)}
                          : (struct holiday){true, place_in_year(first), place_in_year(last)};
    if (!holiday->yearly && holiday->last < holiday->first)
        return fail(error, "the range ends before it starts; put the earlier date first");
    return true;
}

bool dates_parse_holidays(const char *text, GArray *holidays, GError **error)
{
    g_autofree char *folded = phrase_fold(text);
    const char *at = folded;
    while (!phrase_ends(&at)) {
        struct holiday holiday;
        if (phrase_take_separator(&at))
            continue;
        if (!take_holiday(&at, &holiday, error))
            return false;
        g_array_append_val(holidays, holiday);
    }
    return true;
}

bool dates_is_holiday(const GArray *holidays, int day)
{
    int in_year = holidays->len ? place_in_year(date_of(day)) : 0;
    for (unsigned i = 0; i < holidays->len; i++) {
        const struct holiday *holiday = &g_array_index(holidays, struct holiday, i);
        int place = holiday->yearly ? in_year : day;
        bool started = place >= holiday->first;
        bool lasting = place <= holiday->last;
        bool spans_new_year = holiday->last < holiday->first;
        if (spans_new_year ? started || lasting : started && lasting)
            return true;
    }
    return false;
}

static void describe_holiday_end(bool yearly, int place, GString *out)
{
    if (yearly)
        g_string_append_printf(out, "%.3s %d", month_names[place / 100 - 1], place % 100);
    else
        dates_describe_time((struct date_time){place, -1}, out);
}

void dates_describe_holiday(const struct holiday *holiday, GString *out)
{
    describe_holiday_end(holiday->yearly, holiday->first, out);
    if (holiday->last != holiday->first) {
        g_string_append(out, " to ");
        describe_holiday_end(holiday->yearly, holiday->last, out);
    }
}
