/* Reads days, times and dates as people write them. Each reader skips spaces, and leaves the
 * cursor alone unless it finds what it looks for. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MINUTES_PER_DAY 1440
#define SECONDS_PER_DAY 86400
#define EVERY_DAY 0x7fU

extern const char *const weekday_names[7];
extern const char *const month_names[12];

enum half_day {
    HALF_UNSAID,
    HALF_AM,
    HALF_PM,
};

struct time_of_day {
    int minutes; /* since midnight, after applying `half` */
    enum half_day half;
    bool padded; /* written with a leading zero, so surely on the 24-hour clock */
    bool with_h; /* such as 9h30, which never takes am or pm from another time */
    bool named;  /* noon or midnight */
};

/* The readers take text in this form: lower case, with plain spaces. */
char *phrase_fold(const char *text);

bool phrase_ends(const char **at);
bool phrase_take(const char **at, const char *literal);
/* A comma, semicolon, line break, "&" or "and". */
bool phrase_take_separator(const char **at);
/* A dash of any length, "to" or "through". */
bool phrase_take_dash(const char **at);
/* Returns how many digits it read. */
int phrase_take_number(const char **at, int *number);
/* Returns which of `names` the next word is or abbreviates to `shortest` letters or more, or -1. */
int phrase_take_name(const char **at, const char *const *names, int count, int shortest);
bool phrase_take_time(const char **at, struct time_of_day *time);

/* Fails, quoting the text at the cursor. */
bool phrase_fail(const char *at, const char *example, GError **error);
