/* One line on standard error for each call, from any thread. Control characters are escaped, so
 * that a file's name or text cannot forge a line or steer a terminal. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void log_info(const char *format, ...) G_GNUC_PRINTF(1, 2);
void log_warning(const char *format, ...) G_GNUC_PRINTF(1, 2);
void log_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* An error for each line of `problems`. */
void log_problems(const char *problems);

/* A fault that may last for many frames or retries. Starts zeroed; belongs to one thread. */
struct fault {
    char *text; /* NULL while all is well */
};

/* Logs a warning unless that is what `fault` says already. */
void fault_raise(struct fault *fault, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Frees the text, so that the fault is logged if it returns. */
void fault_clear(struct fault *fault);

/* Between these two a thread does the writing, so no caller waits for a stalled reader; lines
 * beyond a backlog are counted and dropped. GLib's own warnings take the same way. */
void log_start_background(void);
/* Gives the backlog a second to drain. */
void log_stop_background(void);

/* `text` as it would be logged: valid UTF-8 with no control characters. */
char *log_escape(const char *text);
