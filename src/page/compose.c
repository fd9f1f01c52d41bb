#include "page/compose.h"

#include <math.h>
#include <string.h>

#include "page/card.h"

#define TITLE_SCALE 1.4
#define HEADING_GAP 0.6 /* lines between the heading and the body */
/* Letters lean out of their cells a little; this keeps that inside the page. In ems. */
#define SIDE_MARGIN 0.1
/* Antialiasing and rounding spread ink by up to a pixel, which on a small screen is this many
 * units. */
#define BLEED 8.0

#define OPENING_COLOR 0x4bd5ee
#define OPENING_EMS 20.0
#define BANNER_EMS 9.0
#define BANNER_SPACING 0.98
#define BANNER_TRACKING 0.09
#define BANNER_RIM 2

/* Cards are set for boxes between these shapes (height over width), each setting this much
 * narrower than the last. A word is broken only if it is longer than LONGEST_WORD ems. */
#define FLATTEST_BOX 0.12
#define TALLEST_BOX 5.0
#define NARROWING 1.18
#define LONGEST_WORD 16.0
/* Three lines or more are taken for a list, whose lines stay whole up to this many ems. */
#define LONGEST_ITEM 22.0
#define UNWRAPPED 100000.0

static struct column start_column(const struct composer *composer, struct galley *galley,
                                  double width)
{
    return (struct column){
        .typesetter = composer->typesetter,
        .galley = galley,
        .font = composer->font,
        .width = width,
        .spacing = composer->look->spacing,
    };
}

static void set_as(struct passage *passage, double scale, enum align align, struct column *column)
{
    if (!passage)
        return;
    passage->scale = scale;
    passage->align = align;
    passage_set(passage, column);
}

static void set_wording(const struct wording *wording, enum align align, struct column *column)
{
    set_as(wording->episode, 1, ALIGN_CENTER, column);
    set_as(wording->title, TITLE_SCALE, ALIGN_CENTER, column);
    if (wording->body && column->y > 0)
        column->y += HEADING_GAP * column->spacing * SHAPE_EM;
    set_as(wording->body, 1, align, column);
}

static struct box bleed(struct box ink)
{
    return (struct box){ink.left - BLEED, ink.top - BLEED, ink.right + BLEED, ink.bottom + BLEED};
}

GVariant *compose_page(const struct composer *composer, const struct wording *wording,
                       struct extent *extent)
{
    double page = SHAPE_EM / composer->look->size, margin = SIDE_MARGIN * SHAPE_EM;
    g_autoptr(galley_t) galley = galley_create(composer->typesetter, composer->look->color, 0);
    struct column column = start_column(composer, galley, page - 2 * margin);
    set_wording(wording, composer->look->align, &column);

    struct box ink;
    if (!galley_ink(galley, &ink))
        return NULL;
    /* Ink that still sticks out makes the whole text a little smaller, and is not cut off. */
    struct box box = {fmin(-margin, ink.left), ink.top - BLEED, fmax(page - margin, ink.right),
                      ink.bottom + BLEED};
    page = box.right - box.left;
    *extent = (struct extent){box.top / page, column.y / page};
    return galley_record(galley, box);
}

GVariant *compose_opening(const struct composer *composer, struct passage *passage)
{
    g_autoptr(galley_t) galley = galley_create(composer->typesetter, OPENING_COLOR, 0);
    struct column column = start_column(composer, galley, OPENING_EMS * SHAPE_EM);
    set_as(passage, 1, ALIGN_START, &column);

    struct box ink;
    if (!galley_ink(galley, &ink))
        return NULL;
    /* A short line keeps the size of a long one, in the middle of the screen. */
    struct box box = bleed(ink);
    double slack = fmax(column.width - (box.right - box.left), 0) / 2;
    box.left -= slack;
    box.right += slack;
    return galley_record(galley, box);
}

GVariant *compose_banner(const struct composer *composer, struct passage *passage)
{
    g_autoptr(galley_t) galley =
        galley_create(composer->typesetter, composer->look->color, BANNER_RIM);
    struct column column = start_column(composer, galley, BANNER_EMS * SHAPE_EM);
    column.whole_words = true;
    /* Close lines suit capitals; other letters need the room above and below. */
    g_autofree char *capitals = g_ascii_strup(passage->text, -1);
    if (g_str_is_ascii(capitals) && g_str_equal(capitals, passage->text))
        column.spacing = BANNER_SPACING;
    column.tracking = BANNER_TRACKING;
    set_as(passage, 1, ALIGN_CENTER, &column);

    struct box ink;
    return galley_ink(galley, &ink) ? galley_record(galley, bleed(ink)) : NULL;
}

static struct column measure(const struct composer *composer, const struct wording *wording,
                             double width)
{
    struct column column = start_column(composer, NULL, width);
    column.whole_words = true;
    set_wording(wording, ALIGN_START, &column);
    return column;
}

/* Returns false once narrower settings would be of no use. */
static bool add_setting(GVariantBuilder *settings, const struct composer *composer,
                        const struct wording *wording, double width)
{
    enum align align = composer->look->align;
    g_autoptr(galley_t) galley = galley_create(composer->typesetter, composer->look->color, 0);
    struct column column = start_column(composer, galley, width);
    set_wording(wording, align == ALIGN_JUSTIFY ? ALIGN_CENTER : align, &column);

    struct box ink;
    if (!galley_ink(galley, &ink))
        return false;
    g_variant_builder_add_value(settings, galley_record(galley, bleed(ink)));
    return column.y < TALLEST_BOX * width;
}

GVariant *compose_card(const struct composer *composer, const struct wording *wording,
                       GVariant *picture, const uint32_t *ground)
{
    /* One unit over the measured width, so that rounding wraps nothing. */
    double narrowest = fmin(measure(composer, wording, 1).widest, LONGEST_WORD * SHAPE_EM) + 1;
    struct column unwrapped = measure(composer, wording, UNWRAPPED);
    double width = unwrapped.widest + 1;
    const char *body = wording->body ? wording->body->text : "";
    if (strchr(body, '\n') != strrchr(body, '\n'))
        narrowest = fmax(narrowest, fmin(width, LONGEST_ITEM * SHAPE_EM));
    width = fmax(fmin(width, sqrt(width * unwrapped.y / FLATTEST_BOX) * NARROWING), narrowest);

    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE("a" TEXT_RECORD));
    while (add_setting(&builder, composer, wording, width) && width > narrowest)
        width = fmax(width / NARROWING, narrowest);
    g_autoptr(GVariant) settings = g_variant_ref_sink(g_variant_builder_end(&builder));
    if (g_variant_n_children(settings) == 0)
        return NULL;
    return g_variant_new("(@*m@" PICTURE_RECORD "mu)", settings, picture, ground != NULL,
                         ground ? *ground : 0);
}
