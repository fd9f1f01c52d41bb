#include "control/metrics.h"

struct metric {
    const char *name;   /* a counter if it ends in _total */
    const char *object; /* that holds the key, or NULL */
    const char *key;
    const char *help;
};

static const struct metric sign_metrics[] = {
    {"healthy", NULL, "healthy", "Whether the sign plays its config, or sleeps on purpose."},
    {"frames_total", NULL, "frames", "Frames on all screens."},
    {"dropped_frames_total", NULL, "dropped", "Refreshes missed on all screens."},
    {"loads_accepted_total", NULL, "generation", "Loads that went live."},
    {"loads_rejected_total", NULL, "rejections", "Loads that were rejected."},
    {"last_load_rejected", NULL, "last_error", "Whether the last load was rejected."},
    {"warnings", NULL, "warnings", "Warnings that status lists about the show."},
    {"alert", NULL, "alert", "Whether an alert is up."},
    {"paused", NULL, "paused", "Whether the show is paused."},
    {"clock_synchronized", "clock", "synchronized", "Whether NTP has set the clock."},
    {"uptime_seconds", NULL, "uptime_seconds", "Time since the daemon started."},
};

static const struct metric output_metrics[] = {
    {"output_width_pixels", NULL, "width", "Width of the screen's mode."},
    {"output_height_pixels", NULL, "height", "Height of the screen's mode."},
    {"output_refresh_hertz", NULL, "refresh_hz", "Refresh rate of the screen's mode."},
    {"output_frame_hertz", NULL, "frame_hz", "Frames a second that are aimed for."},
    {"output_frames_total", NULL, "frames", "Frames on this screen."},
    {"output_dropped_frames_total", NULL, "dropped", "Refreshes missed on this screen."},
};

static const char *const states[] = {"playing", "degraded", "waiting", "asleep", "off"};

/* A list counts its items, and whatever else is no number counts as whether it is there. */
static double value_of(const json_t *json, const struct metric *metric)
{
    const json_t *holder = metric->object ? json_object_get(json, metric->object) : json;
    const json_t *value = json_object_get(holder, metric->key);
    if (json_is_number(value))
        return json_number_value(value);
    if (json_is_array(value))
        return (double)json_array_size(value);
    return value && !json_is_null(value) && !json_is_false(value);
}

static void declare(GString *out, const char *name, const char *help)
{
    g_string_append_printf(out, "# HELP crawld_%s %s\n# TYPE crawld_%s %s\n", name, help, name,
                           g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

/* `labels` is a comma-separated list, or "". */
static void add_sample(GString *out, const char *name, const char *labels, double value)
{
    g_string_append_printf(out, "crawld_%s%s%s%s %.15g\n", name, *labels ? "{" : "", labels,
                           *labels ? "}" : "", value);
}

/* `keys` ends with NULL. */
static char *labels_from(const json_t *json, const char *const *keys)
{
    GString *labels = g_string_new(NULL);
    for (const char *const *key = keys; *key; key++) {
        g_autoptr(GString) value = g_string_new(json_get_text(json, *key));
        g_string_replace(value, "\\", "\\\\", 0);
        g_string_replace(value, "\"", "\\\"", 0);
        g_string_replace(value, "\n", "\\n", 0);
        g_string_append_printf(labels, "%s%s=\"%s\"", key == keys ? "" : ",", *key, value->str);
    }
    return g_string_free(labels, false);
}

static void add_states(GString *out, const char *name, const char *labels, const json_t *json)
{
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        g_autofree char *all =
            g_strdup_printf("%s%sstate=\"%s\"", labels, *labels ? "," : "", states[i]);
        add_sample(out, name, all, g_strcmp0(json_get_text(json, "state"), states[i]) == 0);
    }
}

static void add_outputs(GString *out, const json_t *outputs)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(outputs); i++)
        g_ptr_array_add(labels, labels_from(json_array_get(outputs, i),
                                            (const char *[]){"device", "connector", NULL}));
    declare(out, "output_state", "What this screen is doing.");
    for (unsigned i = 0; i < labels->len; i++)
        add_states(out, "output_state", labels->pdata[i], json_array_get(outputs, i));
    for (size_t row = 0; row < G_N_ELEMENTS(output_metrics); row++) {
        const struct metric *metric = &output_metrics[row];
        declare(out, metric->name, metric->help);
        for (unsigned i = 0; i < labels->len; i++)
            add_sample(out, metric->name, labels->pdata[i],
                       value_of(json_array_get(outputs, i), metric));
    }
}

char *metrics_format(const json_t *status)
{
    GString *out = g_string_new(NULL);
    declare(out, "up", "Whether the daemon answered.");
    add_sample(out, "up", "", status != NULL);
    if (!status)
        return g_string_free(out, false);

    g_autofree char *labels = labels_from(
        status, (const char *[]){"version", "kernel", "config", "show", "content_hash", NULL});
    declare(out, "info", "Which program plays which show.");
    add_sample(out, "info", labels, 1);
    declare(out, "state", "What the sign is doing.");
    add_states(out, "state", "", status);
    for (size_t row = 0; row < G_N_ELEMENTS(sign_metrics); row++) {
        const struct metric *metric = &sign_metrics[row];
        declare(out, metric->name, metric->help);
        add_sample(out, metric->name, "", value_of(status, metric));
    }
    add_outputs(out, json_object_get(status, "outputs"));
    return g_string_free(out, false);
}
