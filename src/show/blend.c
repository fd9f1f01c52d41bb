#include "show/blend.h"

#include "show/ease.h"
#include "show/pose.h"

struct fade {
    double share, slack;
};

/* How to treat the items of one of a scene's lists. */
struct kind {
    bool (*same)(const void *old, const void *fresh, double slack);
    size_t opacity; /* its offset */
};

static bool same_strip(const void *old, const void *fresh, double slack)
{
    const struct scene_strip *a = old;
    const struct scene_strip *b = fresh;
    return a->sheet->id == b->sheet->id && fabs(a->risen - b->risen) <= slack &&
           a->plane.horizon == b->plane.horizon && a->plane.distance == b->plane.distance &&
           a->plane.depth == b->plane.depth && a->plane.width == b->plane.width &&
           a->plane.fade == b->plane.fade;
}

static bool same_flat(const void *old, const void *fresh, double slack)
{
    const struct scene_flat *a = old;
    const struct scene_flat *b = fresh;
    return a->sheet->id == b->sheet->id && a->box == b->box && fabs(a->scale - b->scale) <= slack;
}

static void *item_at(GArray *items, unsigned index)
{
    return items->data + (size_t)index * g_array_get_element_size(items);
}

static double *opacity_at(GArray *items, unsigned index, const struct kind *kind)
{
    return G_STRUCT_MEMBER_P(item_at(items, index), kind->opacity);
}

/* The first `olds` items are the old scene's. */
static void blend_list(GArray *items, unsigned olds, const struct kind *kind, struct fade fade)
{
    for (unsigned fresh = olds; fresh < items->len; fresh++) {
        unsigned old = 0;
        while (old < olds && !kind->same(item_at(items, old), item_at(items, fresh), fade.slack))
            old++;
        double *opacity = opacity_at(items, fresh, kind);
        *opacity = mix(old < olds ? *opacity_at(items, old, kind) : 0, *opacity, fade.share);
        if (old < olds)
            *opacity_at(items, old, kind) = 0;
    }
    for (unsigned index = items->len; index-- > 0;) {
        double *opacity = opacity_at(items, index, kind);
        *opacity *= index < olds ? 1 - fade.share : 1;
        if (*opacity <= 0)
            g_array_remove_index(items, index);
    }
}

static uint32_t mix_colors(uint32_t from, uint32_t to, double share)
{
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |= (uint32_t)lround(mix(from >> shift & 0xff, to >> shift & 0xff, share)) << shift;
    return color;
}

struct blend_mark blend_mark(const struct scene *scene)
{
    return (struct blend_mark){*scene, scene->backdrops->len, scene->strips->len,
                               scene->flats->len};
}

void blend_scene(struct scene *scene, const struct blend_mark *old, double share, double slack)
{
    static const struct kind strips = {same_strip, offsetof(struct scene_strip, opacity)};
    static const struct kind flats = {same_flat, offsetof(struct scene_flat, opacity)};
    struct fade fade = {share, slack};
    blend_list(scene->backdrops, old->backdrops, &flats, fade);
    blend_list(scene->strips, old->strips, &strips, fade);
    blend_list(scene->flats, old->flats, &flats, fade);
    scene->background_color =
        mix_colors(old->scene.background_color, scene->background_color, share);
    scene->stars = (int)lround(mix(old->scene.stars, scene->stars, share));
    scene->logo = pose_between(old->scene.logo, scene->logo, share);
}
