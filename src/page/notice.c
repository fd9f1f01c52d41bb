#include "page/notice.h"

#include <string.h>

#include "page/compose.h"
#include "page/fonts.h"
#include "page/paintable.h"
#include "page/record.h"

#define ALERT_INK 0xffffff
#define ALERT_GROUND 0xa00000
#define PLAIN_INK 0xd0d0d0
#define PLAIN_GROUND 0x101828
#define SPACING 1.25

struct notice {
    struct paintable paintable;
    char *text;
    uint32_t ink, ground;
};

static GVariant *compose(struct typesetter *typesetter, const struct notice *notice,
                         const char *text)
{
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string(FONT_BUILT_IN);
    struct look look = {.color = notice->ink, .align = ALIGN_CENTER, .spacing = SPACING};
    struct composer composer = {typesetter, font, &look};
    g_autofree char *clean = passage_clean(text);
    g_autoptr(passage_t) body = passage_create(clean, false, NULL);
    return compose_card(&composer, &(struct wording){.body = body}, NULL, &notice->ground);
}

/* The fonts are let go of at once: the daemon otherwise has none open. */
static struct sheet *lay_out(const struct notice *notice)
{
    g_autoptr(typesetter_t) typesetter = typesetter_create(NULL);
    g_autoptr(GVariant) card = compose(typesetter, notice, notice->text);
    if (!card)
        card = compose(typesetter, notice, "!");
    if (!card)
        return NULL;
    g_variant_ref_sink(card);
    g_autoptr(GVariant) record = g_variant_ref_sink(typesetter_shapes(typesetter));
    g_autoptr(shapes_t) shapes = shapes_open(record, NULL);
    return record_open(card, &(struct record_context){.shapes = shapes});
}

static void paint(const struct sheet *sheet, const struct paint_job *job)
{
    struct painter *painter = job->painter;
    if (painter->notice_id != sheet->id) {
        sheet_unref(painter->notice);
        painter->notice = lay_out((const struct notice *)sheet);
        painter->notice_id = sheet->id;
    }
    if (painter->notice)
        paintable_paint(painter->notice, job);
}

static void destroy(struct sheet *sheet)
{
    g_free(((struct notice *)sheet)->text);
    g_free(sheet);
}

static struct sheet *create(const char *text, uint32_t ink, uint32_t ground)
{
    struct notice *notice = g_new0(struct notice, 1);
    notice->text = g_utf8_make_valid(text, (gssize)strnlen(text, COMPOSE_MAX_FLAT));
    notice->ink = ink;
    notice->ground = ground;
    g_autoptr(GVariant) identity =
        g_variant_ref_sink(g_variant_new("(suu)", notice->text, ink, ground));
    paintable_init(&notice->paintable, identity, paint, destroy);
    notice->paintable.sheet.kind = SHEET_COLOR;
    return &notice->paintable.sheet;
}

struct sheet *notice_create(const char *text)
{
    return create(text, ALERT_INK, ALERT_GROUND);
}

struct sheet *notice_create_plain(const char *text)
{
    return create(text, PLAIN_INK, PLAIN_GROUND);
}
