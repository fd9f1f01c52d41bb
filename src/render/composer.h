/* Builds the rows of a frame from its layers and sprites. */
#pragma once

#include "render/footprint.h"
#include "render/layout.h"
#include "render/sampler.h"
#include "render/sprite.h"

struct composer {
    const struct grid *grid;
    struct sampler sampler;
    const struct sprite *stars, *logo;
    uint32_t *scratch;
    GArray *ink; /* every layer's, end to end */

    /* The frame in hand. */
    uint32_t background;
    const struct layout *layout;
    struct composer_row {
        cell_set covered; /* where there is anything but black */
        cell_set mixed;   /* where that has to be put together in the scratch row */
    } * rows;
};

void composer_init(struct composer *composer, const struct grid *grid,
                   const struct kernels *kernels, const struct sprite *stars,
                   const struct sprite *logo);
void composer_finish(struct composer *composer);

/* Takes up a frame, and fills in the rows of its footprint. */
void composer_survey(struct composer *composer, struct layout *layout, uint32_t background,
                     struct footprint *footprint);

/* Stores `cells` of row `y`, each pixel once, never reading `row` or passing the area's width. */
void composer_draw_row(struct composer *composer, int y, cell_set cells, struct target row);
