#include "page/galley.h"

#include <math.h>

#include "config/color.h"
#include "page/text.h"

/* Every band unpacks and scans a block or two, so blocks are small; each costs an index entry. */
#define BLOCK_GLYPHS 1024
/* Keeps the steps within a block inside 32 bits. */
#define BLOCK_UNITS 500000.0

static const struct box no_ink = {INFINITY, INFINITY, -INFINITY, -INFINITY};

/* A PangoRenderer, so that Pango itself places what markup asks for. */
struct galley {
    PangoRenderer renderer;
    struct typesetter *typesetter;
    uint32_t color;
    int rim;
    struct point line; /* the origin of the line that is being added */
    struct box ink;
    bool colorful;
    GArray *marks, *blocks, *steps;
    GHashTable *mark_numbers;
    struct text_block block;
    int32_t across, down;
    struct pack_writer *writer;
};

typedef struct galley CrawldGalley;
typedef PangoRendererClass CrawldGalleyClass;
GType crawld_galley_get_type(void);
G_DEFINE_TYPE(CrawldGalley, crawld_galley, PANGO_TYPE_RENDERER) // NOLINT: GLib's own casts

static gboolean same_mark(const void *left, const void *right)
{
    const struct text_mark *a = left, *b = right;
    return a->shape == b->shape && a->color == b->color;
}

struct numbered_mark {
    struct text_mark mark;
    uint32_t number;
};

static uint32_t number_mark(struct galley *galley, struct text_mark mark)
{
    const struct numbered_mark *known = g_hash_table_lookup(galley->mark_numbers, &mark);
    if (known)
        return known->number;
    struct numbered_mark entry = {mark, galley->marks->len};
    g_hash_table_add(galley->mark_numbers, g_memdup2(&entry, sizeof entry));
    g_array_append_val(galley->marks, mark);
    galley->colorful |= mark.color != g_array_index(galley->marks, struct text_mark, 0).color;
    return entry.number;
}

static void end_block(struct galley *galley)
{
    if (galley->steps->len == 0)
        return;
    pack_writer_add(galley->writer, galley->steps->data,
                    galley->steps->len * sizeof(struct text_step));
    g_array_append_val(galley->blocks, galley->block);
    g_array_set_size(galley->steps, 0);
}

static void grow(struct galley *galley, struct ink ink, struct point at)
{
    struct text_block *block = &galley->block;
    block->top = fmin(block->top, at.y + ink.top);
    block->bottom = fmax(block->bottom, at.y + ink.bottom);
    block->above = fmax(block->above, -ink.top);
    block->below = fmax(block->below, ink.bottom);
    galley->ink = (struct box){
        fmin(galley->ink.left, at.x + ink.left),
        fmin(galley->ink.top, block->top),
        fmax(galley->ink.right, at.x + ink.right),
        fmax(galley->ink.bottom, block->bottom),
    };
}

static uint32_t color_of(struct galley *galley, PangoRenderPart part)
{
    const PangoColor *color = pango_renderer_get_color(&galley->renderer, part);
    return color ? color_from_pango(color) : galley->color;
}

/* `x` and `y` are in Pango's units from the line's origin. */
static void place(struct galley *galley, struct shape_info shape, PangoRenderPart part, double x,
                  double y)
{
    if (shape.blank)
        return;
    struct point at = {galley->line.x + x / PANGO_SCALE, galley->line.y + y / PANGO_SCALE};
    if (galley->steps->len >= BLOCK_GLYPHS || fabs(at.y - galley->block.origin) > BLOCK_UNITS)
        end_block(galley);
    if (galley->steps->len == 0) {
        galley->block = (struct text_block){.origin = at.y, .top = INFINITY, .bottom = -INFINITY};
        galley->across = galley->down = 0;
    }

    int32_t across = (int32_t)lround(CLAMP(at.x, -BLOCK_UNITS, BLOCK_UNITS) * TEXT_STEPS_PER_UNIT);
    int32_t down = (int32_t)lround((at.y - galley->block.origin) * TEXT_STEPS_PER_UNIT);
    struct text_mark mark = {.shape = shape.id, .color = color_of(galley, part)};
    struct text_step step = {number_mark(galley, mark), across - galley->across,
                             down - galley->down};
    g_array_append_val(galley->steps, step);
    galley->across = across;
    galley->down = down;
    galley->colorful |= shape.picture;
    grow(galley, shape.ink, at);
}

static void draw_glyphs(PangoRenderer *renderer, PangoFont *font, PangoGlyphString *glyphs, int x,
                        int y)
{
    struct galley *galley = (struct galley *)renderer;
    double pen = x;
    for (int i = 0; i < glyphs->num_glyphs; i++) {
        const PangoGlyphInfo *glyph = &glyphs->glyphs[i];
        place(galley, typesetter_glyph(galley->typesetter, font, glyph->glyph, galley->rim),
              PANGO_RENDER_PART_FOREGROUND, pen + glyph->geometry.x_offset,
              (double)y + glyph->geometry.y_offset);
        pen += glyph->geometry.width;
    }
}

static void draw_rectangle(PangoRenderer *renderer, PangoRenderPart part, int x, int y, int width,
                           int height)
{
    struct galley *galley = (struct galley *)renderer;
    place(galley, typesetter_rule(galley->typesetter, width, height), part, x, y);
}

static void crawld_galley_class_init(CrawldGalleyClass *class)
{
    class->draw_glyphs = draw_glyphs;
    class->draw_rectangle = draw_rectangle;
}

static void crawld_galley_init(CrawldGalley *galley)
{
    galley->ink = no_ink;
    galley->marks = g_array_new(false, false, sizeof(struct text_mark));
    galley->blocks = g_array_new(false, false, sizeof(struct text_block));
    galley->steps = g_array_new(false, false, sizeof(struct text_step));
    galley->mark_numbers = g_hash_table_new_full(g_int64_hash, same_mark, g_free, NULL);
}

struct galley *galley_create(struct typesetter *typesetter, uint32_t color, int rim)
{
    struct galley *galley = g_object_new(crawld_galley_get_type(), NULL);
    galley->typesetter = typesetter;
    galley->color = color;
    galley->rim = rim;
    galley->writer = pack_writer_create(typesetter->sink);
    return galley;
}

void galley_destroy(struct galley *galley)
{
    g_array_unref(galley->marks);
    g_array_unref(galley->blocks);
    g_array_unref(galley->steps);
    g_hash_table_unref(galley->mark_numbers);
    pack_writer_destroy(galley->writer);
    g_object_unref(galley);
}

void galley_add_line(struct galley *galley, PangoLayoutLine *line, struct point origin)
{
    galley->line = origin;
    pango_renderer_draw_layout_line(&galley->renderer, line, 0, 0);
}

bool galley_ink(const struct galley *galley, struct box *ink)
{
    *ink = galley->ink;
    return galley->marks->len > 0;
}

static GVariant *fixed_array(const char *type, GArray *array)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE(type), array->data, array->len,
                                     g_array_get_element_size(array));
}

GVariant *galley_record(struct galley *galley, struct box box)
{
    end_block(galley);
    return g_variant_new("((dddd)b@*@*@*)", box.left, box.top, box.right - box.left,
                         box.bottom - box.top, galley->colorful, fixed_array("(tu)", galley->marks),
                         fixed_array("(ddddd)", galley->blocks),
                         pack_writer_record(galley->writer));
}
