#include "config/week.h"

#include "base/error.h"
#include "config/phrase.h"

#define EXAMPLE "Mon-Fri 9:00-17:30, Sat 22:00-02:00"
#define NOON (12 * 60)
#define WEEKEND 0x60U

/* Days and the times that go with them. */
struct clause {
    unsigned days;
    unsigned first_window; /* its times are the windows from here on */
};

static bool take_days(const char **at, unsigned *days)
{
    static const char *const names[] = {"weekday", "weekend", "daily", "every day", "everyday"};
    static const unsigned sets[] = {EVERY_DAY & ~WEEKEND, WEEKEND, EVERY_DAY, EVERY_DAY, EVERY_DAY};
    int set = phrase_take(at, names[3]) ? 3 : phrase_take_name(at, names, G_N_ELEMENTS(names), 5);
    if (set >= 0) {
        *days = sets[set];
        return true;
    }
    const char *cursor = *at;
    int day = phrase_take_name(&cursor, weekday_names, 7, 2);
    int last = phrase_take_dash(&cursor) ? phrase_take_name(&cursor, weekday_names, 7, 2) : day;
    if (day < 0 || last < 0)
        return false;
    for (*days = 1U << last; day != last; day = (day + 1) % 7)
        *days |= 1U << day;
    *at = cursor;
    return true;
}

/* "1-5pm" starts in the afternoon, and "9-5pm" in the morning: the later of the two. */
static int start_before(int start, int end)
{
    int morning = start % NOON;
    return morning < end && end <= morning + NOON ? morning : morning + NOON;
}

static bool could_be_either_half(struct time_of_day time)
{
    return time.half == HALF_UNSAID && !time.padded && time.minutes < NOON + 60;
}

static bool make_window(struct time_of_day start, struct time_of_day end, struct window *window,
                        GError **error)
{
    bool borrows = could_be_either_half(start) && !start.with_h && end.half != HALF_UNSAID;
    /* A café and a bar would each write "8-midnight". */
    if (borrows && end.named && end.minutes == 0 && start.minutes < NOON)
        return fail(
            error,
            "the start is ambiguous; write %02d:%02d for the morning, or %02d:%02d for the evening",
            start.minutes / 60, start.minutes % 60, start.minutes / 60 + 12, start.minutes % 60);
    if (borrows)
        start.minutes = start_before(start.minutes, end.minutes);
    bool morning_start = start.minutes < NOON + 60;
    if (could_be_either_half(end) && end.minutes < start.minutes &&
        (morning_start || start.half != HALF_UNSAID))
        return fail(error,
                    "the end is ambiguous; write %02d:%02d for the afternoon or evening, or "
                    "%02d:%02d for the next morning",
                    end.minutes / 60 % 12 + 12, end.minutes % 60, end.minutes / 60 % 12,
                    end.minutes % 60);
    if (start.minutes == end.minutes || start.minutes == MINUTES_PER_DAY)
        return fail(error, "the times leave nothing between them; a whole day is 00:00-24:00");
    int next_day = end.minutes < start.minutes ? MINUTES_PER_DAY : 0;
    *window = (struct window){.start = start.minutes, .end = end.minutes + next_day};
    return true;
}

static bool take_window(const char **at, GArray *windows, GError **error)
{
    struct window window = {.end = MINUTES_PER_DAY};
    struct time_of_day start;
    struct time_of_day end;
    if (phrase_take(at, "closed"))
        return fail(error, "only the open times are listed; leave out the days that are closed");
    if (!phrase_take(at, "all day")) {
        if (!phrase_take_time(at, &start) || !phrase_take_dash(at) || !phrase_take_time(at, &end))
            return phrase_fail(*at, EXAMPLE, error);
        if (!make_window(start, end, &window, error))
            return false;
    }
    g_array_append_val(windows, window);
    return true;
}

static void close_clause(struct clause *clause, GArray *windows)
{
    struct window whole_day = {.end = MINUTES_PER_DAY};
    if (clause->days && windows->len == clause->first_window)
        g_array_append_val(windows, whole_day);
    for (unsigned i = clause->first_window; i < windows->len; i++)
        g_array_index(windows, struct window, i).days = clause->days ? clause->days : EVERY_DAY;
    *clause = (struct clause){.first_window = windows->len};
}

/* Reads up to a semicolon or a line break. Either days or times lead, the same way throughout. */
static bool take_sentence(const char **at, GArray *windows, GError **error)
{
    struct clause clause = {.first_window = windows->len};
    const char *peek = *at;
    unsigned days = 0;
    bool days_lead = take_days(&peek, &days);
    bool named_days = false;
    while (!phrase_ends(at) && !phrase_take(at, ";") && !phrase_take(at, "\n")) {
        if (phrase_take_separator(at) || phrase_take(at, ":") || phrase_take(at, "from"))
            continue;
        bool is_days = take_days(at, &days);
        if (is_days == days_lead && clause.days && windows->len > clause.first_window)
            close_clause(&clause, windows);
        if (is_days)
            clause.days |= days;
        else if (!take_window(at, windows, error))
            return false;
        named_days |= is_days;
    }
    if (named_days && !clause.days)
        return fail(error, "it is ambiguous which days go with which times; put the days first, "
                           "like \"" EXAMPLE "\"");
    close_clause(&clause, windows);
    return true;
}

bool week_parse(const char *text, GArray *windows, GError **error)
{
    g_autofree char *folded = phrase_fold(text);
    const char *at = folded;
    unsigned before = windows->len;
    while (!phrase_ends(&at))
        if (!take_sentence(&at, windows, error))
            return false;
    return windows->len > before || phrase_fail(at, EXAMPLE, error);
}

static void describe_days(unsigned days, GString *out)
{
    const char *separator = "";
    for (int day = 0; day < 7; day++) {
        if (!(days >> day & 1))
            continue;
        int first = day;
        while (days >> (day + 1) & 1)
            day++;
        g_string_append_printf(out, "%s%.3s", separator, weekday_names[first]);
        if (day > first)
            g_string_append_printf(out, "-%.3s", weekday_names[day]);
        separator = ",";
    }
}

void week_describe(const struct window *window, GString *out)
{
    describe_days(window->days, out);
    if (window->start == 0 && window->end == MINUTES_PER_DAY)
        return;
    int end = window->end > MINUTES_PER_DAY ? window->end - MINUTES_PER_DAY : window->end;
    g_string_append_printf(out, " %02d:%02d-%02d:%02d", window->start / 60, window->start % 60,
                           end / 60, end % 60);
}
