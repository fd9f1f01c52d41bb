/* Any bytes, taken for a manifest, are either refused or safe to play. The same goes for a glyph's
 * shape and a block of text. Checksums would keep the fuzzer out, so it starts behind them. */
#include "load/store.h"
#include "page/painter.h"
#include "page/text.h"

#define FORMAT_1 "tests/unit/kept-show-1"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void paint(struct painter *painter, const struct sheet *sheet)
{
    enum {
        WIDTH = 96,
        ROWS = 24
    };
    uint32_t pixels[WIDTH * ROWS] = {0};
    struct surface rows = {(uint8_t *)pixels, WIDTH, ROWS, sizeof pixels / ROWS};
    if (sheet)
        painter_paint(painter, sheet, (struct size){WIDTH, ROWS}, 0, &rows);
}

static void try_as_manifest(struct painter *painter, GBytes *bytes)
{
    g_autoptr(GVariant) manifest =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(MANIFEST_RECORD), bytes, false));
    g_autoptr(store_t) store = store_create(FORMAT_1, NULL);
    g_autoptr(GHashTable) pieces = store_pieces_for(store, manifest);
    g_autoptr(GError) error = NULL;
    g_autoptr(bundle_t) bundle = bundle_open(manifest, pieces, NULL, &error);
    g_assert_true(!bundle != !error);
    if (!bundle)
        return;
    paint(painter, bundle->backdrop);
    paint(painter, bundle->logo ? bundle->logo->picture : NULL);
    for (size_t i = 0; i < bundle->message_count; i++) {
        const struct message *message = &bundle->messages[i];
        paint(painter, message->opening);
        paint(painter, message->banner);
        paint(painter, message->card);
        for (size_t j = 0; j < message->part_count; j++)
            paint(painter, message->parts[j].sheet);
    }
}

static GVariant *pack_of(const void *data, size_t size)
{
    g_autoptr(pack_writer_t) writer = pack_writer_create(NULL);
    pack_writer_add(writer, data, size);
    return pack_writer_record(writer);
}

static void try_as_chunks(struct painter *painter, const uint8_t *data, size_t size)
{
    g_autoptr(GVariant) table =
        g_variant_ref_sink(g_variant_new_parsed("([uint64 1], %*)", pack_of(data, size)));
    g_autoptr(shapes_t) shapes = shapes_open(table, NULL);
    static const struct text_step one_glyph;
    GVariant *blocks[] = {pack_of(&one_glyph, sizeof one_glyph), pack_of(data, MIN(size, 240))};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++) {
        g_autoptr(GVariant) record = g_variant_ref_sink(
            g_variant_new_parsed("((-64.0, -64.0, 256.0, 128.0), %b, [(uint64 1, uint32 255)], "
                                 "[(0.0, -64.0, 64.0, 64.0, 64.0)], %*)",
                                 size % 2, blocks[i]));
        g_autoptr(sheet_t) sheet = record_open(record, &(struct record_context){.shapes = shapes});
        g_assert_nonnull(sheet);
        paint(painter, sheet);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    struct painter *painter = painter_create();
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    try_as_manifest(painter, bytes);
    try_as_chunks(painter, data, size);
    painter_destroy(painter);
    return 0;
}
