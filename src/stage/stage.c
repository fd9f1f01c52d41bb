#include "stage/stage.h"

#include "render/renderer.h"
#include "stage/band_cache.h"

G_STATIC_ASSERT(STAGE_BUFFERS == RENDERER_BUFFERS);

/* How long a slow board gets to paint a screenful of bands before they are due. */
#define LOOK_AHEAD_NS (500 * NS_PER_MS)
#define LOOK_EVERY_NS (40 * NS_PER_MS)
#define CATCH_UP_LOOKS_A_FRAME 4

enum picture {
    PICTURE_NONE,
    PICTURE_SHOW,
    PICTURE_ALERT,
};

struct stage {
    struct renderer *renderer;
    struct band_cache *bands;
    struct scene scene;
    double tallness;
    enum stage_pace pace;
    enum picture picture; /* drawn last */
    bool lagging;
    int64_t looked_ns, last_ns;
    uint64_t cast; /* stands for the sheets on the plane at the last look ahead */
    int64_t drawn_ns, catch_up_ns, caught_up_ns;
};

struct stage *stage_create(const struct view *view, enum stage_pace pace)
{
    struct stage *stage = g_new0(struct stage, 1);
    stage->renderer = renderer_create(view, kernels_choose());
    stage->bands = band_cache_create(pace == STAGE_LIVE);
    scene_init(&stage->scene);
    stage->tallness = (double)view->canvas.height / view->canvas.width;
    stage->pace = pace;
    stage->looked_ns = INT64_MIN;
    return stage;
}

void stage_destroy(struct stage *stage)
{
    if (!stage)
        return;
    renderer_destroy(stage->renderer);
    band_cache_destroy(stage->bands);
    scene_finish(&stage->scene);
    g_free(stage);
}

static bool gather(struct stage *stage, int64_t when_ns)
{
    return renderer_arrange(stage->renderer, &stage->scene,
                            band_cache_source(stage->bands, when_ns));
}

static bool arrange(struct stage *stage, const struct player *player, int64_t when_ns)
{
    player_scene_at(player, when_ns, stage->tallness, &stage->scene);
    return gather(stage, when_ns);
}

/* A reload brings in sheets sooner than we look ahead, and some of their bands have scrolled out
 * of sight by then. So when the sheets change, each frame in between gets a look too. */
static void look_ahead(struct stage *stage, const struct player *player, int64_t when_ns)
{
    arrange(stage, player, when_ns + LOOK_AHEAD_NS);
    uint64_t cast = 0;
    for (guint i = 0; i < stage->scene.strips->len; i++)
        cast += g_array_index(stage->scene.strips, struct scene_strip, i).sheet->id;
    if (cast != stage->cast) {
        stage->catch_up_ns = when_ns;
        stage->caught_up_ns = when_ns + LOOK_AHEAD_NS;
    }
    stage->cast = cast;
}

static void catch_up(struct stage *stage, const struct player *player, int64_t when_ns)
{
    int64_t frame_ns = CLAMP(when_ns - stage->drawn_ns, NS_PER_MS, LOOK_EVERY_NS);
    stage->drawn_ns = when_ns;
    for (int i = 0; i < CATCH_UP_LOOKS_A_FRAME && stage->catch_up_ns < stage->caught_up_ns; i++) {
        stage->catch_up_ns = MAX(stage->catch_up_ns, when_ns) + frame_ns;
        arrange(stage, player, stage->catch_up_ns);
    }
}

/* An alert is a cut, which nobody saw coming. Until it is painted the show moves on, and it stays
 * until the show is painted again. */
static enum stage_result draw(struct stage *stage, const struct player *player, int64_t when_ns,
                              const struct surface *buffer, int slot, struct rect *damage)
{
    enum picture wanted = player_has_alert(player) ? PICTURE_ALERT : PICTURE_SHOW;
    stage->lagging = !arrange(stage, player, when_ns);
    if (!stage->lagging) {
        stage->picture = wanted;
    } else if (stage->picture == PICTURE_ALERT) {
        return STAGE_UNCHANGED;
    } else if (stage->picture == PICTURE_NONE || wanted == PICTURE_SHOW) {
        return STAGE_NOT_READY;
    } else {
        player_show_at(player, when_ns, stage->tallness, &stage->scene);
        if (!gather(stage, when_ns))
            return STAGE_NOT_READY;
    }
    return renderer_draw(stage->renderer, buffer, slot, damage) ? STAGE_DRAWN : STAGE_UNCHANGED;
}

enum stage_result stage_draw(struct stage *stage, const struct player *player, int64_t when_ns,
                             const struct surface *buffer, int slot, struct rect *damage)
{
    /* Scrubbing back: bands kept for later times would otherwise never expire. */
    if (when_ns < stage->last_ns - LOOK_AHEAD_NS) {
        band_cache_sweep(stage->bands, INT64_MAX);
        stage->looked_ns = INT64_MIN;
    }
    stage->last_ns = MAX(when_ns, stage->looked_ns);

    enum stage_result result = draw(stage, player, when_ns, buffer, slot, damage);
    if (when_ns >= stage->looked_ns + LOOK_EVERY_NS) {
        stage->looked_ns = when_ns;
        if (stage->pace == STAGE_LIVE)
            look_ahead(stage, player, when_ns);
        band_cache_sweep(stage->bands, when_ns);
    }
    catch_up(stage, player, when_ns);
    return result;
}

bool stage_is_lagging(const struct stage *stage)
{
    return stage->lagging;
}

void stage_forget_buffers(struct stage *stage)
{
    renderer_forget_buffers(stage->renderer);
}

const char *stage_kernel_name(void)
{
    return kernels_choose()->name;
}
