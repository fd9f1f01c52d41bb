#include "page/card.h"

#include <math.h>

#define MARGIN 0.06        /* of the shorter side */
#define LARGEST_EM 0.25    /* of the shorter side */
#define CAPTION_SHARE 0.3  /* of the height, for text under a picture */
#define CAPTION_EM 0.08    /* of the shorter side */
#define WORTH_WRAPPING 1.1 /* a narrower setting must come out this much larger to be chosen */

struct card {
    struct paintable paintable;
    GPtrArray *texts;
    struct sheet *picture;
    gboolean grounded;
    uint32_t ground;
};

struct choice {
    const struct sheet *text;
    double scale, width, height;
};

static struct choice choose_text(const struct card *card, double width, double height, double em)
{
    struct choice best = {0};
    for (guint i = 0; i < card->texts->len; i++) {
        const struct sheet *text = card->texts->pdata[i];
        double units = text_width(text);
        double scale = fmin(fmin(width, height / text->aspect) / units, em / SHAPE_EM);
        if (!best.text || scale > best.scale * WORTH_WRAPPING)
            best = (struct choice){text, scale, units * scale, units * scale * text->aspect};
    }
    return best;
}

static void paint_picture(const struct card *card, const struct paint_job *job, struct rect place)
{
    struct paint_job part = *job;
    part.size = (struct size){place.width, place.height};
    part.first_row -= place.y;
    part.rows.pixels += (ptrdiff_t)4 * place.x;
    part.rows.width = place.width;
    paintable_paint(card->picture, &part);
}

static void paint(const struct sheet *sheet, const struct paint_job *job)
{
    const struct card *card = (const struct card *)sheet;
    if (card->grounded) {
        cairo_t *cairo = paint_job_cairo(job);
        glyph_set_color(cairo, card->ground);
        cairo_paint(cairo);
        cairo_destroy(cairo);
    }

    struct size size = job->size;
    double shorter = MIN(size.width, size.height), margin = MARGIN * shorter;
    double width = size.width - 2 * margin, height = size.height - 2 * margin;
    struct choice text =
        card->picture ? choose_text(card, width, CAPTION_SHARE * height, CAPTION_EM * shorter)
                      : choose_text(card, width, height, LARGEST_EM * shorter);
    double top = (size.height - text.height) / 2;
    if (card->picture) {
        double gap = margin / 2, aspect = card->picture->aspect;
        int across = (int)fmax(fmin(width, (height - text.height - gap) / aspect), 1);
        double down = fmin(across * aspect, size.height);
        top -= (down + gap) / 2;
        paint_picture(card, job, (struct rect){(size.width - across) / 2, (int)top, across, 0});
        top += down + gap;
    }
    text_paint_at(text.text, job, (struct point){(size.width - text.width) / 2, top}, text.scale);
}

static void destroy(struct sheet *sheet)
{
    struct card *card = (struct card *)sheet;
    g_ptr_array_unref(card->texts);
    sheet_unref(card->picture);
    g_free(card);
}

static bool open_texts(struct card *card, GVariant *texts, const struct record_context *context)
{
    for (size_t i = 0; i < g_variant_n_children(texts); i++) {
        g_autoptr(GVariant) record = g_variant_get_child_value(texts, i);
        struct sheet *text = text_open(record, context);
        if (!text)
            return false;
        g_ptr_array_add(card->texts, text);
    }
    return card->texts->len > 0;
}

struct sheet *card_open(GVariant *record, const struct record_context *context)
{
    struct card *card = g_new0(struct card, 1);
    paintable_init(&card->paintable, record, paint, destroy);
    g_autoptr(sheet_t) sheet = &card->paintable.sheet;
    card->texts = g_ptr_array_new_with_free_func((GDestroyNotify)sheet_unref);

    g_autoptr(GVariant) texts = NULL;
    g_autoptr(GVariant) picture = NULL;
    g_variant_get(record, "(@*m@*mu)", &texts, &picture, &card->grounded, &card->ground);
    card->picture = picture ? picture_open(picture, context) : NULL;
    if (!open_texts(card, texts, context) ||
        (picture && (!card->picture || card->picture->aspect == 0)))
        return NULL;

    const struct sheet *first = card->texts->pdata[0];
    sheet->kind = picture || card->grounded ? SHEET_COLOR : first->kind;
    sheet->color = first->color;
    return g_steal_pointer(&sheet);
}
