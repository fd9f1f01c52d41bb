#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "cli/caption.h"
#include "cli/command.h"
#include "cli/follower.h"
#include "cli/preview_window.h"
#include "cli/projector.h"
#include "config/hours.h"
#include "load/loader.h"

#define TICK_MS 16

struct preview {
    GMainLoop *loop;
    struct window *window;
    struct projector_request request; /* with the size that `projector` has */
    struct size shape;                /* of the sign; zero before the first load */
    struct bundle *bundle;
    struct projector *projector;
    char *problems; /* NULL before the first load */
    int64_t position_ns, ticked_ns;
    bool paused, stale;
};

static bool same_size(struct size a, struct size b)
{
    return a.width == b.width && a.height == b.height;
}

static void on_loaded(struct bundle *bundle, const char *problems, void *data)
{
    struct preview *preview = data;
    struct size shape = bundle ? projector_natural_size(bundle, preview->request.screen, true)
                               : (struct size){16, 9};

    if (*problems && g_strcmp0(problems, preview->problems) != 0)
        log_problems(problems);
    g_free(preview->problems);
    preview->problems = g_strdup(problems);
    if (!same_size(shape, preview->shape))
        window_resize(preview->window, projector_fit(shape, window_room()));
    preview->shape = shape;
    if (bundle != preview->bundle) {
        g_clear_pointer(&preview->projector, projector_destroy);
        bundle_unref(preview->bundle);
        preview->bundle = bundle_ref(bundle);
    }
    preview->stale = true;
}

static void fit_projector(struct preview *preview)
{
    struct size box = window_size(preview->window);
    struct size size = projector_fit(preview->shape, (struct size){MIN(box.width, VIEW_MAX_SIDE),
                                                                   MIN(box.height, VIEW_MAX_SIDE)});

    if (preview->projector && same_size(size, preview->request.size))
        return;
    preview->request.size = size;
    projector_destroy(preview->projector);
    preview->projector = projector_create(preview->bundle, &preview->request, NULL);
}

/* Later passes share the part of the bar that the first has. */
static double progress(const struct preview *preview)
{
    int64_t intro = projector_intro_ns(preview->projector);
    int64_t length = projector_length_ns(preview->projector), position = preview->position_ns;

    if (position > length)
        position = length > intro ? intro + (position - intro) % (length - intro) : length;
    return (double)position / (double)length;
}

static void paint(struct preview *preview)
{
    g_autofree char *time = caption_time(preview->position_ns);
    g_autofree char *title =
        g_strdup_printf("crawld preview %s%s", time, preview->paused ? " (paused)" : "");
    struct window_picture picture = {.title = title, .problems = preview->problems, .progress = -1};

    if (preview->bundle)
        fit_projector(preview);
    if (preview->projector) {
        picture.frame = projector_frame(preview->projector, preview->position_ns);
        if (preview->paused)
            picture.progress = progress(preview);
    }
    window_show(preview->window, &picture);
    preview->stale = false;
}

static void obey(struct preview *preview, struct window_event event)
{
    switch (event.kind) {
    case WINDOW_QUIT:
        g_main_loop_quit(preview->loop);
        break;
    case WINDOW_TOGGLE_PAUSE:
        preview->paused = !preview->paused;
        break;
    case WINDOW_STEP:
        preview->position_ns = MAX(0, preview->position_ns + llround(event.amount * NS_PER_SECOND));
        break;
    case WINDOW_SCRUB:
        if (preview->projector)
            preview->position_ns =
                llround(event.amount * (double)projector_length_ns(preview->projector));
        break;
    case WINDOW_REPAINT:
        break;
    }
    preview->stale = true;
}

static gboolean on_tick(void *data)
{
    struct preview *preview = data;
    int64_t now_ns = clock_now_ns();

    if (preview->projector && !preview->paused) {
        preview->position_ns += now_ns - preview->ticked_ns;
        preview->stale = true;
    }
    preview->ticked_ns = now_ns;
    for (struct window_event event; window_poll(preview->window, &event);)
        obey(preview, event);
    if (preview->stale && preview->problems)
        paint(preview);
    return G_SOURCE_CONTINUE;
}

static void play(struct preview *preview, const char *config_path)
{
    struct follower *follower = follower_create(config_path, on_loaded, preview);
    /* Below the loader and the watcher, which a slow desktop would otherwise starve. */
    guint tick = g_timeout_add_full(G_PRIORITY_LOW, TICK_MS, on_tick, preview, NULL);

    preview->loop = g_main_loop_new(NULL, FALSE);
    g_main_loop_run(preview->loop);
    g_source_remove(tick);
    follower_destroy(follower);
    projector_destroy(preview->projector);
    bundle_unref(preview->bundle);
    g_main_loop_unref(preview->loop);
    g_free(preview->problems);
}

static bool check_time(const char *text, GError **error)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    int64_t seconds;

    return hours_parse_time(text, zone, &seconds, error);
}

int main(int argc, char **argv)
{
    g_autofree char *at = NULL, *now = NULL, *screen = NULL;
    g_autoptr(GError) error = NULL;
    const char *config_path;
    const GOptionEntry options[] = {
        {"at", 0, 0, G_OPTION_ARG_STRING, &at, "Start paused at this moment", "SECONDS"},
        PROJECTOR_OPTIONS(&now, &screen),
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .summary = "Shows the sign in a window, and follows your edits as you save them.",
        .epilogue =
            "Space pauses. Left and Right step by a second, comma and full stop by a tenth,\n"
            "Page Up and Page Down by ten. Home restarts. Drag across to scrub. q quits.",
        .options = options,
        .config_path = &config_path,
    };

    loader_serve_if_child(argc, argv);
    g_set_prgname("crawld-preview");
    command_parse(&line, &argc, &argv);

    struct preview preview = {.request = {.screen = screen, .now = now, .upright = true},
                              .paused = at != NULL};
    if ((at && !command_parse_seconds("--at", at, &preview.position_ns, &error)) ||
        (now && !check_time(now, &error)))
        return command_usage_error("%s", error->message);
    preview.window = window_create(&error);
    if (!preview.window)
        return command_failure(error);
    play(&preview, config_path);
    window_destroy(preview.window);
    return EXIT_SUCCESS;
}
