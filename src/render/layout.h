/* Turns a scene's sheets into layers, and gathers their bands. */
#pragma once

#include <glib.h>

#include "render/layer.h"
#include "show/scene.h"

struct layout {
    const struct grid *grid;
    GArray *layers;       /* of struct layer, back to front */
    uint64_t keys[TIERS]; /* equal keys mean equal pixels */
    GPtrArray *planes;    /* of struct projection, kept from frame to frame */
    GPtrArray *flats;     /* of struct projection, for this frame */
    GPtrArray *bands;     /* every layer's, end to end */
};

void layout_init(struct layout *layout, const struct grid *grid);
void layout_finish(struct layout *layout);

/* Asks `source` for every band that the scene needs. False if it lacked any. */
bool layout_arrange(struct layout *layout, const struct scene *scene, struct band_source source);
