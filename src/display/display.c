#include "display/display.h"

#include <glib-unix.h>

#include "base/clock.h"
#include "display/cec.h"
#include "display/console.h"
#include "display/devices.h"
#include "display/hotplug.h"
#include "display/worker.h"

/* No event says that another program has let go of a card, or that an EDID can now be read. */
#define RETRY_BLOCKED_MS 500
/* A probe is slow and can make a screen flicker. */
#define RETRY_SLOWLY_MS 5000
#define HANDOVER_POLL_MS 10
#define HANDOVER_PATIENCE_NS (3 * NS_PER_SECOND)
/* Some televisions answer a modeset by pulsing the hotplug pin, which must not cause another. */
#define BOUNCE_QUIET_NS (5 * NS_PER_SECOND)

/* What prompts a survey. */
struct prompt {
    char *device; /* NULL for any */
    bool leaving, resumed;
    GPtrArray *cables; /* "NODE CONNECTOR" for each cable event */
};

struct display {
    struct display_listener listener;
    struct worker *worker;
    struct hotplug *hotplug;
    struct cec *cec;
    guint leave_watch, enter_watch, timer;
    bool started, awake, uses_cec, wants_survey;
    struct prompt next;
    struct survey *survey;
    int64_t stirred_ns, leaving_since_ns;

    /* The worker's. */
    struct prompt current;
    struct devices *devices;
    struct survey *fresh, *old;
};

static void request_survey(struct display *display);

static struct survey *survey_from_behind(void)
{
    struct survey *survey = survey_create();
    g_ptr_array_add(survey->obstacles,
                    g_error_new(SCREEN_ERROR, SCREEN_ERROR_CONSOLE,
                                "another console is in front of tty%d", console_number()));
    return survey;
}

static void take_survey(void *data)
{
    struct display *display = data;
    /* Again each time, as a boot splash resets the console when it ends. */
    console_claim();
    if (display->current.leaving || !console_is_in_front()) {
        g_clear_pointer(&display->devices, devices_destroy);
        display->fresh = survey_from_behind();
        return;
    }
    if (!display->devices)
        display->devices = devices_create(DEVICES_TO_DRIVE);
    display->fresh = devices_survey(display->devices, display->current.device);
}

static bool differs(const struct survey *before, const struct sighting *now)
{
    const struct sighting *then = before ? survey_find(before, now->screen) : NULL;
    return then ? !modes_equal(then->modes, now->modes) : now->modes->len > 0;
}

static bool had_cable_event(const struct prompt *prompt, const struct screen *screen, uint32_t id)
{
    g_autofree char *node = realpath(screen->device, NULL);
    g_autofree char *event = g_strdup_printf("%s %u", node ? node : "", id);
    return g_ptr_array_find_with_equal_func(prompt->cables, event, g_str_equal, NULL);
}

/* A cable that was out and in again before we looked leaves no trace but its event. Returns
 * whether any screen came, went or changed. */
static bool mark_stale(struct display *display, struct survey *survey)
{
    bool changed = false;
    for (guint i = 0; i < survey->sightings->len; i++)
        changed |= differs(display->survey, &g_array_index(survey->sightings, struct sighting, i));

    const struct prompt *prompt = &display->current;
    int64_t now_ns = clock_now_ns();
    bool may_bounce = prompt->cables->len > 0 && now_ns - display->stirred_ns > BOUNCE_QUIET_NS;
    bool stirred = changed;
    for (guint i = 0; i < survey->sightings->len; i++) {
        struct sighting *sighting = &g_array_index(survey->sightings, struct sighting, i);
        sighting->stale |=
            prompt->resumed ||
            (may_bounce && (had_cable_event(prompt, sighting->screen, sighting->id) ||
                            (!changed && had_cable_event(prompt, sighting->screen, 0))));
        stirred |= sighting->stale;
    }
    if (stirred)
        display->stirred_ns = now_ns;
    return changed;
}

static void tell_televisions(struct display *display)
{
    if (!display->uses_cec)
        return;
    if (!display->cec)
        display->cec = cec_create();
    cec_set_power(display->cec, display->awake);
}

/* 0 where an event will tell of any change. */
static guint retry_ms(const struct survey *survey, bool awake)
{
    for (guint i = 0; i < survey->obstacles->len; i++) {
        const GError *obstacle = survey->obstacles->pdata[i];
        /* Asleep too: the screen can only be powered down once it is ours. */
        if (obstacle->code == SCREEN_ERROR_OWNED)
            return survey_has_connection(survey) ? RETRY_SLOWLY_MS : RETRY_BLOCKED_MS;
    }
    if (!awake)
        return 0;
    if (survey->obstacles->len > 0)
        return RETRY_SLOWLY_MS;
    for (guint i = 0; i < survey->sightings->len; i++)
        if (g_array_index(survey->sightings, struct sighting, i).unidentified)
            return RETRY_SLOWLY_MS;
    return 0;
}

static gboolean on_retry(void *data)
{
    struct display *display = data;
    display->timer = 0;
    request_survey(display);
    return G_SOURCE_REMOVE;
}

static void rest(void *data)
{
    struct display *display = data;
    guint delay_ms = retry_ms(display->survey, display->awake);
    if (display->wants_survey)
        request_survey(display);
    else if (delay_ms)
        display->timer = g_timeout_add(delay_ms, on_retry, display);
}

static void allow_switch(G_GNUC_UNUSED void *data)
{
    console_allow_switch();
}

/* The next console can only have the cards once we have closed them. */
static gboolean try_handover(void *data)
{
    struct display *display = data;
    if (display->listener.holds_screens(display->listener.data) &&
        clock_now_ns() - display->leaving_since_ns < HANDOVER_PATIENCE_NS)
        return G_SOURCE_CONTINUE;
    display->timer = 0;
    display->current.leaving = false;
    worker_run(display->worker, allow_switch, rest);
    return G_SOURCE_REMOVE;
}

static void drop_old_survey(void *data)
{
    struct display *display = data;
    g_clear_pointer(&display->old, survey_destroy);
}

static void on_old_survey_dropped(void *data)
{
    struct display *display = data;
    if (display->current.leaving)
        display->timer = g_timeout_add(HANDOVER_POLL_MS, try_handover, display);
    else
        rest(display);
}

static void on_surveyed(void *data)
{
    struct display *display = data;
    bool changed = mark_stale(display, display->fresh);
    if (changed || !display->survey || display->current.resumed)
        tell_televisions(display);
    display->old = display->survey;
    display->survey = g_steal_pointer(&display->fresh);
    display->listener.surveyed(display->listener.data, display->survey);
    worker_run(display->worker, drop_old_survey, on_old_survey_dropped);
}

static void prompt_finish(struct prompt *prompt)
{
    g_free(prompt->device);
    g_clear_pointer(&prompt->cables, g_ptr_array_unref);
}

static struct prompt prompt_make(const char *device)
{
    return (struct prompt){.device = g_strdup(device),
                           .cables = g_ptr_array_new_with_free_func(g_free)};
}

static void request_survey(struct display *display)
{
    display->wants_survey = true;
    if (!display->started || worker_is_busy(display->worker) || display->current.leaving)
        return;
    display->wants_survey = false;
    g_clear_handle_id(&display->timer, g_source_remove);
    prompt_finish(&display->current);
    display->current = display->next;
    display->next = prompt_make(display->current.device);
    worker_run(display->worker, take_survey, on_surveyed);
}

static void on_hotplug(void *data, const struct hotplug_event *event)
{
    struct display *display = data;
    if (event->kind == HOTPLUG_CEC) {
        tell_televisions(display);
        return;
    }
    if (event->kind == HOTPLUG_CABLE && event->device)
        g_ptr_array_add(display->next.cables,
                        g_strdup_printf("%s %u", event->device, event->connector));
    display->next.resumed |= event->kind == HOTPLUG_RESUME;
    request_survey(display);
}

static gboolean on_console_leave(void *data)
{
    struct display *display = data;
    display->next.leaving = true;
    display->leaving_since_ns = clock_now_ns();
    request_survey(display);
    return G_SOURCE_CONTINUE;
}

static gboolean on_console_enter(void *data)
{
    request_survey(data);
    return G_SOURCE_CONTINUE;
}

struct display *display_create(const struct display_listener *listener)
{
    struct display *display = g_new0(struct display, 1);
    display->listener = *listener;
    display->awake = true;
    display->next = prompt_make(NULL);
    display->worker = worker_create("probe", display);
    display->hotplug = hotplug_create(on_hotplug, display);
    if (console_number()) {
        display->leave_watch = g_unix_signal_add(CONSOLE_LEAVE_SIGNAL, on_console_leave, display);
        display->enter_watch = g_unix_signal_add(CONSOLE_ENTER_SIGNAL, on_console_enter, display);
    }
    return display;
}

void display_destroy(struct display *display, int64_t deadline_ns)
{
    if (!display)
        return;
    hotplug_destroy(display->hotplug);
    g_clear_handle_id(&display->timer, g_source_remove);
    cec_destroy(display->cec, deadline_ns);
    bool settled = worker_settle(display->worker, deadline_ns);
    if (settled) {
        worker_destroy(display->worker);
        survey_destroy(display->survey);
        survey_destroy(display->fresh);
        survey_destroy(display->old);
        devices_destroy(display->devices);
        prompt_finish(&display->current);
        prompt_finish(&display->next);
    }
    console_restore();
    g_clear_handle_id(&display->leave_watch, g_source_remove);
    g_clear_handle_id(&display->enter_watch, g_source_remove);
    if (settled)
        g_free(display);
}

void display_apply(struct display *display, const struct display_settings *settings)
{
    bool gains_cec = settings->cec && !display->uses_cec;
    display->uses_cec = settings->cec;
    if (gains_cec && display->survey)
        tell_televisions(display);
    if (display->started && g_strcmp0(settings->device, display->next.device) == 0)
        return;
    display->started = true;
    g_free(display->next.device);
    display->next.device = g_strdup(settings->device);
    request_survey(display);
}

void display_set_awake(struct display *display, bool awake)
{
    if (awake == display->awake)
        return;
    display->awake = awake;
    /* Waking sets the modes anew. */
    display->stirred_ns = clock_now_ns();
    tell_televisions(display);
    if (awake)
        request_survey(display);
}

void display_doubt(struct display *display)
{
    display->stirred_ns = clock_now_ns();
    request_survey(display);
}
