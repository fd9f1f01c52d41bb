/* Days, times and dates, read against the clock on the wall. NULL hours mean always. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum hours_part {
    HOURS_WHEN,   /* "Mon-Fri 9:00-17:30, Sat 22:00-02:00" */
    HOURS_FROM,   /* "2027-03-01" or "2027-03-01 12:00" */
    HOURS_UNTIL,  /* the same; a day without a time is included */
    HOURS_EXCEPT, /* "2027-04-05, Dec 24 - Dec 26" */
};

struct hours *hours_create(void);
void hours_destroy(struct hours *hours);

/* `when` and `except` add up over several calls. */
bool hours_add(struct hours *hours, enum hours_part part, const char *text, GError **error);

/* Whether `from` and `until` leave any time between them. */
bool hours_dates_are_ordered(const struct hours *hours);

/* One spelling for each meaning, such as "Mon-Fri 09:00-17:30, until 2027-03-01". */
char *hours_describe(const struct hours *hours);

/* Seconds since 1970 as a clock in `zone` reads them. */
int64_t hours_local_seconds(GTimeZone *zone, int64_t unix_seconds);
bool hours_contain_local(const struct hours *hours, int64_t local_seconds);
bool hours_contain(const struct hours *hours, GTimeZone *zone, int64_t unix_seconds);

/* The first later second at which hours_contain() changes; INT64_MAX if not within a year. */
int64_t hours_next_change(const struct hours *hours, GTimeZone *zone, int64_t unix_seconds);

/* True before this program was written, as on a board that boots without a clock battery. */
bool hours_clock_is_wrong(int64_t unix_seconds);

/* Reads a local time such as "2027-03-01 12:00"; the seconds or the whole time may be left out,
 * and a time alone is today's. */
bool hours_parse_time(const char *text, GTimeZone *zone, int64_t *unix_seconds, GError **error);
/* Writes one as "2027-03-01 12:00". */
char *hours_format_time(GTimeZone *zone, int64_t unix_seconds);

typedef struct hours hours_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hours_t, hours_destroy)
