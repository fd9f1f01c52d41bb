/* An output's state in words. */
#include "base/clock.h"
#include "base/log.h"
#include "daemon/output.h"

#define STALL_NS (5 * NS_PER_SECOND)

struct verdict {
    enum output_state state;
    char *reason;
    const char *remedy;
    bool routine; /* not worth a warning */
};

const char *output_state_name(enum output_state state)
{
    static const char *const names[] = {
        [OUTPUT_PLAYING] = "playing", [OUTPUT_DEGRADED] = "degraded", [OUTPUT_WAITING] = "waiting",
        [OUTPUT_ASLEEP] = "asleep",   [OUTPUT_OFF] = "off",
    };
    return names[state];
}

int64_t output_stalled_ns(const struct output *output)
{
    return output_should_play(output) ? clock_now_ns() - output->progress_ns : 0;
}

static struct verdict verdict_of(enum output_state state, char *reason, const char *remedy)
{
    return (struct verdict){.state = state, .reason = reason, .remedy = remedy};
}

static struct verdict judge_picture(const struct output *output)
{
    const struct mode_request *request = &output->settings.mode;
    if (output->setback)
        return verdict_of(OUTPUT_DEGRADED,
                          g_strdup_printf("it had to give up %s", output->setback->message),
                          screen_remedy(output->setback));
    if (!output->needs_ranking && !output_mode_meets(&output->mode, request))
        return verdict_of(OUTPUT_DEGRADED,
                          g_strdup("the screen does not offer the mode that is set"),
                          "set a mode that `crawld outputs` lists, or \"auto\"");
    if (output->pace.divisor > 1)
        return verdict_of(OUTPUT_DEGRADED,
                          g_strdup_printf("the board cannot keep up, so it shows one refresh in %d",
                                          output->pace.divisor),
                          "set a smaller display.mode; `crawld bench` tells what this board holds");
    return verdict_of(OUTPUT_PLAYING, NULL, NULL);
}

static struct verdict judge(const struct output *output)
{
    if (output->fault)
        return verdict_of(output_should_play(output) ? OUTPUT_WAITING : OUTPUT_DEGRADED,
                          g_strdup(output->fault->message), screen_remedy(output->fault));
    if (!output->settings.enabled)
        return verdict_of(OUTPUT_OFF, NULL, NULL);
    if (!output->host->awake)
        return verdict_of(OUTPUT_ASLEEP, NULL, NULL);
    if (output_stalled_ns(output) > STALL_NS && worker_is_busy(output->worker))
        return verdict_of(OUTPUT_WAITING, g_strdup("the driver does not answer"),
                          SCREEN_DRIVER_REMEDY);
    if (output_stalled_ns(output) > STALL_NS)
        return verdict_of(OUTPUT_WAITING, g_strdup("the picture is slow to be painted"),
                          "if this lasts, use smaller pictures or another font");
    if (!output->has_shown)
        return (struct verdict){OUTPUT_WAITING, g_strdup("no frame has been shown yet"),
                                "wait a moment", true};
    return judge_picture(output);
}

static void log_verdict(const struct output *output, const struct verdict *verdict)
{
    const struct screen *screen = output->screen;
    if (verdict->state <= OUTPUT_DEGRADED && output->has_shown &&
        (output->state > OUTPUT_DEGRADED || !verdict->reason)) {
        g_autofree char *mode = mode_name(&output->mode);
        log_info("%s: playing at %s on %s (%s)", screen->connector, mode, screen->device,
                 screen->backend);
    }
    if (verdict->reason && !verdict->routine)
        log_warning("%s: %s; %s", screen->connector, verdict->reason, verdict->remedy);
    else if (verdict->state >= OUTPUT_ASLEEP)
        log_info("%s: %s", screen->connector, output_state_name(verdict->state));
}

void output_report(struct output *output)
{
    if (!output_is_connected(output))
        return;
    struct verdict verdict = judge(output);
    if (verdict.state != output->state || g_strcmp0(verdict.reason, output->reason) != 0) {
        log_verdict(output, &verdict);
        output->host->changed(output->host);
        output->state = verdict.state;
        output->remedy = verdict.remedy;
        g_free(output->reason);
        output->reason = g_steal_pointer(&verdict.reason);
    }
    g_free(verdict.reason);
}

struct output_status output_describe(const struct output *output)
{
    double refresh_hz = output->mode.millihertz / 1000.0;
    return (struct output_status){
        .connector = output->screen->connector,
        .device = output->screen->device,
        .backend = output->screen->backend,
        .state = output->state,
        .reason = output->reason,
        .remedy = output->remedy,
        .mode = output->mode.size,
        .refresh_hz = refresh_hz,
        .frame_hz = refresh_hz / MAX(output->pace.divisor, 1),
        .frames = output->frames,
        .dropped = output->dropped,
        .view = output->mode.millihertz ? &output->view : NULL,
        .playlist = (const char *const *)output->settings.messages,
    };
}
