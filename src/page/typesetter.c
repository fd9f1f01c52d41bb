#include "page/typesetter.h"

#include <cairo-ft.h>
#include <math.h>
#include <pango/pangocairo.h>

#include "page/fonts.h"

#define DOTS_PER_INCH (SHAPE_EM * 72 / TYPESETTER_EM_POINTS)
#define MOST_MISSING 1000
/* Keeps a glyph's ink within 16 bits. */
#define FARTHEST_INK 32000

struct known_glyph {
    PangoFont *font;
    PangoGlyph glyph;
    int rim;
    struct shape_info info;
};

static guint hash_known(const void *key)
{
    const struct known_glyph *known = key;
    return g_direct_hash(known->font) + known->glyph;
}

static gboolean same_known(const void *left, const void *right)
{
    const struct known_glyph *a = left, *b = right;
    return a->font == b->font && a->glyph == b->glyph && a->rim == b->rim;
}

static void free_known(void *known)
{
    g_object_unref(((struct known_glyph *)known)->font);
    g_free(known);
}

/* Unhinted and unrounded, text scales to any size with the same line breaks. */
static PangoContext *create_context(PangoFontMap *fonts)
{
    PangoContext *context = pango_font_map_create_context(fonts);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_cairo_context_set_resolution(context, DOTS_PER_INCH);
    pango_context_set_round_glyph_positions(context, false);
    return context;
}

struct typesetter *typesetter_create(const struct pack_sink *sink)
{
    cairo_surface_t *nowhere = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    struct typesetter *typesetter = g_new(struct typesetter, 1);
    *typesetter = (struct typesetter){
        .sink = sink,
        .fonts = pango_cairo_font_map_new_for_font_type(CAIRO_FONT_TYPE_FT),
        .missing = g_array_new(false, false, sizeof(gunichar)),
        .known = g_hash_table_new_full(hash_known, same_known, free_known, NULL),
        .shapes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                        (GDestroyNotify)g_variant_unref),
        .cairo = cairo_create(nowhere),
    };
    cairo_surface_destroy(nowhere);
    typesetter->context = create_context(typesetter->fonts);
    return typesetter;
}

void typesetter_destroy(struct typesetter *typesetter)
{
    cairo_destroy(typesetter->cairo);
    g_hash_table_unref(typesetter->known);
    g_hash_table_unref(typesetter->shapes);
    g_array_unref(typesetter->missing);
    g_object_unref(typesetter->context);
    g_object_unref(typesetter->fonts);
    g_free(typesetter);
}

static struct shape_info keep(struct typesetter *typesetter, GVariant *shape)
{
    g_variant_ref_sink(shape);
    struct shape_info info = {
        .id = digest_id(g_variant_get_data(shape), g_variant_get_size(shape)),
        .ink = shape_ink(shape),
        .picture = shape_is_picture(shape),
    };
    g_hash_table_insert(typesetter->shapes, g_memdup2(&info.id, sizeof info.id), shape);
    return info;
}

static int ink_edge(double position)
{
    return (int)CLAMP(position, -FARTHEST_INK, FARTHEST_INK);
}

static struct shape_info keep_path(struct typesetter *typesetter, int rim)
{
    double left, top, right, bottom, reach = 2.0 * rim;
    cairo_path_extents(typesetter->cairo, &left, &top, &right, &bottom);
    if (left >= right || top >= bottom)
        return (struct shape_info){.blank = true};
    struct ink ink = {ink_edge(floor(left - reach)), ink_edge(floor(top - reach)),
                      ink_edge(ceil(right + reach)), ink_edge(ceil(bottom + reach))};
    cairo_path_t *path = cairo_copy_path(typesetter->cairo);
    GVariant *shape = shape_from_path(ink, path, rim);
    cairo_path_destroy(path);
    return keep(typesetter, shape);
}

static struct shape_info keep_picture(struct typesetter *typesetter, PangoFont *font,
                                      PangoGlyphString *glyphs)
{
    PangoRectangle box;
    pango_glyph_string_extents(glyphs, font, &box, NULL);
    pango_extents_to_pixels(&box, NULL);
    struct ink ink = {box.x, box.y, box.x + box.width, box.y + box.height};
    int density = shape_density(ink);
    if (MIN(box.width, box.height) * density < 1)
        return (struct shape_info){.blank = true};

    cairo_surface_t *picture =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, box.width * density, box.height * density);
    cairo_t *cairo = cairo_create(picture);
    cairo_scale(cairo, density, density);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_move_to(cairo, -box.x, -box.y);
    pango_cairo_show_glyph_string(cairo, font, glyphs);
    cairo_destroy(cairo);
    GVariant *shape = shape_from_picture(ink, picture);
    cairo_surface_destroy(picture);
    return keep(typesetter, shape);
}

static bool has_color(PangoFont *font)
{
    cairo_scaled_font_t *scaled = pango_cairo_font_get_scaled_font(PANGO_CAIRO_FONT(font));
    FT_Face face = scaled ? cairo_ft_scaled_font_lock_face(scaled) : NULL;
    if (!face)
        return false;
    bool color = FT_HAS_COLOR(face);
    cairo_ft_scaled_font_unlock_face(scaled);
    return color;
}

static struct shape_info copy_glyph(struct typesetter *typesetter, PangoFont *font,
                                    PangoGlyph glyph, int rim)
{
    PangoRectangle advance;
    pango_font_get_glyph_extents(font, glyph, NULL, &advance);
    PangoGlyphInfo info = {.glyph = glyph, .geometry.width = advance.width};
    int cluster = 0;
    PangoGlyphString glyphs = {.num_glyphs = 1, .glyphs = &info, .log_clusters = &cluster};
    if (!(glyph & PANGO_GLYPH_UNKNOWN_FLAG) && has_color(font))
        return keep_picture(typesetter, font, &glyphs);
    cairo_new_path(typesetter->cairo);
    pango_cairo_glyph_string_path(typesetter->cairo, font, &glyphs);
    return keep_path(typesetter, rim);
}

static void note_if_missing(struct typesetter *typesetter, PangoGlyph glyph)
{
    GArray *missing = typesetter->missing;
    gunichar character = glyph & ~PANGO_GLYPH_UNKNOWN_FLAG;
    if (character == glyph || !g_unichar_validate(character) || missing->len >= MOST_MISSING)
        return;
    for (guint i = 0; i < missing->len; i++)
        if (g_array_index(missing, gunichar, i) == character)
            return;
    g_array_append_val(missing, character);
}

struct shape_info typesetter_glyph(struct typesetter *typesetter, PangoFont *font, PangoGlyph glyph,
                                   int rim)
{
    /* Pango marks spaces that a font lacks as unknown, but gives them their width. */
    if (glyph == PANGO_GLYPH_EMPTY || ((glyph & PANGO_GLYPH_UNKNOWN_FLAG) &&
                                       g_unichar_isspace(glyph & ~PANGO_GLYPH_UNKNOWN_FLAG)))
        return (struct shape_info){.blank = true};
    note_if_missing(typesetter, glyph);
    if (!font)
        return (struct shape_info){.blank = true};

    struct known_glyph key = {.font = font, .glyph = glyph, .rim = rim};
    const struct known_glyph *known = g_hash_table_lookup(typesetter->known, &key);
    if (known)
        return known->info;
    key.info = copy_glyph(typesetter, g_object_ref(font), glyph, rim);
    g_hash_table_add(typesetter->known, g_memdup2(&key, sizeof key));
    return key.info;
}

struct shape_info typesetter_rule(struct typesetter *typesetter, int width, int height)
{
    cairo_new_path(typesetter->cairo);
    cairo_rectangle(typesetter->cairo, 0, 0, pango_units_to_double(width),
                    pango_units_to_double(height));
    return keep_path(typesetter, 0);
}

/* Scripts whose letters join, and all that come after them in Unicode, are left as they are. */
void typesetter_track(PangoAttrList *attributes, const char *text, double units)
{
    enum {
        FIRST_JOINED = 0x600
    };
    for (; units > 0 && *text; text = g_utf8_next_char(text))
        if (g_utf8_get_char(text) >= FIRST_JOINED && g_unichar_isalpha(g_utf8_get_char(text)))
            return;
    if (units > 0)
        pango_attr_list_insert(attributes,
                               pango_attr_letter_spacing_new(pango_units_from_double(units)));
}

cairo_path_t *typesetter_outline(struct typesetter *typesetter, const char *text,
                                 const PangoFontDescription *font, double tracking)
{
    g_autoptr(PangoFontDescription) sized = pango_font_description_copy(font);
    pango_font_description_set_absolute_size(sized, SHAPE_EM * PANGO_SCALE);
    pango_context_set_language(typesetter->context, fonts_language_of(text));
    pango_context_set_base_dir(typesetter->context, PANGO_DIRECTION_LTR);
    g_autoptr(PangoLayout) layout = pango_layout_new(typesetter->context);
    pango_layout_set_font_description(layout, sized);
    pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
    pango_layout_set_text(layout, text, -1);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    typesetter_track(attributes, text, tracking * SHAPE_EM);
    pango_layout_set_attributes(layout, attributes);

    g_autoptr(PangoLayoutIter) runs = pango_layout_get_iter(layout);
    do {
        const PangoLayoutRun *run = pango_layout_iter_get_run_readonly(runs);
        for (int i = 0; run && i < run->glyphs->num_glyphs; i++)
            note_if_missing(typesetter, run->glyphs->glyphs[i].glyph);
    } while (pango_layout_iter_next_run(runs));

    cairo_new_path(typesetter->cairo);
    pango_cairo_layout_path(typesetter->cairo, layout);
    return cairo_copy_path(typesetter->cairo);
}

GVariant *typesetter_shapes_of(const struct typesetter *typesetter, GVariant *text)
{
    g_autoptr(GVariantIter) marks = NULL;
    g_variant_get_child(text, 2, "a(tu)", &marks);
    GVariantBuilder shapes;
    g_variant_builder_init(&shapes, G_VARIANT_TYPE("a" SHAPE_RECORD));
    for (uint64_t id; g_variant_iter_next(marks, "(tu)", &id, NULL);)
        g_variant_builder_add_value(&shapes, g_hash_table_lookup(typesetter->shapes, &id));
    return g_variant_builder_end(&shapes);
}

void typesetter_adopt(struct typesetter *typesetter, GVariant *shapes)
{
    for (size_t i = 0; i < g_variant_n_children(shapes); i++) {
        g_autoptr(GVariant) shape = g_variant_get_child_value(shapes, i);
        keep(typesetter, shape);
    }
}

GVariant *typesetter_shapes(const struct typesetter *typesetter)
{
    return shapes_record(typesetter->shapes, typesetter->sink);
}
