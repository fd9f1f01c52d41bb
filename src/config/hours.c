#include "config/hours.h"

#include "base/error.h"
#include "config/dates.h"
#include "config/phrase.h"
#include "config/week.h"

#define EARLIEST_SANE_TIME INT64_C(1735689600) /* 2025-01-01 */
#define LOOK_AHEAD_SECONDS (INT64_C(366) * SECONDS_PER_DAY)
#define EPOCH_WEEKDAY 3 /* a Thursday */
#define MAX_WINDOWS 100
#define MAX_HOLIDAYS 1000

struct hours {
    GArray *windows;  /* of struct window; none means all day, every day */
    GArray *holidays; /* of struct holiday */
    bool has_from, has_until;
    struct date_time from, until;
};

struct hours *hours_create(void)
{
    struct hours *hours = g_new0(struct hours, 1);
    hours->windows = g_array_new(false, false, sizeof(struct window));
    hours->holidays = g_array_new(false, false, sizeof(struct holiday));
    return hours;
}

void hours_destroy(struct hours *hours)
{
    if (!hours)
        return;
    g_array_unref(hours->windows);
    g_array_unref(hours->holidays);
    g_free(hours);
}

static bool check_count(const GArray *ranges, unsigned limit, GError **error)
{
    return ranges->len <= limit || fail(error, "the limit is %u ranges; join some", limit);
}

/* Hours change on the minute, so 23:59:59 is the end of its day. */
static bool parse_limit(const char *text, struct date_time *limit, GError **error)
{
    if (dates_is_time_alone(text))
        return fail(error, "this takes a date; for times of day, write when = \"11:00-14:00\"");
    if (!dates_parse_time(text, limit, error))
        return false;
    if (limit->second > 0)
        limit->second = (limit->second + 59) / 60 * 60;
    return true;
}

bool hours_add(struct hours *hours, enum hours_part part, const char *text, GError **error)
{
    switch (part) {
    case HOURS_WHEN:
        return week_parse(text, hours->windows, error) &&
               check_count(hours->windows, MAX_WINDOWS, error);
    case HOURS_FROM:
        hours->has_from = parse_limit(text, &hours->from, error);
        return hours->has_from;
    case HOURS_UNTIL:
        hours->has_until = parse_limit(text, &hours->until, error);
        return hours->has_until;
    default:
        return dates_parse_holidays(text, hours->holidays, error) &&
               check_count(hours->holidays, MAX_HOLIDAYS, error);
    }
}

/* In local seconds; `otherwise` stands in for a time that was left out. */
static int64_t instant_of(struct date_time when, int otherwise)
{
    return (int64_t)when.day * SECONDS_PER_DAY + (when.second < 0 ? otherwise : when.second);
}

bool hours_dates_are_ordered(const struct hours *hours)
{
    return !hours || !hours->has_from || !hours->has_until ||
           instant_of(hours->from, 0) < instant_of(hours->until, SECONDS_PER_DAY);
}

static GString *begin_item(GString *out, const char *word)
{
    return g_string_append(g_string_append(out, out->len ? ", " : ""), word);
}

char *hours_describe(const struct hours *hours)
{
    GString *out = g_string_new(NULL);
    for (unsigned i = 0; hours && i < hours->windows->len; i++)
        week_describe(&g_array_index(hours->windows, struct window, i), begin_item(out, ""));
    if (hours && hours->has_from)
        dates_describe_time(hours->from, begin_item(out, "from "));
    if (hours && hours->has_until)
        dates_describe_time(hours->until, begin_item(out, "until "));
    for (unsigned i = 0; hours && i < hours->holidays->len; i++)
        dates_describe_holiday(&g_array_index(hours->holidays, struct holiday, i),
                               begin_item(out, i ? "" : "except "));
    return g_string_free(out->len ? out : g_string_append(out, "always"), false);
}

static int offset_at(GTimeZone *zone, int64_t unix_seconds)
{
    return g_time_zone_get_offset(
        zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, unix_seconds));
}

int64_t hours_local_seconds(GTimeZone *zone, int64_t unix_seconds)
{
    return unix_seconds + offset_at(zone, unix_seconds);
}

static struct date_time split(int64_t local_seconds)
{
    int64_t day = local_seconds / SECONDS_PER_DAY - (local_seconds % SECONDS_PER_DAY < 0);
    return (struct date_time){(int)day, (int)(local_seconds - day * SECONDS_PER_DAY)};
}

/* Whether a window that opens on `day` is open `minute` minutes after that day began. A date
 * without a time speaks of the day on which a window opens. */
static bool opened_on(const struct hours *hours, int day, int minute)
{
    if ((hours->has_from && hours->from.second < 0 && day < hours->from.day) ||
        (hours->has_until && hours->until.second < 0 && day > hours->until.day))
        return false;
    unsigned weekday = 1U << (day % 7 + 7 + EPOCH_WEEKDAY) % 7;
    bool open = hours->windows->len == 0 && minute < MINUTES_PER_DAY;
    for (unsigned i = 0; i < hours->windows->len; i++) {
        const struct window *window = &g_array_index(hours->windows, struct window, i);
        open |= window->days & weekday && window->start <= minute && minute < window->end;
    }
    return open && !dates_is_holiday(hours->holidays, day);
}

bool hours_contain_local(const struct hours *hours, int64_t local_seconds)
{
    if (!hours)
        return true;
    if ((hours->has_from && local_seconds < instant_of(hours->from, 0)) ||
        (hours->has_until && local_seconds >= instant_of(hours->until, 2 * SECONDS_PER_DAY)))
        return false;
    struct date_time now = split(local_seconds);
    return opened_on(hours, now.day, now.second / 60) ||
           opened_on(hours, now.day - 1, now.second / 60 + MINUTES_PER_DAY);
}

bool hours_contain(const struct hours *hours, GTimeZone *zone, int64_t unix_seconds)
{
    return hours_contain_local(hours, hours_local_seconds(zone, unix_seconds));
}

static int nearer_edge(int edge, int candidate, int now)
{
    return candidate > now ? MIN(edge, candidate) : edge;
}

/* Seconds until the clock next shows a time of day at which anything might change. */
static int seconds_to_edge(const struct hours *hours, int64_t local_seconds)
{
    int now = split(local_seconds).second;
    int edge = nearer_edge(SECONDS_PER_DAY, hours->from.second, now);
    edge = nearer_edge(edge, hours->until.second, now);
    for (unsigned i = 0; i < hours->windows->len; i++) {
        const struct window *window = &g_array_index(hours->windows, struct window, i);
        edge = nearer_edge(edge, window->start * 60, now);
        edge = nearer_edge(edge, window->end % MINUTES_PER_DAY * 60, now);
    }
    return edge - now;
}

/* That edge, or the moment before it at which the clocks change. */
static int64_t next_edge(const struct hours *hours, GTimeZone *zone, int64_t now)
{
    int offset = offset_at(zone, now);
    int64_t edge = now + seconds_to_edge(hours, now + offset);
    while (offset_at(zone, edge - 1) != offset) {
        int64_t middle = now + (edge - now) / 2;
        *(offset_at(zone, middle) == offset ? &now : &edge) = middle;
    }
    return edge;
}

int64_t hours_next_change(const struct hours *hours, GTimeZone *zone, int64_t unix_seconds)
{
    bool open = hours_contain(hours, zone, unix_seconds);
    for (int64_t now = unix_seconds; hours && now < unix_seconds + LOOK_AHEAD_SECONDS;) {
        now = next_edge(hours, zone, now);
        if (hours_contain(hours, zone, now) != open)
            return now;
    }
    return INT64_MAX;
}

bool hours_clock_is_wrong(int64_t unix_seconds)
{
    return unix_seconds < EARLIEST_SANE_TIME;
}

bool hours_parse_time(const char *text, GTimeZone *zone, int64_t *unix_seconds, GError **error)
{
    /* Later times do not fit in nanoseconds. */
    static const int last_day = 84000;
    g_autoptr(GDateTime) now = g_date_time_new_now(zone);
    g_autofree char *today = g_date_time_format(now, dates_is_time_alone(text) ? "%F " : "");
    g_autofree char *dated = g_strconcat(today, text, NULL);
    struct date_time when;
    if (!dates_parse_time(dated, &when, error))
        return false;
    if (when.day < 0 || when.day > last_day)
        return fail(error, "the year is out of range; expected 1970 to 2199");
    /* A time that the clocks skip moves on to the change; one that they repeat is the first. */
    gint64 local = instant_of(when, 0);
    int interval = g_time_zone_adjust_time(zone, G_TIME_TYPE_DAYLIGHT, &local);
    *unix_seconds = local - g_time_zone_get_offset(zone, interval);
    return true;
}

char *hours_format_time(GTimeZone *zone, int64_t unix_seconds)
{
    struct date_time when = split(hours_local_seconds(zone, unix_seconds));
    when.second -= when.second % 60;
    GString *out = g_string_new(NULL);
    dates_describe_time(when, out);
    return g_string_free(out, false);
}
