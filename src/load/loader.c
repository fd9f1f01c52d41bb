#include "load/loader.h"

#include <malloc.h>

#include "load/channel.h"
#include "load/supervisor.h"
#include "page/notice.h"

/* A load that is being cancelled must not remove pieces under the one that replaces it. */
static GMutex keeping;

/* Offers the child only those of the previous records whose pieces are still there. */
static GVariant *offer_memory(struct store *store, const struct bundle *previous)
{
    GVariantBuilder offered;
    g_variant_builder_init(&offered, G_VARIANT_TYPE("a{sv}"));
    if (!bundle_manifest(previous))
        return g_variant_new(MEMORY_RECORD, NULL, &offered);

    g_autoptr(GVariant) stamps = NULL;
    g_autoptr(GVariantIter) records = NULL;
    g_variant_get_child(bundle_manifest(previous), MANIFEST_MEMORY, "(@*a{sv})", &stamps, &records);
    const char *recipe;
    GVariant *record;
    while (g_variant_iter_loop(records, "{&sv}", &recipe, &record))
        if (!*memory_piece_name(record) || store_has(store, memory_piece_name(record)))
            g_variant_builder_add(&offered, "{sv}", recipe, record);
    return g_variant_new("(@*a{sv})", stamps, &offered);
}

static GVariant *fetch_manifest(const struct load_request *request, struct store *store,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(GVariant) memory = g_variant_ref_sink(offer_memory(store, request->previous));
    g_autoptr(GPtrArray) culprits = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    for (;;) {
        g_autoptr(GVariant) order = g_variant_ref_sink(
            g_variant_new("(^ay@*@*)", request->config_path, memory,
                          g_variant_new_array(G_VARIANT_TYPE("(ays)"), (GVariant **)culprits->pdata,
                                              culprits->len)));
        g_auto(culprit_t) culprit = {0};
        GVariant *manifest = supervise_child(order, store, cancellable, &culprit, error);
        if (!culprit.reason || !culprit.key || !*culprit.key || culprits->len == MOST_CULPRITS)
            return manifest;
        g_clear_error(error);
        g_ptr_array_add(culprits,
                        g_variant_ref_sink(g_variant_new("(^ays)", culprit.key, culprit.reason)));
    }
}

static struct bundle *open_from(struct store *store, GVariant *manifest,
                                const struct bundle *previous, GError **error)
{
    g_autoptr(GHashTable) pieces = store_pieces_for(store, manifest);
    return bundle_open(manifest, pieces, previous, error);
}

static void keep(struct store *store, struct bundle *bundle)
{
    g_autoptr(GError) error = NULL;
    if (store_keep(store, bundle_manifest(bundle), &error))
        return;
    guint count = g_strv_length(bundle->warnings);
    bundle->warnings = g_renew(char *, bundle->warnings, count + 2);
    bundle->warnings[count] = g_strdup_printf(
        "this show plays, but no copy is kept for a start with a bad config (%s); free some disk "
        "space, or make the state directory writable",
        error->message);
    bundle->warnings[count + 1] = NULL;
}

static struct bundle *load(const struct load_request *request, GCancellable *cancellable,
                           GError **error)
{
    const char *directory = request->keep ? request->state_directory : NULL;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = directory ? g_mutex_locker_new(&keeping) : NULL;
    g_autoptr(store_t) store = store_create(directory, request->previous);
    g_autoptr(GVariant) manifest = fetch_manifest(request, store, cancellable, error);
    g_autoptr(bundle_t) bundle =
        manifest ? open_from(store, manifest, request->previous, error) : NULL;
    if (!bundle || g_cancellable_set_error_if_cancelled(cancellable, error)) {
        store_abandon(store);
        return NULL;
    }
    if (directory)
        keep(store, bundle);
    return g_steal_pointer(&bundle);
}

struct bundle *loader_load(const struct load_request *request, GError **error)
{
    return load(request, NULL, error);
}

static void free_request(void *data)
{
    struct load_request *request = data;
    g_free((char *)request->config_path);
    g_free((char *)request->state_directory);
    bundle_unref(request->previous);
    g_free(request);
}

/* Pieces and manifests pass through the heap. Left to itself, glibc learns from their size to hold
 * on to that much in every thread's arena. */
static void return_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 20);
    malloc_trim(0);
#endif
}

static void load_on_thread(GTask *task, G_GNUC_UNUSED void *source, void *request,
                           GCancellable *cancellable)
{
    GError *error = NULL;
    return_memory();
    struct bundle *bundle = load(request, cancellable, &error);
    return_memory();
    if (bundle)
        g_task_return_pointer(task, bundle, (GDestroyNotify)bundle_unref);
    else
        g_task_return_error(task, error);
}

void loader_load_async(const struct load_request *request, GCancellable *cancellable,
                       GAsyncReadyCallback done, void *data)
{
    struct load_request copy = {
        .config_path = g_strdup(request->config_path),
        .state_directory = g_strdup(request->state_directory),
        .keep = request->keep,
        .previous = request->previous ? bundle_ref(request->previous) : NULL,
    };
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, done, data);
    g_task_set_task_data(task, g_memdup2(&copy, sizeof copy), free_request);
    g_task_run_in_thread(task, load_on_thread);
}

struct bundle *loader_load_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}

struct bundle *loader_open_kept(const char *state_directory, GError **error)
{
    g_autoptr(GVariant) manifest = store_read_kept(state_directory, error);
    g_autoptr(store_t) store = store_create(state_directory, NULL);
    return manifest ? open_from(store, manifest, NULL, error) : NULL;
}

struct bundle *loader_placeholder(const char *text)
{
    static const char config[] = "intro = { logo = \"none\"; }; sky = { stars = 0; };\n"
                                 "messages = ({ text = \"-\"; style = \"card\"; duration = 60; });";
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    struct settings *settings = settings_parse(config, "/placeholder", problems);
    g_assert(settings);
    return bundle_of_card(settings, notice_create_plain(text), "placeholder");
}
