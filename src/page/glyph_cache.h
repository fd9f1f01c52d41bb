/* Glyphs rasterised at the sizes in use: grey, unhinted, and bounded in memory. */
#pragma once

#include <cairo.h>

#include "base/geometry.h"
#include "page/shapes.h"

struct glyph_cache;

struct glyph_cache *glyph_cache_create(void);
void glyph_cache_destroy(struct glyph_cache *cache);

struct glyph_placement {
    uint64_t shape;
    uint32_t color;
    struct point origin; /* in pixels */
    double scale;        /* pixels a unit */
};

/* `cairo` draws on an image surface of A8 or ARGB32, and has no transformation. */
void glyph_cache_draw(struct glyph_cache *cache, const struct shapes *shapes,
                      const struct glyph_placement *glyph, cairo_t *cairo);

/* Makes 0xRRGGBB the source. */
void glyph_set_color(cairo_t *cairo, uint32_t color);
