/* A numbered series of Zstandard frames, each readable alone: the strips of a picture, the blocks
 * of a text, the shapes of glyphs. A small pack lies inside its record, a large one in a piece. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "page/piece.h"

/* The piece's name or "", the bytes if there is no piece, and where each chunk ends. */
#define PACK_RECORD "(sayau)"
#define PACK_MAX_CHUNK (4 << 20)

/* Where the loader's work goes. Whatever takes a sink also takes NULL, and then makes no pieces. */
struct pack_sink {
    void (*store)(void *data, const char *name, GBytes *bytes);
    void (*progress)(void *data); /* long work is getting somewhere */
    void *data;
};

void pack_sink_progress(const struct pack_sink *sink);

struct pack_writer;

struct pack_writer *pack_writer_create(const struct pack_sink *sink);
void pack_writer_add(struct pack_writer *writer, const void *data, size_t size);
/* Returns a floating record. Nothing may be added afterwards. */
GVariant *pack_writer_record(struct pack_writer *writer);
void pack_writer_destroy(struct pack_writer *writer);

typedef struct pack_writer pack_writer_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pack_writer_t, pack_writer_destroy)

struct pack {
    GVariant *bytes, *index;
    struct piece *piece;
    const uint32_t *ends;
    size_t count;
};

/* `pieces` maps names to pieces, and may be NULL. Finish the pack even if this fails. */
bool pack_init(struct pack *pack, GVariant *record, GHashTable *pieces);
void pack_finish(struct pack *pack);
/* NULL if the chunk is lost or damaged. */
GBytes *pack_read(const struct pack *pack, size_t index);

/* The first 64 bits of the SHA-256 digest. */
uint64_t digest_id(const void *data, size_t size);
