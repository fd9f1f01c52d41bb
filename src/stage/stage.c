#include "stage/stage.h"

#include "render/renderer.h"
#include "stage/band_cache.h"

G_STATIC_ASSERT(STAGE_BUFFERS == RENDERER_BUFFERS);

/* How long a slow board gets to paint a screenful of bands before they are due. */
#define LOOK_AHEAD_NS (500 * NS_PER_MS)
#define LOOK_EVERY_NS (40 * NS_PER_MS)

struct stage {
    struct renderer *renderer;
    struct band_cache *bands;
    struct scene scene;
    double tallness;
    enum stage_pace pace;
    int64_t looked_ns, last_ns;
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

static bool arrange(struct stage *stage, const struct player *player, int64_t when_ns)
{
    scene_clear(&stage->scene);
    player_scene_at(player, when_ns, stage->tallness, &stage->scene);
    return renderer_arrange(stage->renderer, &stage->scene,
                            band_cache_source(stage->bands, when_ns));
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

    enum stage_result result = STAGE_NOT_READY;
    if (arrange(stage, player, when_ns))
        result =
            renderer_draw(stage->renderer, buffer, slot, damage) ? STAGE_DRAWN : STAGE_UNCHANGED;

    if (when_ns >= stage->looked_ns + LOOK_EVERY_NS) {
        stage->looked_ns = when_ns;
        if (stage->pace == STAGE_LIVE)
            arrange(stage, player, when_ns + LOOK_AHEAD_NS);
        band_cache_sweep(stage->bands, when_ns);
    }
    return result;
}

void stage_forget_buffers(struct stage *stage)
{
    renderer_forget_buffers(stage->renderer);
}

const char *stage_kernel_name(void)
{
    return kernels_choose()->name;
}
