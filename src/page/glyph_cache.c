#include "page/glyph_cache.h"

#include <math.h>

#define CACHE_BYTES (3 << 20)
/* Larger glyphs are few to a band, and only the part inside the band is rasterised. */
#define LARGEST_CACHED_PIXELS (128 << 10)
/* What cairo and pixman keep for a surface besides its pixels, roughly. */
#define ENTRY_BYTES 768
/* Glyphs are placed to this share of an em or better: quarter pixels for small text. */
#define PLACES_PER_EM 64
#define MOST_PHASES 4
/* In pixels. Only a damaged record goes beyond, where cairo's fixed-point numbers overflow. */
#define FARTHEST 1e6

struct glyph {
    uint64_t shape;
    double scale;
    struct point phase;
    struct rect area; /* from the whole pixel that its origin lies in */
    cairo_surface_t *image;
};

struct glyph_cache {
    GHashTable *glyphs;
    size_t bytes;
};

static guint hash_glyph(const void *key)
{
    const struct glyph *glyph = key;
    guint phase = (guint)(MOST_PHASES * (glyph->phase.x + MOST_PHASES * glyph->phase.y));
    return (guint)glyph->shape + phase + (guint)(glyph->scale * 4096) * 31;
}

static gboolean same_glyph(const void *left, const void *right)
{
    const struct glyph *a = left, *b = right;
    return a->shape == b->shape && a->scale == b->scale && a->phase.x == b->phase.x &&
           a->phase.y == b->phase.y;
}

static void free_glyph(void *glyph)
{
    cairo_surface_destroy(((struct glyph *)glyph)->image);
    g_free(glyph);
}

struct glyph_cache *glyph_cache_create(void)
{
    struct glyph_cache *cache = g_new0(struct glyph_cache, 1);
    cache->glyphs = g_hash_table_new_full(hash_glyph, same_glyph, free_glyph, NULL);
    return cache;
}

void glyph_cache_destroy(struct glyph_cache *cache)
{
    g_hash_table_unref(cache->glyphs);
    g_free(cache);
}

static void rasterise(struct glyph *glyph, GVariant *shape)
{
    cairo_format_t format = shape_is_picture(shape) ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_A8;
    glyph->image = cairo_image_surface_create(format, glyph->area.width, glyph->area.height);
    cairo_t *cairo = cairo_create(glyph->image);
    cairo_translate(cairo, glyph->phase.x - glyph->area.x, glyph->phase.y - glyph->area.y);
    cairo_scale(cairo, glyph->scale, glyph->scale);
    shape_draw(shape, cairo);
    cairo_destroy(cairo);
}

static void remember(struct glyph_cache *cache, const struct glyph *glyph)
{
    size_t bytes = (size_t)cairo_image_surface_get_stride(glyph->image) * glyph->area.height;
    if (cache->bytes + bytes > CACHE_BYTES) {
        g_hash_table_remove_all(cache->glyphs);
        cache->bytes = 0;
    }
    cache->bytes += bytes + ENTRY_BYTES;
    g_hash_table_add(cache->glyphs, g_memdup2(glyph, sizeof *glyph));
}

static void stamp(cairo_t *cairo, const struct glyph *glyph, struct point at, uint32_t color)
{
    double x = at.x + glyph->area.x, y = at.y + glyph->area.y;
    /* Coverage adds up, so that joined letters show no seam where they meet. */
    bool coverage = cairo_image_surface_get_format(cairo_get_target(cairo)) == CAIRO_FORMAT_A8;
    cairo_set_operator(cairo, coverage ? CAIRO_OPERATOR_ADD : CAIRO_OPERATOR_OVER);
    if (coverage || cairo_image_surface_get_format(glyph->image) != CAIRO_FORMAT_A8) {
        cairo_set_source_surface(cairo, glyph->image, x, y);
        cairo_paint(cairo);
    } else {
        glyph_set_color(cairo, color);
        cairo_mask_surface(cairo, glyph->image, x, y);
    }
}

void glyph_set_color(cairo_t *cairo, uint32_t color)
{
    cairo_set_source_rgb(cairo, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                         (color & 0xff) / 255.0);
}

static void draw_new(struct glyph_cache *cache, struct glyph *glyph, GVariant *shape,
                     struct point at, uint32_t color, cairo_t *cairo)
{
    struct ink ink = shape_ink(shape);
    double left = floor(ink.left * glyph->scale), right = ceil(ink.right * glyph->scale) + 1;
    double top = floor(ink.top * glyph->scale), bottom = ceil(ink.bottom * glyph->scale) + 1;
    bool large = (right - left) * (bottom - top) > LARGEST_CACHED_PIXELS;
    if (large) {
        cairo_surface_t *band = cairo_get_target(cairo);
        left = fmax(left, -at.x);
        top = fmax(top, -at.y);
        right = fmin(right, cairo_image_surface_get_width(band) - at.x);
        bottom = fmin(bottom, cairo_image_surface_get_height(band) - at.y);
    }
    if (right <= left || bottom <= top)
        return;

    glyph->area = (struct rect){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
    rasterise(glyph, shape);
    stamp(cairo, glyph, at, color);
    if (large)
        cairo_surface_destroy(glyph->image);
    else
        remember(cache, glyph);
}

void glyph_cache_draw(struct glyph_cache *cache, const struct shapes *shapes,
                      const struct glyph_placement *glyph, cairo_t *cairo)
{
    if (fabs(glyph->origin.x) > FARTHEST || fabs(glyph->origin.y) > FARTHEST)
        return;
    int phases = 1;
    while (phases < MOST_PHASES && phases * glyph->scale * SHAPE_EM < PLACES_PER_EM)
        phases *= 2;
    double x = floor(glyph->origin.x * phases + 0.5) / phases;
    double y = floor(glyph->origin.y * phases + 0.5) / phases;
    struct point at = {floor(x), floor(y)};
    struct glyph key = {glyph->shape, glyph->scale, .phase = {x - at.x, y - at.y}};

    const struct glyph *found = g_hash_table_lookup(cache->glyphs, &key);
    if (found) {
        stamp(cairo, found, at, glyph->color);
        return;
    }
    g_autoptr(GVariant) shape = shapes_read(shapes, glyph->shape);
    if (shape)
        draw_new(cache, &key, shape, at, glyph->color, cairo);
}
