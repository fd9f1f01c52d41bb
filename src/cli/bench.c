/* `crawld bench`: which sizes and rates this board holds with this config. */
#include "cli/bench.h"

#include <stdio.h>

#include "base/timings.h"
#include "cli/command.h"
#include "load/loader.h"
#include "stage/rehearsal.h"

#define FRAME_NS (NS_PER_SECOND / 60)
/* The intro and one pass are each sampled at this many places, for this long in all at most. */
#define PLACES 8
#define BUDGET_NS (400 * NS_PER_MS)
#define FRAMES_AT_A_PLACE 20

/* The cost of the slow frames of a stretch of the show. */
static int64_t time_stretch(struct rehearsal *rehearsal, int64_t from_ns, int64_t length_ns)
{
    g_autoptr(GArray) timings = g_array_new(false, false, sizeof(int64_t));
    int64_t deadline = clock_now_ns() + BUDGET_NS;
    for (int place = 0; place < PLACES && (place < 2 || clock_now_ns() < deadline); place++) {
        /* Out of order, so that a slow board that stops early has still seen both halves. */
        int64_t when = from_ns + length_ns / PLACES * ((3 + place * 3) % PLACES);
        /* A jump paints a screenful of bands and fills both buffers, which playing never does. */
        for (int frame = -STAGE_BUFFERS; frame < FRAMES_AT_A_PLACE; frame++) {
            int64_t start = clock_thread_cpu_ns();
            rehearsal_frame(rehearsal, when += FRAME_NS);
            int64_t cost = clock_thread_cpu_ns() - start;
            if (frame >= 0)
                g_array_append_val(timings, cost);
        }
    }
    return timings_quantile(timings, 0.95);
}

static void print_verdict(int64_t cost_ns)
{
    static const int rates[] = {120, 60, 50, 30};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        if (stage_holds_rate(cost_ns, rates[i] * 1000)) {
            printf("holds %d Hz\n", rates[i]);
            return;
        }
    }
    puts("too slow");
}

static void time_size(const struct player *player, const struct screen_settings *screen,
                      struct size size)
{
    struct view view =
        view_make(size, screen->rotate, PIXEL_XRGB8888, screen->margin, &screen->wall);
    g_autoptr(rehearsal_t) rehearsal = rehearsal_create(player, &view, STAGE_LIVE);
    int64_t intro_ns = player_intro_ns(player);
    int64_t pass_ns = player_pass_ns(player);
    int64_t intro = intro_ns ? time_stretch(rehearsal, 0, intro_ns) : 0;
    int64_t show = time_stretch(rehearsal, intro_ns + pass_ns, pass_ns);
    printf("%5dx%-5d %7.2f ms %7.2f ms   ", size.width, size.height, (double)intro / NS_PER_MS,
           (double)show / NS_PER_MS);
    print_verdict(MAX(intro, show));
}

int bench_command(int argc, char **argv)
{
    static const struct size usual[] = {{800, 480},   {1280, 720},  {1366, 768},
                                        {1920, 1080}, {2560, 1440}, {3840, 2160}};
    const char *config_path = NULL;
    g_autofree char *size_text = NULL;
    const GOptionEntry options[] = {
        {"size", 0, 0, G_OPTION_ARG_STRING, &size_text, "Try only this panel size", "WxH"},
        {0},
    };
    command_parse(
        &(struct command_line){
            .summary = "Measure which screen sizes and rates this board holds with a config.",
            .options = options,
            .config_path = &config_path,
        },
        &argc, &argv);

    g_autoptr(GError) error = NULL;
    struct size asked = {0};
    if (size_text && !command_parse_size(size_text, &asked, &error))
        return command_usage_error("--size: %s", error->message);
    g_autoptr(bundle_t) bundle =
        loader_load(&(struct load_request){.config_path = config_path}, &error);
    if (!bundle)
        return command_failure(error);

    const struct screen_settings *screen = settings_screen(bundle->settings, NULL);
    g_autoptr(player_t) player = player_create(bundle, (const char *const *)screen->messages,
                                               (struct moment){0, clock_now().unix_ns});
    printf("Time to draw a frame (95th percentile) with the %s kernels:\n\n%-11s %10s %10s\n",
           stage_kernel_name(), " Panel", "Intro", "Show");
    for (size_t i = 0; i < (size_text ? 1 : G_N_ELEMENTS(usual)); i++) {
        time_size(player, screen, size_text ? asked : usual[i]);
        (void)fflush(stdout);
    }
    puts("\nA rate holds when a frame takes at most half of its period. Frames were drawn in\n"
         "ordinary memory; `crawlctl status` counts any that the real screen drops.");
    return 0;
}
