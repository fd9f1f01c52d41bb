#include "page/pack.h"

#include <zstd.h>

/* Below this a file of its own would cost more than writing the bytes again with the bundle. */
#define SMALLEST_PIECE (4 << 10)

struct pack_writer {
    const struct pack_sink *sink;
    ZSTD_CCtx *compressor;
    GByteArray *bytes;
    GArray *ends;
};

void pack_sink_progress(const struct pack_sink *sink)
{
    if (sink)
        sink->progress(sink->data);
}

struct pack_writer *pack_writer_create(const struct pack_sink *sink)
{
    struct pack_writer *writer = g_new(struct pack_writer, 1);
    *writer = (struct pack_writer){
        .sink = sink,
        .compressor = ZSTD_createCCtx(),
        .bytes = g_byte_array_new(),
        .ends = g_array_new(false, false, sizeof(uint32_t)),
    };
    if (!writer->compressor)
        g_error("out of memory");
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_checksumFlag, true);
    return writer;
}

void pack_writer_add(struct pack_writer *writer, const void *data, size_t size)
{
    size_t start = writer->bytes->len, room = ZSTD_compressBound(size);
    g_byte_array_set_size(writer->bytes, start + room);
    size_t made = ZSTD_compress2(writer->compressor, writer->bytes->data + start, room, data, size);
    /* With that much room, only memory can run out; GLib gives up on that too. */
    if (ZSTD_isError(made))
        g_error("%s", ZSTD_getErrorName(made));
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
    ZSTD_freeCCtx(writer->compressor);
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
        if (pack->ends[i] <= start || pack->ends[i] - start > (size_t)2 * PACK_MAX_CHUNK)
            return false;
    return start == (pack->piece ? piece_size(pack->piece) : g_variant_get_size(pack->bytes));
}

void pack_finish(struct pack *pack)
{
    g_clear_pointer(&pack->bytes, g_variant_unref);
    g_clear_pointer(&pack->index, g_variant_unref);
    g_clear_pointer(&pack->piece, piece_unref);
}

static GBytes *expand_chunk(const uint8_t *chunk, size_t size)
{
    unsigned long long plain = ZSTD_getFrameContentSize(chunk, size);
    if (plain == 0 || plain > PACK_MAX_CHUNK)
        return NULL;
    g_autofree void *data = g_malloc(plain);
    if (ZSTD_decompress(data, plain, chunk, size) != plain)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&data), plain);
}

GBytes *pack_read(const struct pack *pack, size_t index)
{
    size_t start = index ? pack->ends[index - 1] : 0;
    size_t size = pack->ends[index] - start;
    if (!pack->piece)
        return expand_chunk((const uint8_t *)g_variant_get_data(pack->bytes) + start, size);

    g_autoptr(GBytes) stored = piece_read(pack->piece, start, size);
    GBytes *chunk = stored ? expand_chunk(g_bytes_get_data(stored, NULL), size) : NULL;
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
