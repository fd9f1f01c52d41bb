#include "daemon/daemon.h"

#include <glib-unix.h>

#include "base/log.h"
#include "daemon/power.h"
#include "daemon/service.h"
#include "daemon/sign.h"
#include "daemon/status.h"
#include "daemon/terminal.h"
#include "daemon/verbs.h"
#include "input/bindings.h"

static const struct settings *current_settings(const struct sign *sign)
{
    return reloader_state(sign->reloader)->bundle->settings;
}

void sign_refresh(struct sign *sign)
{
    if (!sign->outputs)
        return;
    outputs_set_awake(sign->outputs,
                      screens_should_be_on(current_settings(sign), sign->screen_order,
                                           alert_text(sign->alert) != NULL,
                                           clock_now().unix_ns / NS_PER_SECOND));
    if (sign->input)
        input_hold(sign->input, !outputs_health(sign->outputs).yielded);
    g_autofree char *summary = status_summary(sign);
    service_update(sign->service, reloader_state(sign->reloader)->loading, summary);
}

struct player_state sign_describe(const struct sign *sign)
{
    for (size_t i = 0; i < outputs_count(sign->outputs); i++) {
        struct output_status output = outputs_status(sign->outputs, i);
        if (output.state == OUTPUT_PLAYING || output.state == OUTPUT_DEGRADED)
            return players_describe(sign->players, output.playlist);
    }
    return (struct player_state){0};
}

static void on_change(void *sign)
{
    sign_refresh(sign);
}

static gboolean on_minute(void *sign)
{
    sign_refresh(sign);
    return G_SOURCE_CONTINUE;
}

static gboolean on_quit(void *data)
{
    struct sign *sign = data;
    sign->stopping = true;
    return G_SOURCE_CONTINUE;
}

static gboolean on_hangup(void *data)
{
    struct sign *sign = data;
    if (!sign->stopping)
        reloader_reload(sign->reloader, NULL);
    return G_SOURCE_CONTINUE;
}

static void on_press(const struct press *press, void *data)
{
    struct sign *sign = data;
    if (sign->by_hand && asks_to_quit(press)) {
        on_quit(sign);
        return;
    }
    const struct view *view =
        outputs_view(sign->outputs, *press->connector ? press->connector : NULL);
    /* Nobody can see what a key would do to a show that is dark or covered. */
    if (!view || alert_text(sign->alert))
        return;
    const struct input_settings *settings = &current_settings(sign)->input;
    enum action action = bindings_action(settings, press, view, sign_describe(sign).in_intro);
    if (action != ACTION_NONE)
        players_act(sign->players, action, (int64_t)(settings->pause_seconds * NS_PER_SECOND),
                    NULL);
}

static void on_alert(void *data)
{
    struct sign *sign = data;
    if (sign->players)
        players_set_alert(sign->players, alert_text(sign->alert));
    sign_refresh(sign);
}

static const struct player *player_for(void *data, const char *const *playlist, int64_t when_ns)
{
    struct sign *sign = data;
    return players_for_frame(sign->players, playlist, when_ns);
}

static bool is_alive(void *data)
{
    struct sign *sign = data;
    return !sign->outputs || outputs_are_alive(sign->outputs);
}

static void open_screens(struct sign *sign, struct bundle *bundle)
{
    sign->players = players_create(bundle);
    players_set_alert(sign->players, alert_text(sign->alert));
    struct outputs_listener listener = {
        .player_for = player_for, .changed = on_change, .data = sign};
    sign->outputs = outputs_create(bundle, sign->options->headless, &listener);
    if (!sign->options->headless)
        sign->input = input_create(on_press, sign);
    server_start(sign->server);
}

static void on_show(void *data, bool afresh)
{
    struct sign *sign = data;
    struct bundle *bundle = reloader_state(sign->reloader)->bundle;
    if (!sign->outputs) {
        open_screens(sign, bundle);
    } else {
        (afresh ? players_restart : players_replace_bundle)(sign->players, bundle);
        outputs_apply(sign->outputs, bundle);
    }
    sign_refresh(sign);
}

static void sign_start(struct sign *sign)
{
    const struct daemon_options *options = sign->options;
    struct reload_listener listener = {.show = on_show, .changed = on_change, .data = sign};
    sign->reloader = reloader_create(options->config_path, options->state_directory, &listener);
    sign->alert = alert_create(options->state_directory, on_alert, sign);
    sign->service = service_create(is_alive, sign);
    sign->by_hand = !service_is_managed() && terminal_is_attached();
    if (sign->by_hand)
        sign->terminal = terminal_create(on_quit, sign);
}

/* The reloader goes last, as it runs the main context: by then nothing else can call back. */
static void sign_finish(struct sign *sign)
{
    g_clear_pointer(&sign->service, service_destroy);
    g_clear_pointer(&sign->server, server_destroy);
    g_clear_pointer(&sign->input, input_destroy);
    g_clear_pointer(&sign->outputs, outputs_destroy);
    g_clear_pointer(&sign->terminal, terminal_destroy);
    g_clear_pointer(&sign->players, players_destroy);
    g_clear_pointer(&sign->alert, alert_destroy);
    g_clear_pointer(&sign->reloader, reloader_destroy);
}

bool daemon_run(const struct daemon_options *options, GError **error)
{
    struct sign sign = {.options = options, .started_ns = clock_now_ns()};
    unsigned sources[] = {
        g_unix_signal_add(SIGHUP, on_hangup, &sign),
        g_unix_signal_add(SIGTERM, on_quit, &sign),
        g_unix_signal_add(SIGINT, on_quit, &sign),
        minute_timer_add(on_minute, &sign),
    };
    sign.server = server_create(options->socket_path, verbs_handle, &sign, error);
    bool started = sign.server != NULL;
    if (started) {
        log_start_background();
        sign_start(&sign);
        while (!sign.stopping)
            g_main_context_iteration(NULL, true);
        sign_finish(&sign);
        log_stop_background();
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        g_source_remove(sources[i]);
    return started;
}
