#include "cli/follower.h"

#include "base/clock.h"
#include "daemon/watcher.h"
#include "load/loader.h"

/* Far less than a sign waits: here a half-saved file costs only a glimpse of an error. */
#define QUIET_MS 200
/* A rejected load does not say which files it wanted, so they cannot be watched. */
#define RETRY_SECONDS 2

struct follower {
    char *config_path;
    follower_callback loaded;
    void *data;
    struct bundle *bundle;
    struct watcher *watcher;
    GCancellable *loading;
    int64_t started_unix_ns;
    guint retry;
};

static void load(void *data);

static gboolean on_retry(void *data)
{
    load(data);
    return G_SOURCE_REMOVE;
}

static void on_loaded(G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *data)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(bundle_t) bundle = loader_load_finish(result, &error);
    struct follower *follower = data;

    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    if (!bundle) {
        follower->retry = g_timeout_add_seconds(RETRY_SECONDS, on_retry, follower);
        follower->loaded(follower->bundle, error->message, follower->data);
        return;
    }
    bundle_unref(follower->bundle);
    follower->bundle = bundle_ref(bundle);
    watcher_follow(follower->watcher, (const char *const *)bundle->sources,
                   follower->started_unix_ns);

    g_autofree char *warnings = g_strjoinv("\n", bundle->warnings);
    follower->loaded(bundle, warnings, follower->data);
}

static void stop_loading(struct follower *follower)
{
    g_clear_handle_id(&follower->retry, g_source_remove);
    g_cancellable_cancel(follower->loading);
    g_clear_object(&follower->loading);
}

static void load(void *data)
{
    struct follower *follower = data;
    struct load_request request = {.config_path = follower->config_path,
                                   .previous = follower->bundle};

    stop_loading(follower);
    follower->loading = g_cancellable_new();
    follower->started_unix_ns = clock_now().unix_ns;
    loader_load_async(&request, follower->loading, on_loaded, follower);
}

struct follower *follower_create(const char *config_path, follower_callback loaded, void *data)
{
    struct follower *follower = g_new0(struct follower, 1);

    follower->config_path = g_canonicalize_filename(config_path, NULL);
    follower->loaded = loaded;
    follower->data = data;
    follower->watcher = watcher_create(QUIET_MS, NULL, load, follower);
    load(follower);
    watcher_follow(follower->watcher, (const char *const[]){follower->config_path, NULL},
                   follower->started_unix_ns);
    return follower;
}

void follower_destroy(struct follower *follower)
{
    stop_loading(follower);
    watcher_destroy(follower->watcher);
    bundle_unref(follower->bundle);
    g_free(follower->config_path);
    g_free(follower);
}
