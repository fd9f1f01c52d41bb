/* A sparse picture: runs of premultiplied pixels, kept by row in the order in which they were
 * drawn. The stars and the logo are sprites, drawn afresh only when they move. */
#pragma once

#include <glib.h>

#include "render/cells.h"
#include "simd/kernels.h"

struct sprite {
    const struct grid *grid;
    uint64_t key;    /* says what it shows */
    cell_set *cells; /* for each row */
    struct sprite_row *rows;
    GArray *runs;
    GArray *pixels;
};

void sprite_init(struct sprite *sprite, const struct grid *grid);
void sprite_finish(struct sprite *sprite);

/* Empties it to show something else. False, and nothing changes, if it shows `key` already. */
bool sprite_begin(struct sprite *sprite, uint64_t key);

/* Adds a run within the grid's area. Fill its pixels before adding another. They are followed by
 * clear ones up to a multiple of PIXEL_UNIT. */
uint32_t *sprite_add_run(struct sprite *sprite, int y, struct span span);

/* Lays row `y` over `row`, at least in `cells`. May touch PIXEL_UNIT pixels beyond the width. */
void sprite_lay_row(const struct sprite *sprite, const struct kernels *kernels, int y,
                    cell_set cells, uint32_t *row);

/* An opaque 0xRRGGBB at a coverage from 0 to 255. */
static inline uint32_t premultiply(uint32_t color, uint32_t coverage)
{
    uint32_t scale = coverage + (coverage >> 7);
    return coverage << 24 | ((color & 0xff00ff) * scale >> 8 & 0xff00ff) |
           ((color & 0xff00) * scale >> 8 & 0xff00);
}
