/* Lengths of time as people type and read them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* "90s", "10m", "1h30m", "1.5 hours" or "2d"; "forever" gives 0. */
bool duration_parse(const char *text, int *seconds, GError **error);

/* The two largest units, as in "3 d 4 h" or "59 s". */
char *duration_format(int64_t seconds);
