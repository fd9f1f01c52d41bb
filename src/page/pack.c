#include "page/pack.h"

#include <gio/gio.h>
#include <string.h>

/* Below this a file of its own would cost more than writing the bytes again with the bundle. */
#define SMALLEST_PIECE (4 << 10)

/* A chunk is its plain size, in 32 bits, and then a zlib stream. */
#define HEADER sizeof(uint32_t)

struct pack_writer {
    const struct pack_sink *sink;
    GConverter *compressor;
    GByteArray *bytes;
    GArray *ends;
};

void pack_sink_progress(const struct pack_sink *sink)
{
    if (sink)
        sink->progress(sink->data);
}

struct pack_writer *pack_writer_create(const struct pack_sink *sink, bool compress)
{
    struct pack_writer *writer = g_new(struct pack_writer, 1);
    *writer = (struct pack_writer){
        .sink = sink,
        .compressor = G_CONVERTER(g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, compress)),
        .bytes = g_byte_array_new(),
        .ends = g_array_new(false, false, sizeof(uint32_t)),
    };
    return writer;
}

void pack_writer_add(struct pack_writer *writer, const void *data, size_t size)
{
    uint32_t plain = size;
    size_t room = size + size / 4 + 64, taken, made;
    size_t start = g_byte_array_append(writer->bytes, (const uint8_t *)&plain, HEADER)->len;
    g_byte_array_set_size(writer->bytes, start + room);
    g_converter_reset(writer->compressor);
    GConverterResult result =
        g_converter_convert(writer->compressor, data, size, writer->bytes->data + start, room,
                            G_CONVERTER_INPUT_AT_END, &taken, &made, NULL);
    g_assert(result == G_CONVERTER_FINISHED);
    uint32_t end = g_byte_array_set_size(writer->bytes, start + made)->len;
    g_array_append_val(writer->ends, end);
    pack_sink_progress(writer->sink);
}

GVariant *pack_writer_record(struct pack_writer *writer)
{
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(g_steal_pointer(&writer->bytes));
    GVariant *ends = g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, writer->ends->data,
                                               writer->ends->len, sizeof(uint32_t));
    if (!writer->sink || g_bytes_get_size(bytes) < SMALLEST_PIECE)
        return g_variant_new("(s@ay@au)", "",
                             g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, true),
                             ends);

    g_autofree char *name = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    name[PIECE_NAME_DIGITS] = '\0';
    writer->sink->store(writer->sink->data, name, bytes);
    return g_variant_new("(say@au)", name, NULL, ends);
}

void pack_writer_destroy(struct pack_writer *writer)
{
    g_object_unref(writer->compressor);
    g_clear_pointer(&writer->bytes, g_byte_array_unref);
    g_array_unref(writer->ends);
    g_free(writer);
}

bool pack_init(struct pack *pack, GVariant *record, GHashTable *pieces)
{
    const char *name;
    *pack = (struct pack){0};
    g_variant_get(record, "(&s@ay@au)", &name, &pack->bytes, &pack->index);
    pack->ends = g_variant_get_fixed_array(pack->index, &pack->count, sizeof *pack->ends);
    if (*name) {
        struct piece *piece = pieces ? g_hash_table_lookup(pieces, name) : NULL;
        if (!piece)
            return false;
        pack->piece = piece_ref(piece);
    }

    size_t start = 0;
    for (size_t i = 0; i < pack->count; start = pack->ends[i++])
        if (pack->ends[i] <= start + HEADER || pack->ends[i] - start > (size_t)2 * PACK_MAX_CHUNK)
            return false;
    return start == (pack->piece ? piece_size(pack->piece) : g_variant_get_size(pack->bytes));
}

void pack_finish(struct pack *pack)
{
    g_clear_pointer(&pack->bytes, g_variant_unref);
    g_clear_pointer(&pack->index, g_variant_unref);
    g_clear_pointer(&pack->piece, piece_unref);
}

static GBytes *inflate_chunk(const uint8_t *chunk, size_t size)
{
    uint32_t plain;
    memcpy(&plain, chunk, HEADER);
    if (plain == 0 || plain > PACK_MAX_CHUNK)
        return NULL;

    g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
    g_autofree void *data = g_malloc(plain);
    size_t taken, made;
    GConverterResult result =
        g_converter_convert(G_CONVERTER(zlib), chunk + HEADER, size - HEADER, data, plain,
                            G_CONVERTER_INPUT_AT_END, &taken, &made, NULL);
    if (result != G_CONVERTER_FINISHED || made != plain)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&data), plain);
}

GBytes *pack_read(const struct pack *pack, size_t index)
{
    size_t start = index ? pack->ends[index - 1] : 0;
    size_t size = pack->ends[index] - start;
    if (!pack->piece)
        return inflate_chunk((const uint8_t *)g_variant_get_data(pack->bytes) + start, size);

    g_autoptr(GBytes) stored = piece_read(pack->piece, start, size);
    GBytes *chunk = stored ? inflate_chunk(g_bytes_get_data(stored, NULL), size) : NULL;
    if (!chunk)
        piece_mark_damaged(pack->piece);
    return chunk;
}

uint64_t digest_id(const void *data, size_t size)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    uint64_t digest[4];
    size_t length = sizeof digest;
    g_checksum_update(checksum, data, (gssize)size);
    g_checksum_get_digest(checksum, (uint8_t *)digest, &length);
    return digest[0];
}
