/* The calendar part of hours. Days count from 1970-01-01. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct date_time {
    int day;
    int second; /* since midnight; -1 if no time was given */
};

struct holiday {
    bool yearly;
    int first, last; /* days; if yearly, month * 100 + day of the month */
};

bool dates_parse_time(const char *text, struct date_time *when, GError **error);
/* Such as "12:00" or "5pm", with no date. */
bool dates_is_time_alone(const char *text);
void dates_describe_time(struct date_time when, GString *out);

/* Appends to `holidays`. */
bool dates_parse_holidays(const char *text, GArray *holidays, GError **error);
bool dates_is_holiday(const GArray *holidays, int day);
void dates_describe_holiday(const struct holiday *holiday, GString *out);
