#include "control/report.h"

#include "base/log.h"
#include "control/duration.h"

#define LABEL_WIDTH 10

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text ? text : "";
}

static long long number_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static bool is_set(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* A value of several lines is indented under its first. */
G_GNUC_PRINTF(3, 4)
static void add_row(GString *report, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(value), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *escaped = log_escape(*line);
        g_string_append_printf(report, "%-*s%s\n", LABEL_WIDTH, line == lines ? label : "",
                               escaped);
    }
}

static void add_state(GString *report, const json_t *status)
{
    const char *reason = text_of(status, "reason");
    add_row(report, "State:", "%s%s%s", text_of(status, "state"), *reason ? ": " : "", reason);
    add_row(report, "Error:", "%s", text_of(status, "last_error"));
    add_row(report, "Remedy:", "%s", text_of(status, "remedy"));
}

static void add_show(GString *report, const json_t *status)
{
    const json_t *alert = json_object_get(status, "alert");
    if (json_is_object(alert)) {
        long long seconds = number_of(alert, "seconds_left");
        g_autofree char *left = duration_format(seconds);
        add_row(report, "Alert:", "%s\n(%s%s)", text_of(alert, "text"),
                seconds ? left : "until it is cleared", seconds ? " left" : "");
    }
    const char *playing = is_set(status, "in_intro") ? "the intro" : text_of(status, "message");
    add_row(report, "Playing:", "%s%s", *playing ? playing : "no message",
            is_set(status, "paused") ? " (paused)" : "");
    add_row(report, "Next:", "%s", text_of(status, "next"));
}

static void add_screen(GString *report, const json_t *output)
{
    g_autoptr(GString) line = g_string_new(text_of(output, "connector"));
    double refresh = json_number_value(json_object_get(output, "refresh_hz"));
    double rate = json_number_value(json_object_get(output, "frame_hz"));
    if (number_of(output, "width"))
        g_string_append_printf(line, ", %lldx%lld at %.4g Hz", number_of(output, "width"),
                               number_of(output, "height"), refresh);
    if (rate > 0 && rate < refresh)
        g_string_append_printf(line, " (%.4g frames a second)", rate);
    if (number_of(output, "rotation"))
        g_string_append_printf(line, ", turned %lld degrees", number_of(output, "rotation"));
    add_row(report, "Screen:", "%s, %s, %lld frames, %lld dropped\n%s", line->str,
            text_of(output, "state"), number_of(output, "frames"), number_of(output, "dropped"),
            text_of(output, "reason"));
}

static void add_config(GString *report, const json_t *status)
{
    add_row(report, "Config:", "%s, generation %lld%s", text_of(status, "config"),
            number_of(status, "generation"), is_set(status, "loading") ? ", loading now" : "");
    add_row(report, "Content:", "%s", text_of(status, "content_hash"));
    const json_t *warnings = json_object_get(status, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *warning = json_string_value(json_array_get(warnings, i));
        add_row(report, "Warning:", "%s", warning ? warning : "");
    }
}

char *report_format(const json_t *status)
{
    GString *report = g_string_new(NULL);
    add_state(report, status);
    add_show(report, status);
    const json_t *outputs = json_object_get(status, "outputs");
    for (size_t i = 0; i < json_array_size(outputs); i++)
        add_screen(report, json_array_get(outputs, i));
    if (strcmp(text_of(status, "screen"), "auto") != 0)
        add_row(report, "Power:", "%s until `crawlctl screen auto`", text_of(status, "screen"));
    add_config(report, status);

    const json_t *clock = json_object_get(status, "clock");
    add_row(report, "Clock:", "%s %s, %s by NTP%s", text_of(clock, "time"), text_of(clock, "zone"),
            is_set(clock, "synchronized") ? "set" : "not set",
            is_set(clock, "wrong") ? ", plainly wrong" : "");
    g_autofree char *uptime = duration_format(number_of(status, "uptime_seconds"));
    add_row(report, "Daemon:", "crawld %s, up %s, %s kernels", text_of(status, "version"), uptime,
            text_of(status, "kernel"));
    return g_string_free(report, false);
}
