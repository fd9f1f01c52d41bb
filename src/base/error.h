/* Failures travel as GError, worded for the operator: place, value, remedy. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CRAWLD_ERROR (crawld_error_quark())
GQuark crawld_error_quark(void);

/* Sets *error and returns false, so that a caller can `return fail(...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
