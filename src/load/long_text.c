#include "load/long_text.h"

#include <string.h>

#include "load/manifest.h"
#include "page/fonts.h"

/* What is remembered stays in the daemon's memory, so it must save much work and be small. */
#define SHORTEST_TEXT (64 << 10)
#define MOST_SHAPE_BYTES (256 << 10)

/* Everything that the set text depends on. NULL if it is not worth remembering. */
static char *recipe_for(struct reading *reading, const struct composer *composer,
                        const struct passage *body)
{
    if (body->attributes || strlen(body->text) < SHORTEST_TEXT)
        return NULL;
    if (!reading->font_stamp)
        reading->font_stamp = fonts_stamp();
    const struct look *look = composer->look;
    g_autofree char *font = pango_font_description_to_string(composer->font);
    g_autofree char *whole =
        g_strdup_printf("%s %s %s %x %d %a %a\n%s", reading->font_stamp, reading->font_digests->str,
                        font, look->color, look->align, look->size, look->spacing, body->text);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
}

static GVariant *recall(struct reading *reading, const char *recipe, struct extent *extent)
{
    GVariant *memory = reading_recall(reading, recipe);
    if (!memory || !g_variant_is_of_type(memory, G_VARIANT_TYPE(LONG_TEXT_RECORD)))
        return NULL;
    GVariant *record;
    g_autoptr(GVariant) shapes = NULL;
    g_variant_get(memory, "(@*(dd)@*)", &record, &extent->top, &extent->length, &shapes);
    typesetter_adopt(reading->typesetter, shapes);
    return record;
}

static void remember(struct reading *reading, const char *recipe, GVariant *record,
                     struct extent extent)
{
    g_autoptr(GVariant) shapes =
        g_variant_ref_sink(typesetter_shapes_of(reading->typesetter, record));
    /* Missing characters are found, and so reported, only by setting the text. */
    if (reading->typesetter->missing->len == 0 && g_variant_get_size(shapes) <= MOST_SHAPE_BYTES)
        reading_remember(reading, recipe,
                         g_variant_new("(@*(dd)@*)", record, extent.top, extent.length, shapes));
}

GVariant *long_text_compose(struct reading *reading, const struct composer *composer,
                            struct passage *body, struct extent *extent)
{
    g_autofree char *recipe = recipe_for(reading, composer, body);
    GVariant *record = recipe ? recall(reading, recipe, extent) : NULL;
    if (record)
        return record;
    record = compose_page(composer, &(struct wording){.body = body}, extent);
    if (!record)
        return NULL;
    g_variant_ref_sink(record);
    if (recipe)
        remember(reading, recipe, record, *extent);
    return record;
}
