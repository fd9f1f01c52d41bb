#include <malloc.h>
#include <stdio.h>

#include "page/painter.h"
#include "quality.h"
#include "races.h"
#include "simd/kernels.h"

/* Turns are short, so that a machine whose speed drifts slows everyone alike. */
#define TURN_FRAMES 240
/* Frames at the start of everyone's turn that go uncounted, as the last runner emptied the cache.
 */
#define WARM_UP 2
#define PEER_TURN_NS (40 * NS_PER_MS)

/* The shipped code in one set-up, or a peer. */
struct runner {
    const char *name;
    enum dress dress;
    int rotation;
    bool rgb565;
    const char *kernels;
    const struct peer *peer;

    struct show show;
    struct rehearsal *rehearsal;
    void *state;
    struct surface frames[2];

    GArray *timings;
    int64_t total_ns;
    double heap_mib;
    struct quality quality;
};

struct race {
    struct crawl_job job;
    double probe_scroll; /* where quality is measured */
    int64_t probe_ns;
};

static double heap_mib(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / (1 << 20);
}

/* Paints the whole text for the peers, and finds a moment when it fills the plane. */
static struct race prepare(const struct show *show, struct size size)
{
    struct race race = {.probe_ns = show->start_ns - 7 * NS_PER_SECOND / 3 - 12345678};
    race.probe_ns -= player_intro_ns(show->player);
    struct scene scene;
    scene_init(&scene);
    player_scene_at(show->player, race.probe_ns, (double)size.height / size.width, &scene);
    const struct scene_strip *strip = &g_array_index(scene.strips, struct scene_strip, 0);
    int width = (int)lround(strip->plane.width * size.width);
    int height = (int)ceil(strip->sheet->aspect * width);
    ptrdiff_t pitch = (width + 63) & -64;
    race.job =
        (struct crawl_job){size, strip->plane, {g_malloc0(pitch * height), width, height, pitch}};
    race.probe_scroll = strip->risen * width;
    if (race.probe_scroll < strip->plane.depth * size.height + 2)
        g_error("the text is too short to fill this plane");

    struct painter *painter = painter_create();
    for (int y = 0; y < height; y += 64)
        painter_paint(
            painter, strip->sheet, (struct size){width, height}, y,
            &(struct surface){race.job.page.pixels + y * pitch, width, MIN(64, height - y), pitch});
    painter_destroy(painter);
    scene_finish(&scene);
    return race;
}

static void start_ours(struct runner *runner, const struct race *race)
{
    struct size size = race->job.screen;
    struct size panel = runner->rotation % 180 ? (struct size){size.height, size.width} : size;
    struct view view =
        view_make(panel, runner->rotation, runner->rgb565 ? PIXEL_RGB565 : PIXEL_XRGB8888, 0, NULL);
    g_setenv("CRAWLD_CPU", runner->kernels ? runner->kernels : "", true);
    double before = heap_mib() + 2.0 * size.width * size.height * view.format.bytes / (1 << 20);
    runner->rehearsal = rehearsal_create(runner->show.player, &view, STAGE_LIVE);
    if (runner->dress == DRESS_PLAIN && !runner->rotation && !runner->rgb565)
        runner->quality = quality_of(&race->job, race->probe_scroll,
                                     rehearsal_frame(runner->rehearsal, race->probe_ns));
    for (int frame = -60; frame < 0; frame++)
        rehearsal_frame(runner->rehearsal, runner->show.start_ns + frame * FRAME_NS);
    runner->heap_mib = heap_mib() - before;
}

static void start_peer(struct runner *runner, const struct race *race)
{
    const struct crawl_job *job = &race->job;
    ptrdiff_t pitch = (4L * job->screen.width + 63) & -64;
    for (int i = 0; i < 2; i++)
        runner->frames[i] = (struct surface){g_aligned_alloc0(job->screen.height, pitch, 4096),
                                             job->screen.width, job->screen.height, pitch};
    runner->name = runner->peer->name;
    runner->state = runner->peer->start(job);
    runner->peer->draw(runner->state, job, race->probe_scroll, &runner->frames[0]);
    if (runner->peer != &peer_memset)
        runner->quality = quality_of(job, race->probe_scroll, &runner->frames[0]);
}

/* The total is over all threads, so it includes the worker's typesetting. */
static void take_our_turn(struct runner *runner, int turn, int turns)
{
    int first = runner->show.frames * turn / turns;
    for (int frame = first - WARM_UP; frame < first; frame++)
        rehearsal_frame(runner->rehearsal, runner->show.start_ns + frame * FRAME_NS);

    int64_t turn_start = clock_process_cpu_ns();
    int64_t start = clock_thread_cpu_ns();
    for (int frame = first; frame < runner->show.frames * (turn + 1) / turns; frame++) {
        rehearsal_frame(runner->rehearsal, runner->show.start_ns + frame * FRAME_NS);
        int64_t cost = clock_thread_cpu_ns() - start;
        g_array_append_val(runner->timings, cost);
        start += cost;
    }
    /* The worker may still be busy with a band that this turn asked for. */
    g_usleep(3000);
    runner->total_ns += clock_process_cpu_ns() - turn_start;
}

static int64_t peer_clock(const struct runner *runner)
{
    return runner->peer->spent_ns ? runner->peer->spent_ns(runner->state) : clock_thread_cpu_ns();
}

static void take_peer_turn(struct runner *runner, const struct race *race, int turn, int turns)
{
    double least = race->job.plane.depth * race->job.screen.height + 2;
    double scroll = least + (race->probe_scroll - least) * turn / turns;
    int64_t until = runner->total_ns + PEER_TURN_NS;
    for (int frame = 0; runner->total_ns < until; frame++) {
        int64_t start = peer_clock(runner);
        runner->peer->draw(runner->state, &race->job, scroll + fmod(frame * 1.37, 20),
                           &runner->frames[frame % 2]);
        int64_t cost = peer_clock(runner) - start;
        if (frame < WARM_UP)
            continue;
        g_array_append_val(runner->timings, cost);
        runner->total_ns += cost;
    }
}

static double mean_ms(const struct runner *runner)
{
    return (double)runner->total_ns / runner->timings->len / NS_PER_MS;
}

static void print_table(struct runner *runners, int count)
{
    double fastest_peer = INFINITY;
    for (int i = 0; i < count; i++)
        if (runners[i].peer && runners[i].peer != &peer_memset)
            fastest_peer = fmin(fastest_peer, mean_ms(&runners[i]));
    printf("  %-22s %8s %8s %8s %8s %8s %12s %9s\n", "", "mean ms", "median", "p99", "x peer",
           "x text", "dB all/far", "heap MiB");
    for (struct runner *runner = runners; runner < runners + count; runner++) {
        printf("  %-22s %8.3f %8.3f %8.3f %8.2f %8.2f", runner->name, mean_ms(runner),
               quantile_ms(runner->timings, 0.5), quantile_ms(runner->timings, 0.99),
               fastest_peer / mean_ms(runner), mean_ms(runner) / mean_ms(runners));
        if (runner->quality.whole > 0)
            printf("  %4.1f / %4.1f", runner->quality.whole, runner->quality.far);
        else
            printf(" %12s", "");
        printf(runner->peer ? "\n" : " %9.1f\n", runner->heap_mib);
    }
}

static void stop(struct runner *runner)
{
    g_array_unref(runner->timings);
    if (runner->peer) {
        runner->peer->stop(runner->state);
        g_aligned_free(runner->frames[0].pixels);
        g_aligned_free(runner->frames[1].pixels);
    } else {
        rehearsal_destroy(runner->rehearsal);
        show_close(&runner->show);
    }
}

void race_crawl(const struct content *content, struct size size, bool classic, bool ours_only)
{
    /* The set below the best: SSSE3 on a processor with AVX2. */
    const char *lesser = kernels_supported(kernels_supported(2) ? 1 : 0)->name;
    g_autofree char *lesser_name = g_strdup_printf("text, %s", lesser);
    struct runner runners[] = {
        {.name = "crawld text"},
        {.name = "stars, fade and logo", .dress = DRESS_DEFAULT},
        {.name = "text, turned 90", .rotation = 90},
        {.name = "text, turned 180", .rotation = 180},
        {.name = "text, turned 270", .rotation = 270},
        {.name = "text, RGB565", .rgb565 = true},
        {.name = lesser_name, .kernels = lesser},
        {.name = "full-colour page", .dress = DRESS_PICTURE},
        {.peer = &peer_memset},
        {.peer = &peer_libyuv},
        {.peer = &peer_pixman},
        {.peer = &peer_opencv},
        {.peer = &peer_numpy},
    };
    int count = G_N_ELEMENTS(runners) - (ours_only ? 3 : 0);
    for (int i = 0; i < count; i++)
        if (!runners[i].peer)
            runners[i].show = show_open(content, classic, runners[i].dress, size.width);
    struct race race = prepare(&runners[0].show, size);
    for (int i = 0; i < count; i++) {
        runners[i].timings = g_array_new(false, false, sizeof(int64_t));
        (runners[i].peer ? start_peer : start_ours)(&runners[i], &race);
    }

    int turns = CLAMP(runners[0].show.frames / TURN_FRAMES, 1, 16);
    for (int turn = 0; turn < turns; turn++) {
        for (int i = 0; i < count; i++) {
            if (runners[i].peer)
                take_peer_turn(&runners[i], &race, turn, turns);
            else
                take_our_turn(&runners[i], turn, turns);
        }
    }

    printf("\n%dx%d, %s geometry, a pass of %d frames\n", size.width, size.height,
           classic          ? "classic"
           : content->crawl ? "given"
                            : "default",
           runners[0].show.frames);
    print_table(runners, count);
    for (int i = 0; i < count; i++)
        stop(&runners[i]);
    g_free(race.job.page.pixels);
}
