#include "daemon/outputs.h"

#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "daemon/output.h"
#include "display/display.h"
#include "display/headless.h"

#define SHUTDOWN_PATIENCE_NS (3 * NS_PER_SECOND)
/* The kernel gives up on a stuck commit in up to three waits of 10 s. */
#define DEAD_NS (35 * NS_PER_SECOND)

struct outputs {
    struct output_host host;
    struct bundle *bundle;
    struct display *display; /* NULL when headless */
    GPtrArray *all;          /* of struct output, the unplugged and the retiring too */
    GPtrArray *connected;    /* the ones that callers see */
    bool surveyed;
    GError *obstacle; /* what keeps us from a screen that is not in the list */
    struct fault logged;
    enum output_state state;
    char *reason;
    const char *remedy;
    guint notice, patrol;
};

static struct output *connected_at(const struct outputs *outputs, size_t index)
{
    return outputs->connected->pdata[index];
}

static struct output *find_connector(const struct outputs *outputs, const char *connector)
{
    for (guint i = 0; connector && i < outputs->connected->len; i++)
        if (g_ascii_strcasecmp(connected_at(outputs, i)->screen->connector, connector) == 0)
            return connected_at(outputs, i);
    return NULL;
}

static struct output *find_state(const struct outputs *outputs, enum output_state state)
{
    for (guint i = 0; i < outputs->connected->len; i++)
        if (connected_at(outputs, i)->state == state)
            return connected_at(outputs, i);
    return NULL;
}

static struct output *find_lit(const struct outputs *outputs)
{
    for (guint i = 0; i < outputs->connected->len; i++) {
        struct output *output = connected_at(outputs, i);
        if (output->has_shown && output->state <= OUTPUT_DEGRADED)
            return output;
    }
    return NULL;
}

/* A screen that the settings name is expected to be there. */
static const char *find_missing(const struct outputs *outputs)
{
    const GPtrArray *named = outputs->bundle->settings->display.screens;
    for (guint i = 0; outputs->display && named && i < named->len; i++) {
        const struct screen_settings *screen = named->pdata[i];
        if (screen->enabled && screen->connector && !find_connector(outputs, screen->connector))
            return screen->connector;
    }
    return NULL;
}

/* A trouble that belongs to no screen in the list. False if there is none. */
static bool explain_absence(struct outputs *outputs)
{
    const char *missing = find_missing(outputs);
    if (outputs->obstacle) {
        outputs->reason = g_strdup(outputs->obstacle->message);
        outputs->remedy = screen_remedy(outputs->obstacle);
    } else if (missing) {
        outputs->reason = g_strdup_printf("%s is not connected", missing);
        outputs->remedy = "check its cable, and its name in display.screens against "
                          "`crawld outputs`";
    } else if (outputs->host.screens == 0) {
        outputs->reason = g_strdup("every connected screen is disabled");
        outputs->remedy = "enable one in display.screens";
    }
    return outputs->reason;
}

static void judge(struct outputs *outputs)
{
    g_clear_pointer(&outputs->reason, g_free);
    outputs->remedy = NULL;
    const struct output *troubled = find_state(outputs, OUTPUT_WAITING);
    troubled = troubled ? troubled : find_state(outputs, OUTPUT_DEGRADED);
    if (!outputs->host.awake && !troubled) {
        /* A television in standby may well look unplugged. */
        outputs->state = OUTPUT_ASLEEP;
        return;
    }
    if (!outputs->surveyed) {
        outputs->reason = g_strdup("looking for screens");
        outputs->remedy = "wait a moment";
    } else if (outputs->host.awake && explain_absence(outputs)) {
        fault_raise(&outputs->logged, "%s; %s", outputs->reason, outputs->remedy);
    } else {
        fault_clear(&outputs->logged);
        if (troubled) {
            outputs->reason =
                g_strdup_printf("%s: %s", troubled->screen->connector, troubled->reason);
            outputs->remedy = troubled->remedy;
        }
    }
    if (outputs->host.awake && !find_lit(outputs))
        outputs->state = OUTPUT_WAITING;
    else
        outputs->state = outputs->reason ? OUTPUT_DEGRADED : OUTPUT_PLAYING;
}

static gboolean on_notice(void *data)
{
    struct outputs *outputs = data;
    outputs->notice = 0;
    judge(outputs);
    outputs->host.listener.changed(outputs->host.listener.data);
    return G_SOURCE_REMOVE;
}

static void on_changed(struct output_host *host)
{
    struct outputs *outputs = (struct outputs *)host;
    if (!outputs->notice)
        outputs->notice = g_idle_add_full(G_PRIORITY_DEFAULT, on_notice, outputs, NULL);
}

static void on_doubted(struct output_host *host)
{
    struct outputs *outputs = (struct outputs *)host;
    if (outputs->display)
        display_doubt(outputs->display);
}

static void on_retired(struct output_host *host, struct output *output)
{
    g_ptr_array_remove(((struct outputs *)host)->all, output);
    output_destroy(output, 0);
}

static void configure(const struct outputs *outputs, struct output *output)
{
    output_configure(output, settings_screen(outputs->bundle->settings, output->screen->connector));
}

static struct output *find_screen(const struct outputs *outputs, const struct screen *screen)
{
    for (guint i = 0; i < outputs->all->len; i++) {
        struct output *output = outputs->all->pdata[i];
        if (!output->retiring && output->screen == screen)
            return output;
    }
    return NULL;
}

static void count_screens(struct outputs *outputs)
{
    outputs->host.screens = 0;
    for (guint i = 0; i < outputs->connected->len; i++)
        outputs->host.screens += connected_at(outputs, i)->settings.enabled;
    on_changed(&outputs->host);
}

static void on_surveyed(void *data, const struct survey *survey)
{
    struct outputs *outputs = data;
    for (guint i = 0; i < outputs->all->len; i++) {
        struct output *output = outputs->all->pdata[i];
        if (!output->retiring && !survey_find(survey, output->screen))
            output_retire(output);
    }
    g_ptr_array_set_size(outputs->connected, 0);
    for (guint i = 0; i < survey->sightings->len; i++) {
        const struct sighting *sighting = &g_array_index(survey->sightings, struct sighting, i);
        struct output *output = find_screen(outputs, sighting->screen);
        if (!output && sighting->modes->len > 0) {
            output = output_create(&outputs->host, sighting->screen);
            g_ptr_array_add(outputs->all, output);
            configure(outputs, output);
        }
        if (output)
            output_observe(output, sighting);
        if (sighting->modes->len > 0)
            g_ptr_array_add(outputs->connected, output);
    }
    outputs->surveyed = true;
    g_clear_error(&outputs->obstacle);
    if (survey->obstacles->len > 0)
        outputs->obstacle = g_error_copy(survey->obstacles->pdata[0]);
    count_screens(outputs);
}

static bool holds_screens(void *data)
{
    const struct outputs *outputs = data;
    return outputs->all->len > 0;
}

/* A screen that is stuck cannot say so itself. */
static gboolean on_patrol(void *data)
{
    const struct outputs *outputs = data;
    for (guint i = 0; i < outputs->connected->len; i++)
        output_report(connected_at(outputs, i));
    return G_SOURCE_CONTINUE;
}

struct outputs *outputs_create(struct bundle *bundle, const struct mode_request *headless,
                               const struct outputs_listener *listener)
{
    struct outputs *outputs = g_new0(struct outputs, 1);
    outputs->host = (struct output_host){
        .listener = *listener,
        .changed = on_changed,
        .doubted = on_doubted,
        .retired = on_retired,
    };
    outputs->all = g_ptr_array_new();
    outputs->connected = g_ptr_array_new();
    if (!headless)
        outputs->display =
            display_create(&(struct display_listener){on_surveyed, holds_screens, outputs});
    outputs_apply(outputs, bundle);
    outputs_set_awake(outputs, true);
    if (headless) {
        struct survey *survey = headless_survey(headless);
        on_surveyed(outputs, survey);
        survey_destroy(survey);
    }
    judge(outputs);
    return outputs;
}

void outputs_destroy(struct outputs *outputs)
{
    if (!outputs)
        return;
    int64_t deadline_ns = clock_now_ns() + SHUTDOWN_PATIENCE_NS;
    for (guint i = 0; i < outputs->all->len; i++)
        output_destroy(outputs->all->pdata[i], deadline_ns);
    display_destroy(outputs->display, deadline_ns);
    g_clear_handle_id(&outputs->notice, g_source_remove);
    g_clear_handle_id(&outputs->patrol, g_source_remove);
    g_ptr_array_unref(outputs->all);
    g_ptr_array_unref(outputs->connected);
    g_clear_error(&outputs->obstacle);
    fault_clear(&outputs->logged);
    bundle_unref(outputs->bundle);
    g_free(outputs->reason);
    g_free(outputs);
}

void outputs_apply(struct outputs *outputs, struct bundle *bundle)
{
    bundle_ref(bundle);
    bundle_unref(outputs->bundle);
    outputs->bundle = bundle;
    for (guint i = 0; i < outputs->all->len; i++) {
        struct output *output = outputs->all->pdata[i];
        if (!output->retiring)
            configure(outputs, output);
    }
    if (outputs->display)
        display_apply(outputs->display, &bundle->settings->display);
    count_screens(outputs);
}

void outputs_set_awake(struct outputs *outputs, bool awake)
{
    if (awake == outputs->host.awake)
        return;
    outputs->host.awake = awake;
    g_clear_handle_id(&outputs->patrol, g_source_remove);
    if (awake)
        outputs->patrol = g_timeout_add_seconds(1, on_patrol, outputs);
    for (guint i = 0; i < outputs->connected->len; i++)
        output_poke(connected_at(outputs, i));
    if (outputs->display)
        display_set_awake(outputs->display, awake);
    judge(outputs);
    on_changed(&outputs->host);
}

size_t outputs_count(const struct outputs *outputs)
{
    return outputs->connected->len;
}

struct output_status outputs_status(const struct outputs *outputs, size_t index)
{
    return output_describe(connected_at(outputs, index));
}

struct outputs_health outputs_health(const struct outputs *outputs)
{
    const GError *obstacle = outputs->obstacle;
    bool taken = g_error_matches(obstacle, SCREEN_ERROR, SCREEN_ERROR_OWNED) ||
                 g_error_matches(obstacle, SCREEN_ERROR, SCREEN_ERROR_CONSOLE);
    return (struct outputs_health){
        .state = outputs->state,
        .reason = outputs->reason,
        .remedy = outputs->remedy,
        .frames = outputs->host.frames,
        .dropped = outputs->host.dropped,
        .yielded = !outputs->surveyed || (taken && !find_lit(outputs)),
    };
}

bool outputs_are_alive(const struct outputs *outputs)
{
    /* A restart may free a stuck screen, but is not worth the picture on a good one. */
    bool any_dead = false;
    for (guint i = 0; i < outputs->connected->len; i++)
        any_dead |= output_stalled_ns(connected_at(outputs, i)) > DEAD_NS;
    return !any_dead || find_lit(outputs);
}

const struct view *outputs_view(const struct outputs *outputs, const char *connector)
{
    const struct output *output = find_connector(outputs, connector);
    output = output && output->stage ? output : find_lit(outputs);
    return output ? &output->view : NULL;
}

void outputs_screenshot(struct outputs *outputs, const char *connector, screenshot_done done,
                        void *data)
{
    struct output *output = connector ? find_connector(outputs, connector) : find_lit(outputs);
    g_autofree char *refusal = NULL;
    if (!connector)
        refusal =
            g_strdup_printf("no screen is lit: the sign is %s", output_state_name(outputs->state));
    else if (!output)
        refusal = g_strdup_printf("no screen is connected to %s", connector);
    else
        refusal = g_strdup_printf("%s is %s", connector, output_state_name(output->state));
    bool lit = output && output->stage && output->state <= OUTPUT_DEGRADED;
    output_shot_request(lit ? output : NULL, refusal, done, data);
}
