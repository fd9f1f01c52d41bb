#include "stage/band_cache.h"

#include <stdatomic.h>

#include "base/hash.h"
#include "stage/band_making.h"

/* Shared by the cache and the worker; the last to let go frees it. */
struct entry {
    struct band_request request;
    struct entry *finer; /* if not NULL, made earlier; halving it is cheaper than painting */
    _Atomic(struct band *) band;
    atomic_bool unwanted;
    int64_t until_ns;
};

struct band_cache {
    GHashTable *entries; /* by request */
    bool on_worker;
    int64_t until_ns;
};

static guint hash_request(const void *key)
{
    const struct band_request *request = key;
    return (guint)hash_add(request->sheet->id, (uint64_t)request->index << 32 | request->halved);
}

static gboolean same_request(const void *one, const void *other)
{
    const struct band_request *a = one;
    const struct band_request *b = other;
    return a->sheet->id == b->sheet->id && a->sheet->kind == b->sheet->kind &&
           a->size.width == b->size.width && a->size.height == b->size.height &&
           a->index == b->index && a->halved == b->halved;
}

static void entry_finish(void *data)
{
    struct entry *entry = data;
    sheet_unref(entry->request.sheet);
    band_destroy(entry->band);
}

static void entry_release(struct entry *entry)
{
    g_atomic_rc_box_release_full(entry, entry_finish);
}

static void entry_drop(void *data)
{
    struct entry *entry = data;
    entry->unwanted = true;
    entry_release(entry);
}

/* Takes over one reference to the entry. */
static void make_band(void *data, G_GNUC_UNUSED void *unused)
{
    struct entry *entry = data;
    const struct band *finer = entry->finer ? entry->finer->band : NULL;
    if (!entry->unwanted)
        entry->band =
            finer ? band_halve(finer, entry->request.halved & 1) : band_paint(&entry->request);
    g_clear_pointer(&entry->finer, entry_release);
    entry_release(entry);
}

static void *start_worker(G_GNUC_UNUSED void *unused)
{
    return g_thread_pool_new(make_band, NULL, 1, true, NULL);
}

static struct entry *add_entry(struct band_cache *cache, const struct band_request *request)
{
    struct entry *entry = g_atomic_rc_box_new0(struct entry);
    entry->request = *request;
    entry->until_ns = cache->until_ns;
    sheet_ref(request->sheet);
    if (request->halved != NOT_HALVED) {
        struct band_request finer = *request;
        finer.halved >>= 1;
        entry->finer = g_hash_table_lookup(cache->entries, &finer);
        if (entry->finer)
            g_atomic_rc_box_acquire(entry->finer);
    }
    g_hash_table_insert(cache->entries, &entry->request, g_atomic_rc_box_acquire(entry));

    static GOnce worker = G_ONCE_INIT;
    if (cache->on_worker)
        g_thread_pool_push(g_once(&worker, start_worker, NULL), entry, NULL);
    else
        make_band(entry, NULL);
    return entry;
}

static const struct band *get_band(void *context, const struct band_request *request)
{
    struct band_cache *cache = context;
    struct entry *entry = g_hash_table_lookup(cache->entries, request);
    if (!entry)
        entry = add_entry(cache, request);
    entry->until_ns = MAX(entry->until_ns, cache->until_ns);
    return entry->band;
}

struct band_cache *band_cache_create(bool on_worker)
{
    struct band_cache *cache = g_new0(struct band_cache, 1);
    cache->entries = g_hash_table_new_full(hash_request, same_request, NULL, entry_drop);
    cache->on_worker = on_worker;
    return cache;
}

void band_cache_destroy(struct band_cache *cache)
{
    g_hash_table_unref(cache->entries);
    g_free(cache);
}

struct band_source band_cache_source(struct band_cache *cache, int64_t until_ns)
{
    cache->until_ns = until_ns;
    return (struct band_source){get_band, cache};
}

static gboolean has_expired(G_GNUC_UNUSED void *key, void *value, void *now_ns)
{
    return ((struct entry *)value)->until_ns < *(int64_t *)now_ns;
}

void band_cache_sweep(struct band_cache *cache, int64_t now_ns)
{
    g_hash_table_foreach_remove(cache->entries, has_expired, &now_ns);
}
