#include "base/log.h"

#include <stdio.h>
#include <syslog.h>
#include <unistd.h>

#define BACKLOG_LINES 1000

/* There is one standard error, so there is one of these. */
static struct {
    GMutex lock;
    GCond changed;
    GQueue lines; /* the head stays until it has been written */
    unsigned dropped;
    bool in_background;
} backlog;

char *log_escape(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *escaped = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character))
            g_string_append_printf(escaped, "\\x%02x", character);
        else
            g_string_append_unichar(escaped, character);
    }
    return g_string_free(escaped, false);
}

static char *format_line(int priority, const char *text)
{
    g_autofree char *escaped = log_escape(text);
    if (g_log_writer_is_journald(STDERR_FILENO))
        return g_strdup_printf("<%d>%s\n", priority, escaped);
    const char *label = priority == LOG_ERR       ? "error: "
                        : priority == LOG_WARNING ? "warning: "
                                                  : "";
    return g_strconcat(label, escaped, "\n", NULL);
}

static void *write_backlog(G_GNUC_UNUSED void *data)
{
    g_mutex_lock(&backlog.lock);
    for (;;) {
        while (g_queue_is_empty(&backlog.lines))
            g_cond_wait(&backlog.changed, &backlog.lock);
        const char *line = g_queue_peek_head(&backlog.lines);
        g_mutex_unlock(&backlog.lock);
        /* Not through stderr's FILE, whose lock would stall anyone else who prints. */
        dprintf(STDERR_FILENO, "%s", line);
        g_mutex_lock(&backlog.lock);
        g_free(g_queue_pop_head(&backlog.lines));
        if (backlog.dropped && g_queue_is_empty(&backlog.lines)) {
            g_autofree char *text = g_strdup_printf(
                "%u lines were dropped because the log was not being read", backlog.dropped);
            g_queue_push_tail(&backlog.lines, format_line(LOG_WARNING, text));
            backlog.dropped = 0;
        }
        g_cond_broadcast(&backlog.changed);
    }
    return NULL;
}

static void log_text(int priority, const char *text)
{
    g_autofree char *line = format_line(priority, text);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&backlog.lock);
    if (!backlog.in_background) {
        dprintf(STDERR_FILENO, "%s", line);
    } else if (backlog.lines.length < BACKLOG_LINES) {
        g_queue_push_tail(&backlog.lines, g_steal_pointer(&line));
        g_cond_broadcast(&backlog.changed);
    } else {
        backlog.dropped++;
    }
}

#define DEFINE_LOG_FUNCTION(name, priority)                                                        \
    void name(const char *format, ...)                                                             \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        g_autofree char *text = g_strdup_vprintf(format, arguments);                               \
        va_end(arguments);                                                                         \
        log_text(priority, text);                                                                  \
    }

DEFINE_LOG_FUNCTION(log_info, LOG_INFO)
DEFINE_LOG_FUNCTION(log_warning, LOG_WARNING)
DEFINE_LOG_FUNCTION(log_error, LOG_ERR)

void log_problems(const char *problems)
{
    g_auto(GStrv) lines = g_strsplit(problems, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            log_text(LOG_ERR, *line);
}

void fault_raise(struct fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_strcmp0(text, fault->text) != 0)
        log_text(LOG_WARNING, text);
    g_free(fault->text);
    fault->text = text;
}

void fault_clear(struct fault *fault)
{
    g_clear_pointer(&fault->text, g_free);
}

static void log_for_glib(const char *domain, GLogLevelFlags level, const char *message,
                         G_GNUC_UNUSED void *data)
{
    if (level & G_LOG_FLAG_FATAL)
        g_log_default_handler(domain, level, message, NULL);
    else if (level & (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING))
        log_warning("%s: %s", domain ? domain : "crawld", message);
}

void log_start_background(void)
{
    static gsize started;
    if (g_once_init_enter(&started)) {
        g_thread_unref(g_thread_new("log", write_backlog, NULL));
        g_log_set_default_handler(log_for_glib, NULL);
        g_once_init_leave(&started, 1);
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&backlog.lock);
    backlog.in_background = true;
}

void log_stop_background(void)
{
    gint64 deadline = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&backlog.lock);
    while (!g_queue_is_empty(&backlog.lines))
        if (!g_cond_wait_until(&backlog.changed, &backlog.lock, deadline))
            return;
    backlog.in_background = false;
}
