#include "load/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "config/file.h"
#include "load/channel.h"

#define KEPT_NAME "show"
#define KEPT_MAGIC "crawld show\n"
#define SCRATCH_FOLDER "/var/tmp"
/* With no disk to write on, pieces may take up this share of the memory. */
#define MEMORY_SHARE 4

struct kept_header {
    char magic[sizeof KEPT_MAGIC - 1];
    uint32_t version;
    uint64_t digest; /* of the manifest, which follows */
};

struct overflow {
    int *spill;
    int64_t size;
};

struct store {
    char *directory, *folder; /* the state directory and its pieces; both may be NULL */
    GHashTable *pieces, *previous;
    GPtrArray *written;
    struct overflow scratch, memory;
};

static GHashTable *create_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)piece_unref);
}

struct store *store_create(const char *directory, const struct bundle *previous)
{
    struct store *store = g_new0(struct store, 1);
    store->directory = directory ? g_canonicalize_filename(directory, NULL) : NULL;
    store->folder = directory ? g_build_filename(store->directory, "pieces", NULL) : NULL;
    store->pieces = create_table();
    store->previous = bundle_pieces(previous);
    store->written = g_ptr_array_new_with_free_func(g_free);
    return store;
}

void store_destroy(struct store *store)
{
    g_free(store->directory);
    g_free(store->folder);
    g_hash_table_unref(store->pieces);
    g_ptr_array_unref(store->written);
    spill_unref(store->scratch.spill);
    spill_unref(store->memory.spill);
    g_free(store);
}

static bool is_piece_name(const char *name)
{
    return strlen(name) == PIECE_NAME_DIGITS &&
           strspn(name, "0123456789abcdef") == PIECE_NAME_DIGITS;
}

static struct piece *find_in_folder(const struct store *store, const char *name)
{
    if (!store->folder || !is_piece_name(name))
        return NULL;
    g_autofree char *path = g_build_filename(store->folder, name, NULL);
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    return piece_in_file(path, status.st_size);
}

/* A piece that the previous show found damaged is not looked for in the folder. */
static struct piece *find(struct store *store, const char *name)
{
    struct piece *piece = g_hash_table_lookup(store->pieces, name);
    if (piece)
        return piece;
    struct piece *old = store->previous ? g_hash_table_lookup(store->previous, name) : NULL;
    if (old)
        piece = piece_is_intact(old) ? piece_ref(old) : NULL;
    else
        piece = find_in_folder(store, name);
    if (piece)
        g_hash_table_insert(store->pieces, g_strdup(name), piece);
    return piece;
}

bool store_has(struct store *store, const char *name)
{
    return find(store, name) != NULL;
}

/* GLib's message names a random temporary file, so a lasting fault would read as a new one each
 * time. Its last part is the cause. */
static bool write_file(const char *path, const void *data, size_t size, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents_full(path, data, (gssize)size,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0644,
                                 &cause))
        return true;
    const char *last = g_strrstr(cause->message, ": ");
    return fail(error, "%s", last ? last + 2 : cause->message);
}

static bool write_piece(struct store *store, const char *name, GBytes *bytes, GError **error)
{
    if (g_mkdir_with_parents(store->folder, 0755) != 0)
        return fail(error, "%s", g_strerror(errno));
    g_autofree char *path = g_build_filename(store->folder, name, NULL);
    bool fresh = !g_file_test(path, G_FILE_TEST_EXISTS);
    size_t size = g_bytes_get_size(bytes);
    if (!write_file(path, g_bytes_get_data(bytes, NULL), size, error))
        return false;
    g_hash_table_insert(store->pieces, g_strdup(name), piece_in_file(path, size));
    if (fresh)
        g_ptr_array_add(store->written, g_steal_pointer(&path));
    return true;
}

static struct piece *append(struct overflow *overflow, GBytes *bytes)
{
    size_t size = g_bytes_get_size(bytes);
    if (pwrite(*overflow->spill, g_bytes_get_data(bytes, NULL), size, overflow->size) !=
        (ssize_t)size)
        return NULL;
    overflow->size += (int64_t)size;
    return piece_in_spill(overflow->spill, overflow->size - (int64_t)size, size);
}

static struct piece *spill(struct store *store, GBytes *bytes)
{
    if (!store->scratch.spill)
        store->scratch.spill =
            spill_create(open(SCRATCH_FOLDER, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
    struct piece *piece = append(&store->scratch, bytes);
    int64_t room = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / MEMORY_SHARE;
    if (piece || store->memory.size + (int64_t)g_bytes_get_size(bytes) > room)
        return piece;
    if (!store->memory.spill)
        store->memory.spill = spill_create(memfd_create("crawld-pieces", MFD_CLOEXEC));
    return append(&store->memory, bytes);
}

/* The disk is read, not trusted: that is cheap, and mends a piece that has rotted. */
static bool holds(struct piece *piece, GBytes *bytes)
{
    size_t size = g_bytes_get_size(bytes);
    g_autoptr(GBytes) stored =
        piece && piece_size(piece) == size ? piece_read(piece, 0, size) : NULL;
    return stored && g_bytes_equal(stored, bytes);
}

bool store_add(struct store *store, const char *name, GBytes *bytes, GError **error)
{
    if (!is_piece_name(name))
        return fail(error, "the loader sent nonsense; reload to try again");
    if (holds(find(store, name), bytes) || (store->folder && write_piece(store, name, bytes, NULL)))
        return true;
    struct piece *piece = spill(store, bytes);
    if (!piece)
        return fail(error,
                    "the show fits neither on disk nor in memory; free some space in %s, or "
                    "show fewer pictures",
                    store->directory ? store->directory : SCRATCH_FOLDER);
    g_hash_table_insert(store->pieces, g_strdup(name), piece);
    return true;
}

GHashTable *store_pieces_for(struct store *store, GVariant *manifest)
{
    GHashTable *pieces = create_table();
    g_auto(GStrv) names = manifest_piece_names(manifest);
    for (char **name = names; *name; name++) {
        struct piece *piece = find(store, *name);
        if (piece)
            g_hash_table_insert(pieces, g_strdup(*name), piece_ref(piece));
    }
    return pieces;
}

/* Pieces that were made while the disk was full, or for a trial, are copied in now. */
static bool gather(struct store *store, const char *name, GError **error)
{
    struct piece *piece = find(store, name);
    g_autofree char *path = g_build_filename(store->folder, name, NULL);
    if (piece && g_strcmp0(piece_path(piece), path) == 0)
        return true;
    g_autoptr(GBytes) bytes = piece ? piece_read(piece, 0, piece_size(piece)) : NULL;
    if (!bytes)
        return fail(error, "a piece of it cannot be read back");
    return write_piece(store, name, bytes, error);
}

static bool write_manifest(const struct store *store, GVariant *manifest, GError **error)
{
    const void *data = g_variant_get_data(manifest);
    size_t size = g_variant_get_size(manifest);
    g_autoptr(GVariant) kept = store_read_kept(store->directory, NULL);
    if (kept && g_variant_get_size(kept) == size &&
        memcmp(g_variant_get_data(kept), data, size) == 0)
        return true;
    if (g_mkdir_with_parents(store->directory, 0755) != 0)
        return fail(error, "%s", g_strerror(errno));

    struct kept_header header = {.version = MANIFEST_VERSION, .digest = digest_id(data, size)};
    memcpy(header.magic, KEPT_MAGIC, sizeof header.magic);
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_byte_array_append(g_byte_array_append(file, (const uint8_t *)&header, sizeof header), data,
                        size);
    g_autofree char *path = g_build_filename(store->directory, KEPT_NAME, NULL);
    return write_file(path, file->data, file->len, error);
}

/* Also removes what a power cut left of a half-written file, which GLib names NAME.XXXXXX. */
static void sweep(const char *path, const char *pattern, GHashTable *needed, GHashTable *fading)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_pattern_match_simple(pattern, name) || g_hash_table_contains(needed, name) ||
            (fading && g_hash_table_contains(fading, name)))
            continue;
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_unlink(file);
    }
}

static void add_names(GHashTable *set, GVariant *manifest)
{
    g_auto(GStrv) names = manifest ? manifest_piece_names(manifest) : NULL;
    for (char **name = names; name && *name; name++)
        g_hash_table_add(set, g_strdup(*name));
}

bool store_keep(struct store *store, GVariant *manifest, GError **error)
{
    g_auto(GStrv) names = manifest_piece_names(manifest);
    bool kept = true;
    for (char **name = names; *name && kept; name++)
        kept = gather(store, *name, error);
    kept = kept && write_manifest(store, manifest, error);
    if (!kept)
        g_prefix_error(error, "%s: ", store->directory);

    /* After a failure too: a disk that is full of pieces that nothing needs would stay full. */
    g_autoptr(GHashTable) needed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GVariant) old = kept ? NULL : store_read_kept(store->directory, NULL);
    add_names(needed, manifest);
    add_names(needed, old);
    g_autofree char *digits = g_strnfill(PIECE_NAME_DIGITS, '?');
    g_autofree char *pattern = g_strconcat(digits, "*", NULL);
    sweep(store->folder, pattern, needed, store->previous);
    sweep(store->directory, KEPT_NAME ".??????", needed, NULL);
    return kept;
}

void store_abandon(struct store *store)
{
    for (guint i = 0; i < store->written->len; i++) {
        const char *path = store->written->pdata[i];
        if (!store->previous || !g_hash_table_contains(store->previous, strrchr(path, '/') + 1))
            g_unlink(path);
    }
}

GVariant *store_read_kept(const char *directory, GError **error)
{
    g_autofree char *path = g_build_filename(directory, KEPT_NAME, NULL);
    g_autoptr(GBytes) file = file_read(path, REPORT_MAX_BYTES, true, error);
    if (!file) {
        g_prefix_error(error, "%s ", path);
        return NULL;
    }
    size_t size;
    const uint8_t *data = g_bytes_get_data(file, &size);
    struct kept_header header = {0};
    if (size > sizeof header)
        memcpy(&header, data, sizeof header);
    bool ours = memcmp(header.magic, KEPT_MAGIC, sizeof header.magic) == 0;
    if (ours && header.version > MANIFEST_VERSION) {
        fail(error, "%s comes from a later release; the next good load replaces it", path);
        return NULL;
    }
    if (!ours || header.digest != digest_id(data + sizeof header, size - sizeof header)) {
        fail(error, "%s is damaged; the next good load replaces it", path);
        return NULL;
    }
    g_autoptr(GBytes) body = g_bytes_new_from_bytes(file, sizeof header, size - sizeof header);
    return g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE(MANIFEST_RECORD), body, false));
}
