#include "page/painter.h"

#include "page/pack.h"
#include "page/paintable.h"

struct painter *painter_create(void)
{
    struct painter *painter = g_new0(struct painter, 1);
    painter->glyphs = glyph_cache_create();
    return painter;
}

void painter_destroy(struct painter *painter)
{
    if (!painter)
        return;
    glyph_cache_destroy(painter->glyphs);
    for (int i = 0; i < PAINTER_CHUNKS; i++)
        g_bytes_unref(painter->chunks[i].bytes);
    sheet_unref(painter->notice);
    g_free(painter);
}

void painter_paint(struct painter *painter, const struct sheet *sheet, struct size size,
                   int first_row, const struct surface *rows)
{
    if (size.width < 1 || rows->height < 1 || (sheet->aspect == 0 && size.height < 1))
        return;
    struct paint_job job = {painter, size, first_row, *rows, sheet->kind == SHEET_TINTED};
    paintable_paint(sheet, &job);
}

GBytes *painter_chunk(struct painter *painter, const struct sheet *sheet, size_t index,
                      GBytes *(*unpack)(const struct sheet *, size_t))
{
    struct unpacked *slot = &painter->chunks[index % PAINTER_CHUNKS];
    if (slot->sheet != sheet->id || slot->index != index || !slot->bytes) {
        g_bytes_unref(slot->bytes);
        *slot = (struct unpacked){sheet->id, index, unpack(sheet, index)};
    }
    return slot->bytes;
}

void paintable_init(struct paintable *paintable, GVariant *record,
                    void (*paint)(const struct sheet *, const struct paint_job *),
                    void (*destroy)(struct sheet *))
{
    paintable->sheet.id = digest_id(g_variant_get_data(record), g_variant_get_size(record));
    paintable->sheet.destroy = destroy;
    paintable->paint = paint;
    g_atomic_ref_count_init(&paintable->sheet.references);
}

void paintable_paint(const struct sheet *sheet, const struct paint_job *job)
{
    ((const struct paintable *)sheet)->paint(sheet, job);
}
