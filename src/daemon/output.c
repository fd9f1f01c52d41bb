#include "daemon/output.h"

#include <string.h>

#include "base/clock.h"
#include "base/log.h"

/* A modeset blanks a television for seconds, so a failed flip is first just tried again. */
#define FAILURES_BEFORE_MODESET 3
#define RETRY_STEP_NS (100 * NS_PER_MS)
#define RETRY_LONGEST_NS (700 * NS_PER_MS)

G_STATIC_ASSERT(SCREEN_BUFFERS == STAGE_BUFFERS);

static void step(struct output *output);

bool output_is_connected(const struct output *output)
{
    return !output->retiring && output->modes->len > 0;
}

bool output_should_play(const struct output *output)
{
    return output_is_connected(output) && output->settings.enabled && output->host->awake;
}

static void step_at(struct output *output, int64_t ns)
{
    g_source_set_ready_time(output->timer, (ns + 999) / 1000);
}

void output_poke(struct output *output)
{
    output->retry_ns = 0;
    if (!output_should_play(output))
        g_clear_error(&output->fault);
    if (!output->stage)
        output->progress_ns = clock_now_ns();
    /* A screen at play looks at its wishes on each turn, and an extra turn would upset its pace. */
    if (!output->stage || !output_should_play(output))
        step_at(output, 0);
    output_report(output);
}

static void drop_stage(struct output *output)
{
    g_clear_pointer(&output->stage, stage_destroy);
    output->has_shown = false;
    output_shot_refuse_all(output);
}

static void set_view(struct output *output, struct size panel, struct pixel_format format)
{
    struct view view = output_make_view(&output->settings, output->orientation, panel, format);
    struct view *old = &output->view;
    if (output->stage && view.rotation == old->rotation &&
        memcmp(&view.canvas, &old->canvas, sizeof view.canvas) == 0 &&
        memcmp(&view.visible, &old->visible, sizeof view.visible) == 0)
        return;
    stage_destroy(output->stage);
    output->view = view;
    output->stage = stage_create(&view, STAGE_LIVE);
    output->stage_has_drawn = false;
    output->pace.flowing = false;
    output->host->changed(output->host);
}

static void count_dropped(struct output *output, int dropped)
{
    output->dropped += dropped;
    output->host->dropped += dropped;
}

static void count_failure(struct output *output)
{
    output->failures = MIN(output->failures + 1, G_MAXINT16);
}

static void give_up_for_now(struct output *output)
{
    /* Probing on each try would disturb the screens that work. */
    if (!output->fault || output->fault->code != output->job.error->code)
        output->host->doubted(output->host);
    g_clear_error(&output->fault);
    output->fault = g_steal_pointer(&output->job.error);
    output->needs_modeset = true;
    output->retry_ns = clock_now_ns() + MIN(output->failures * RETRY_STEP_NS, RETRY_LONGEST_NS);
    drop_stage(output);
}

static void end_job(struct output *output)
{
    g_clear_error(&output->job.error);
    output->progress_ns = clock_now_ns();
    output_report(output);
    step(output);
}

static void work_light(void *data)
{
    struct output *output = data;
    struct output_job *job = &output->job;
    if (!job->ranked)
        job->ranked = output_rank_modes(job->offered, &job->wish);
    job->lit = output_light_best(output->screen, job->ranked, &job->error);
}

static void on_lit(void *data)
{
    struct output *output = data;
    struct output_job *job = &output->job;
    if (job->lit) {
        output->power = POWER_ON;
        output->mode = *job->lit;
        g_clear_error(&output->setback);
        output->setback = g_steal_pointer(&job->error);
        pace_init(&output->pace, mode_period_ns(&output->mode), output_adapts());
        const struct surface *buffer = &output->screen->buffers[0];
        set_view(output, (struct size){buffer->width, buffer->height}, output->screen->format);
    } else {
        output->power = POWER_UNKNOWN;
        count_failure(output);
        give_up_for_now(output);
    }
    end_job(output);
}

static void start_lighting(struct output *output)
{
    struct output_job *job = &output->job;
    if (output->needs_ranking) {
        g_clear_pointer(&job->ranked, g_array_unref);
        g_clear_pointer(&job->offered, g_array_unref);
        job->offered = g_array_copy(output->modes);
        job->wish = output_make_wish(output->screen, &output->settings, output->orientation,
                                     output->host->screens);
    }
    output->needs_ranking = output->needs_modeset = false;
    output->darkenings_seen = output->host->darkenings;
    drop_stage(output);
    output_report(output);
    worker_run(output->worker, work_light, on_lit);
}

static void work_darken(void *data)
{
    struct output *output = data;
    output->screen->ops->darken(output->screen, &output->job.error);
}

static void on_darkened(void *data)
{
    struct output *output = data;
    if (output->job.error && output_is_connected(output)) {
        output->power = POWER_UNKNOWN;
        count_failure(output);
        give_up_for_now(output);
    } else {
        output->power = POWER_OFF;
        output->host->darkenings++;
        g_clear_error(&output->fault);
        output->failures = 0;
    }
    end_job(output);
}

static void work_show(void *data)
{
    struct output *output = data;
    struct output_job *job = &output->job;
    screen_sleep_until(job->submit_ns);
    job->submit_ns = clock_now_ns();
    output->screen->ops->show(output->screen, job->damage, &job->showing, &job->error);
}

static void on_shown(void *data)
{
    struct output *output = data;
    struct output_job *job = &output->job;
    if (!job->error) {
        count_dropped(output, pace_shown(&output->pace, job->submit_ns, job->showing));
        output->frames++;
        output->host->frames++;
        output->has_shown = true;
        output->failures = 0;
        g_clear_error(&output->fault);
        if (output->needs_survey)
            output->host->doubted(output->host);
        output->needs_survey = false;
    } else {
        count_dropped(output, 1);
        count_failure(output);
        output->retry_ns = pace_skip(&output->pace);
        stage_forget_buffers(output->stage);
        if (output->failures >= FAILURES_BEFORE_MODESET || job->error->code == SCREEN_ERROR_SILENT)
            give_up_for_now(output);
    }
    end_job(output);
}

static void take_turn(struct output *output, int64_t now_ns)
{
    struct pace *pace = &output->pace;
    if (pace_wants_review(pace, now_ns))
        pace_review(pace, now_ns, clock_thread_cpu_ns());
    count_dropped(output, pace_begin(pace, now_ns));
    set_view(output, output->view.panel, output->view.format);

    int64_t when_ns = pace->due_ns;
    const struct outputs_listener *listener = &output->host->listener;
    const struct player *player = listener->player_for(
        listener->data, (const char *const *)output->settings.messages, when_ns);
    int slot = output->screen->back;
    enum stage_result result = stage_draw(
        output->stage, player, when_ns, &output->screen->buffers[slot], slot, &output->job.damage);
    if (result == STAGE_DRAWN) {
        output->job.submit_ns = pace_submit_ns(pace);
        worker_run(output->worker, work_show, on_shown);
    } else {
        step_at(output, pace_skip(pace));
    }
    /* The picture stands still when it should have moved. */
    if (result == STAGE_NOT_READY)
        count_dropped(output, output->stage_has_drawn);
    if (stage_is_lagging(output->stage))
        return;
    output->stage_has_drawn = true;
    output->progress_ns = now_ns;
    output_shot_serve(output, player, when_ns);
}

static void work_release(void *data)
{
    struct output *output = data;
    screen_unref(output->screen);
}

static void on_released(void *data)
{
    struct output *output = data;
    output->host->retired(output->host, output);
}

/* Screens share their card's memory, clocks and bandwidth, and the console's picture holds some
 * too. So a mode that was given up is worth another try once another screen has gone dark. */
static bool may_do_better(const struct output *output)
{
    return output->setback && output->darkenings_seen != output->host->darkenings;
}

/* Takes the next step from what is to what is wanted. */
static void step(struct output *output)
{
    if (worker_is_busy(output->worker))
        return;
    int64_t now_ns = clock_now_ns();
    if (output->retiring) {
        output->released = true;
        worker_run(output->worker, work_release, on_released);
    } else if (now_ns < output->retry_ns) {
        step_at(output, output->retry_ns);
    } else if (!output_should_play(output)) {
        drop_stage(output);
        if (output->power != POWER_OFF)
            worker_run(output->worker, work_darken, on_darkened);
    } else if (!output->stage || output->needs_modeset || output->needs_ranking ||
               may_do_better(output)) {
        start_lighting(output);
    } else {
        take_turn(output, now_ns);
    }
}

static gboolean on_timer(GSource *source, G_GNUC_UNUSED GSourceFunc callback, void *data)
{
    g_source_set_ready_time(source, -1);
    step(data);
    return G_SOURCE_CONTINUE;
}

struct output *output_create(struct output_host *host, struct screen *screen)
{
    static GSourceFuncs timer_functions = {.dispatch = on_timer};
    struct output *output = g_new0(struct output, 1);
    output->host = host;
    output->screen = screen_ref(screen);
    output->worker = worker_create("screen", output);
    output->modes = g_array_new(FALSE, FALSE, sizeof(struct mode));
    output->state = OUTPUT_WAITING;
    output->timer = g_source_new(&timer_functions, sizeof(GSource));
    g_source_set_callback(output->timer, NULL, output, NULL);
    g_source_attach(output->timer, NULL);
    return output;
}

void output_destroy(struct output *output, int64_t deadline_ns)
{
    output_shot_refuse_all(output);
    g_source_destroy(output->timer);
    g_source_unref(output->timer);
    if (!worker_settle(output->worker, deadline_ns))
        return;
    worker_destroy(output->worker);
    stage_destroy(output->stage);
    if (!output->released)
        screen_unref(output->screen);
    g_clear_pointer(&output->job.offered, g_array_unref);
    g_clear_pointer(&output->job.ranked, g_array_unref);
    g_clear_error(&output->job.error);
    g_clear_error(&output->fault);
    g_clear_error(&output->setback);
    g_array_unref(output->modes);
    g_strfreev(output->settings.messages);
    g_free(output->reason);
    g_free(output);
}

void output_observe(struct output *output, const struct sighting *sighting)
{
    output->orientation = sighting->orientation;
    bool changed = !modes_equal(output->modes, sighting->modes);
    if (changed) {
        /* A screen with no signal may come and go all night. */
        if (sighting->modes->len == 0 && output->host->awake)
            log_warning("%s: unplugged", output->screen->connector);
        g_array_unref(output->modes);
        output->modes = g_array_copy(sighting->modes);
        output->needs_ranking = true;
    }
    /* Events come in bursts: the modeset under way may be the cure for this very one. */
    if (output->has_shown)
        output->needs_modeset |= sighting->stale;
    else
        output->needs_survey |= sighting->stale;
    if (changed)
        output_poke(output);
}

void output_configure(struct output *output, const struct screen_settings *settings)
{
    struct screen_settings wanted = *settings;
    wanted.connector = NULL;
    wanted.messages = g_strdupv(settings->messages);
    if (output->screen->inherits_mode)
        wanted.mode = (struct mode_request){0};
    output->needs_ranking |= memcmp(&wanted.mode, &output->settings.mode, sizeof wanted.mode) != 0;
    g_strfreev(output->settings.messages);
    output->settings = wanted;
    /* A dark screen takes no turns, and status still tells how it is turned. */
    if (!output->stage && output->mode.millihertz)
        output->view =
            output_make_view(&wanted, output->orientation, output->view.panel, output->view.format);
    output_poke(output);
}

void output_retire(struct output *output)
{
    if (output_is_connected(output))
        log_info("%s: no longer available", output->screen->connector);
    output->retiring = true;
    output_shot_refuse_all(output);
    step_at(output, 0);
}
