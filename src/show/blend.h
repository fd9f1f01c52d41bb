/* Fades one scene into another, leaving alone whatever they have in common. */
#pragma once

#include "show/scene.h"

/* What a scene held before another was composed on top of it. */
struct blend_mark {
    struct scene scene;
    unsigned backdrops, strips, flats;
};

struct blend_mark blend_mark(const struct scene *scene);

/* `share` runs from 0, all old, to 1, all new. Two strips that lie within `slack` page widths of
 * each other count as one. */
void blend_scene(struct scene *scene, const struct blend_mark *old, double share, double slack);
