#include "daemon/status.h"

#include "config/hours.h"
#include "stage/stage.h"

/* The worst thing that is so. */
struct verdict {
    enum output_state state;
    const char *reason, *remedy; /* each may be NULL */
    const char *detail;          /* lines that back the reason up, or NULL */
};

static const char *const origin_names[] = {
    [SHOW_FROM_CONFIG] = "config",
    [SHOW_KEPT] = "kept",
    [SHOW_PLACEHOLDER] = "placeholder",
};

static const char *const rejection_reasons[] = {
    [SHOW_FROM_CONFIG] = "the last reload was rejected, so the previous show plays on",
    [SHOW_KEPT] = "the config was rejected at start, so the last good show plays",
    [SHOW_PLACEHOLDER] = "the config was rejected and there is no earlier show, so a card plays",
};

static int64_t unix_seconds_now(void)
{
    return clock_now().unix_ns / NS_PER_SECOND;
}

static bool needs_the_clock(const struct settings *settings)
{
    for (unsigned i = 0; i < settings->messages->len; i++) {
        const struct message_settings *message = settings->messages->pdata[i];
        if (message->hours)
            return true;
    }
    return settings->display.hours || settings->sync;
}

static struct verdict judge(const struct sign *sign)
{
    const struct reload_state *load = reloader_state(sign->reloader);
    struct outputs_health screens = outputs_health(sign->outputs);
    if (screens.state == OUTPUT_WAITING || screens.state == OUTPUT_DEGRADED)
        return (struct verdict){screens.state, screens.reason, screens.remedy, NULL};
    if (load->last_error)
        return (struct verdict){OUTPUT_DEGRADED, rejection_reasons[load->origin],
                                "correct it and run `crawlctl reload`", load->last_error};
    if (load->origin == SHOW_PLACEHOLDER)
        return (struct verdict){.state = OUTPUT_WAITING, .reason = "the show is loading"};
    if (hours_clock_is_wrong(unix_seconds_now()) && needs_the_clock(load->bundle->settings))
        return (struct verdict){OUTPUT_DEGRADED,
                                "the clock is in the past, so the hours cannot be kept",
                                "connect the network, or set the time with timedatectl", NULL};
    if (screens.state == OUTPUT_ASLEEP && sign->screen_order == SCREEN_OFF)
        return (struct verdict){OUTPUT_ASLEEP, "turned off with `crawlctl screen off`",
                                "`crawlctl screen auto` undoes that", NULL};
    if (screens.state == OUTPUT_ASLEEP)
        return (struct verdict){.state = OUTPUT_ASLEEP, .reason = "outside display.hours"};
    return (struct verdict){.state = OUTPUT_PLAYING};
}

char *status_summary(const struct sign *sign)
{
    struct verdict verdict = judge(sign);
    GString *line = g_string_new(output_state_name(verdict.state));
    if (verdict.reason)
        g_string_append_printf(line, ": %s", verdict.reason);
    /* systemd drops a notification of more than 4 kB. */
    if (verdict.detail)
        g_string_append_printf(line, " (%.*s)", (int)MIN(strcspn(verdict.detail, "\n"), 500),
                               verdict.detail);
    if (verdict.remedy)
        g_string_append_printf(line, "; %s", verdict.remedy);
    if (alert_text(sign->alert))
        g_string_append(line, " (an alert is up)");
    return g_string_free(line, false);
}

static void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

static void put_state(json_t *object, enum output_state state, const char *reason,
                      const char *remedy)
{
    put(object, "state", json_text(output_state_name(state)));
    put(object, "reason", json_text(reason));
    put(object, "remedy", json_text(remedy));
}

static void put_counts(json_t *object, uint64_t frames, uint64_t dropped)
{
    put(object, "frames", json_integer((json_int_t)frames));
    put(object, "dropped", json_integer((json_int_t)dropped));
}

static json_t *label_of(const struct message *message)
{
    return json_text(message ? message->label : NULL);
}

static json_t *output_to_json(const struct sign *sign, struct output_status output)
{
    json_t *json = json_object();
    put(json, "connector", json_text(output.connector));
    put(json, "device", json_text(output.device));
    put(json, "backend", json_text(output.backend));
    put_state(json, output.state, output.reason, output.remedy);
    put(json, "width", json_integer(output.mode.width));
    put(json, "height", json_integer(output.mode.height));
    put(json, "rotation", json_integer(output.view ? output.view->rotation : 0));
    put(json, "refresh_hz", json_real(output.refresh_hz));
    put(json, "frame_hz", json_real(output.frame_hz));
    put_counts(json, output.frames, output.dropped);
    bool lit = output.state == OUTPUT_PLAYING || output.state == OUTPUT_DEGRADED;
    put(json, "message",
        label_of(lit ? players_describe(sign->players, output.playlist).message : NULL));
    return json;
}

static json_t *clock_to_json(GTimeZone *zone)
{
    int64_t now = unix_seconds_now();
    g_autofree char *time = hours_format_time(zone, now);
    return json_pack("{s:s, s:o, s:b}", "time", time, "zone",
                     json_text(g_time_zone_get_identifier(zone)), "wrong",
                     hours_clock_is_wrong(now));
}

static json_t *alert_to_json(const struct alert *alert)
{
    if (!alert_text(alert))
        return json_null();
    int left = alert_seconds_left(alert);
    return json_pack("{s:s, s:o}", "text", alert_text(alert), "seconds_left",
                     left ? json_integer(left) : json_null());
}

static void put_show(json_t *json, const struct sign *sign)
{
    struct player_state player = sign_describe(sign);
    put(json, "message", label_of(player.message));
    put(json, "next", label_of(player.next));
    put(json, "in_intro", json_boolean(player.in_intro));
    put(json, "paused", json_boolean(player.paused));
    put(json, "alert", alert_to_json(sign->alert));
    put(json, "screen", json_text(screen_power_name(sign->screen_order)));
}

static void put_load(json_t *json, const struct reload_state *load)
{
    put(json, "show", json_text(origin_names[load->origin]));
    put(json, "content_hash",
        json_text(load->origin == SHOW_PLACEHOLDER ? NULL : load->bundle->content_hash));
    put(json, "generation", json_integer((json_int_t)load->generation));
    put(json, "rejections", json_integer((json_int_t)load->rejections));
    put(json, "loading", json_boolean(load->loading));
    put(json, "last_error", json_text(load->last_error));
    put(json, "warnings", warnings_to_json(load->bundle));
}

json_t *status_to_json(const struct sign *sign)
{
    const struct reload_state *load = reloader_state(sign->reloader);
    struct verdict verdict = judge(sign);
    json_t *json = json_object();
    put(json, "healthy",
        json_boolean(verdict.state == OUTPUT_PLAYING || verdict.state == OUTPUT_ASLEEP));
    put_state(json, verdict.state, verdict.reason, verdict.remedy);
    put_show(json, sign);
    put(json, "config", json_text(sign->options->config_path));
    put_load(json, load);
    struct outputs_health screens = outputs_health(sign->outputs);
    put_counts(json, screens.frames, screens.dropped);

    json_t *outputs = json_array();
    for (size_t i = 0; i < outputs_count(sign->outputs); i++)
        json_array_append_new(outputs, output_to_json(sign, outputs_status(sign->outputs, i)));
    put(json, "outputs", outputs);
    put(json, "clock", clock_to_json(load->bundle->settings->timezone));
    put(json, "uptime_seconds", json_integer((clock_now_ns() - sign->started_ns) / NS_PER_SECOND));
    put(json, "kernel", json_text(stage_kernel_name()));
    put(json, "version", json_text(CRAWLD_VERSION));
    return json;
}
