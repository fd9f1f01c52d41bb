#include "daemon/reload.h"

#include "base/clock.h"
#include "base/log.h"
#include "daemon/watcher.h"
#include "load/loader.h"

/* How long the first load has before something else is shown meanwhile. */
#define KEPT_GRACE_MS 50
#define PLACEHOLDER_GRACE_MS 3000
/* A mount or a file that was missing may turn up with nobody there to reload. */
#define RETRY_SECONDS 30
#define MAX_WARNINGS 50

enum cause {
    CAUSE_NONE,
    CAUSE_OURS, /* a changed file, or a retry */
    CAUSE_ASKED,
};

/* The load that is running, and the one that is wanted after it. */
struct lane {
    struct reloader *reloader;
    enum cause running, wanted;
    GQueue calls, next_calls;
    GCancellable *cancellable;
    int64_t began_unix_ns;
};

struct reloader {
    const char *config_path, *state_directory;
    struct reload_listener listener;
    struct reload_state state;
    struct bundle *kept; /* until it is shown, or a load is accepted */
    struct lane live, dry;
    struct watcher *watcher;
    unsigned grace_timer, retry_timer;
    bool stopping;
};

json_t *warnings_to_json(const struct bundle *bundle)
{
    json_t *list = json_array();
    unsigned count = bundle->warnings ? g_strv_length(bundle->warnings) : 0;
    for (unsigned i = 0; i < MIN(count, MAX_WARNINGS); i++)
        json_array_append_new(list, json_text(bundle->warnings[i]));
    if (count > MAX_WARNINGS)
        json_array_append_new(
            list, json_sprintf("and %u more; `crawld check` lists them", count - MAX_WARNINGS));
    return list;
}

/* A feed reloads every minute, and its folder's litter is worth one mention. */
static void log_new_warnings(const struct bundle *bundle, const struct reload_state *before)
{
    bool logged = before->bundle && before->origin == SHOW_FROM_CONFIG;
    g_autoptr(json_t) old = logged ? warnings_to_json(before->bundle) : NULL;
    g_autoptr(json_t) warnings = warnings_to_json(bundle);
    if (json_equal(old, warnings))
        return;
    for (size_t i = 0; i < json_array_size(warnings); i++)
        log_warning("%s", json_string_value(json_array_get(warnings, i)));
}

/* Whoever edits the settings and restarts expects a start, however long the first load takes. */
static bool only_stood_in(const struct reload_state *state, const struct bundle *next)
{
    if (state->origin == SHOW_KEPT && !state->rejections)
        return strcmp(state->bundle->settings->digest, next->settings->digest) != 0;
    return state->origin == SHOW_PLACEHOLDER;
}

/* Takes `bundle`. */
static void show(struct reloader *reloader, struct bundle *bundle, enum show_origin origin)
{
    struct reload_state *state = &reloader->state;
    g_autoptr(bundle_t) old = state->bundle;
    bool afresh = !old || only_stood_in(state, bundle);
    state->bundle = bundle;
    state->origin = origin;
    g_clear_handle_id(&reloader->grace_timer, g_source_remove);
    g_clear_pointer(&reloader->kept, bundle_unref);
    reloader->listener.show(reloader->listener.data, afresh);
}

/* The card is in public view, so it says where to look and quotes nothing from the files. */
static void show_stand_in(struct reloader *reloader)
{
    if (reloader->kept) {
        show(reloader, g_steal_pointer(&reloader->kept), SHOW_KEPT);
        return;
    }
    g_autofree char *path = g_filename_display_name(reloader->config_path);
    g_autofree char *text =
        reloader->state.last_error
            ? g_strdup_printf("This sign has no show yet.\n\nThere is a problem with\n%s\n\n"
                              "To see what it is, run\ncrawlctl status",
                              path)
            : g_strdup("The show is loading.");
    show(reloader, loader_placeholder(text), SHOW_PLACEHOLDER);
}

static gboolean on_grace_over(void *data)
{
    struct reloader *reloader = data;
    reloader->grace_timer = 0;
    show_stand_in(reloader);
    return G_SOURCE_REMOVE;
}

static void accept_bundle(struct reloader *reloader, struct bundle *bundle)
{
    struct reload_state *state = &reloader->state;
    log_new_warnings(bundle, state);
    g_clear_pointer(&state->last_error, g_free);
    state->generation++;
    log_info("loaded %s: %zu message%s, content %.12s", reloader->config_path,
             bundle->message_count, bundle->message_count == 1 ? "" : "s", bundle->content_hash);
    show(reloader, bundle_ref(bundle), SHOW_FROM_CONFIG);
}

static void reject(struct reloader *reloader, const char *problems)
{
    struct reload_state *state = &reloader->state;
    bool is_first = !state->last_error && !state->generation;
    bool is_news =
        reloader->live.running == CAUSE_ASKED || g_strcmp0(problems, state->last_error) != 0;
    g_free(state->last_error);
    state->last_error = g_strdup(problems);
    state->rejections++;
    if (!state->bundle || (is_first && state->origin == SHOW_PLACEHOLDER))
        show_stand_in(reloader);
    if (!is_news)
        return;
    log_problems(problems);
    log_warning("%s was rejected; %s", reloader->config_path,
                state->origin == SHOW_PLACEHOLDER ? "there is no earlier show to play"
                                                  : "the previous show plays on");
}

static void want_load(struct lane *lane, enum cause cause, struct call *call);

static void on_files_stirred(void *data)
{
    struct reloader *reloader = data;
    /* Such a load may be reading half a file. Another follows when things are quiet. */
    g_clear_handle_id(&reloader->retry_timer, g_source_remove);
    if (reloader->live.wanted == CAUSE_OURS)
        reloader->live.wanted = CAUSE_NONE;
    if (reloader->live.running == CAUSE_OURS)
        g_cancellable_cancel(reloader->live.cancellable);
}

static void on_files_settled(void *data)
{
    struct reloader *reloader = data;
    want_load(&reloader->live, CAUSE_OURS, NULL);
}

static gboolean on_retry(void *data)
{
    struct reloader *reloader = data;
    reloader->retry_timer = 0;
    want_load(&reloader->live, CAUSE_OURS, NULL);
    return G_SOURCE_REMOVE;
}

static void follow_files(struct reloader *reloader)
{
    const struct reload_state *state = &reloader->state;
    if (!reloader->watcher)
        reloader->watcher =
            watcher_create(WATCHER_QUIET_MS, on_files_stirred, on_files_settled, reloader);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (char *)reloader->config_path);
    for (char **source = state->bundle->sources; source && *source; source++)
        g_ptr_array_add(paths, *source);
    /* A rejected config may name a file that is yet to come, most likely beside it. */
    g_autofree char *folder = g_path_get_dirname(reloader->config_path);
    if (state->last_error)
        g_ptr_array_add(paths, folder);
    g_ptr_array_add(paths, NULL);
    watcher_follow(reloader->watcher, (const char *const *)paths->pdata,
                   reloader->live.began_unix_ns);
}

static void await_changes(struct reloader *reloader)
{
    const struct reload_state *state = &reloader->state;
    bool watch = state->bundle->settings->watch;
    if (watch)
        follow_files(reloader);
    else
        g_clear_pointer(&reloader->watcher, watcher_destroy);
    g_clear_handle_id(&reloader->retry_timer, g_source_remove);
    if (!state->last_error || (state->generation && !watch))
        return;
    /* What is missing at boot is often only seconds late. */
    uint64_t soon = state->generation ? RETRY_SECONDS : 2 * state->rejections;
    reloader->retry_timer = g_timeout_add_seconds(MIN(soon, RETRY_SECONDS), on_retry, reloader);
}

static void answer(GQueue *calls, const struct bundle *bundle, const char *problems)
{
    for (struct call *call; (call = g_queue_pop_head(calls));)
        if (bundle)
            call_reply(call,
                       json_pack("{s:o, s:o}", "content_hash", json_text(bundle->content_hash),
                                 "warnings", warnings_to_json(bundle)),
                       NULL);
        else
            call_refuse(call, problems);
}

static void begin_load(struct lane *lane);

static void on_loaded(G_GNUC_UNUSED GObject *object, GAsyncResult *result, void *data)
{
    struct lane *lane = data;
    struct reloader *reloader = lane->reloader;
    g_autoptr(GError) error = NULL;
    g_autoptr(bundle_t) bundle = loader_load_finish(result, &error);
    if (!g_cancellable_is_cancelled(lane->cancellable)) {
        if (lane == &reloader->live) {
            if (bundle)
                accept_bundle(reloader, bundle);
            else
                reject(reloader, error->message);
            await_changes(reloader);
        }
        answer(&lane->calls, bundle, bundle ? NULL : error->message);
    }
    g_clear_object(&lane->cancellable);
    lane->running = CAUSE_NONE;
    if (reloader->stopping)
        return;
    if (lane->wanted != CAUSE_NONE)
        begin_load(lane);
    reloader->state.loading = reloader->live.running != CAUSE_NONE;
    reloader->listener.changed(reloader->listener.data);
}

static void begin_load(struct lane *lane)
{
    struct reloader *reloader = lane->reloader;
    lane->running = lane->wanted;
    lane->wanted = CAUSE_NONE;
    lane->calls = lane->next_calls;
    g_queue_init(&lane->next_calls);
    lane->cancellable = g_cancellable_new();
    lane->began_unix_ns = clock_now().unix_ns;
    struct load_request request = {
        .config_path = reloader->config_path,
        .state_directory = reloader->state_directory,
        .keep = lane == &reloader->live,
        .previous = reloader->state.bundle ? reloader->state.bundle : reloader->kept,
    };
    loader_load_async(&request, lane->cancellable, on_loaded, lane);
    reloader->state.loading = reloader->live.running != CAUSE_NONE;
}

/* A running load is never cut short for a newer one, or a busy feed could starve a slow show. */
static void want_load(struct lane *lane, enum cause cause, struct call *call)
{
    lane->wanted = MAX(lane->wanted, cause);
    if (call)
        g_queue_push_tail(&lane->next_calls, call);
    if (lane->running == CAUSE_NONE) {
        begin_load(lane);
        lane->reloader->listener.changed(lane->reloader->listener.data);
    }
}

void reloader_reload(struct reloader *reloader, struct call *call)
{
    want_load(&reloader->live, CAUSE_ASKED, call);
}

void reloader_dry_run(struct reloader *reloader, struct call *call)
{
    want_load(&reloader->dry, CAUSE_ASKED, call);
}

const struct reload_state *reloader_state(const struct reloader *reloader)
{
    return &reloader->state;
}

struct reloader *reloader_create(const char *config_path, const char *state_directory,
                                 const struct reload_listener *listener)
{
    struct reloader *reloader = g_new(struct reloader, 1);
    *reloader = (struct reloader){
        .config_path = config_path,
        .state_directory = state_directory,
        .listener = *listener,
        .kept = state_directory ? loader_open_kept(state_directory, NULL) : NULL,
        .live = {.reloader = reloader, .wanted = CAUSE_ASKED},
        .dry = {.reloader = reloader},
    };
    reloader->grace_timer = g_timeout_add(reloader->kept ? KEPT_GRACE_MS : PLACEHOLDER_GRACE_MS,
                                          on_grace_over, reloader);
    begin_load(&reloader->live);
    return reloader;
}

static void stop_lane(struct lane *lane)
{
    g_cancellable_cancel(lane->cancellable);
    answer(&lane->calls, NULL, "crawld is stopping");
    answer(&lane->next_calls, NULL, "crawld is stopping");
}

void reloader_destroy(struct reloader *reloader)
{
    if (!reloader)
        return;
    reloader->stopping = true;
    g_clear_handle_id(&reloader->grace_timer, g_source_remove);
    g_clear_handle_id(&reloader->retry_timer, g_source_remove);
    watcher_destroy(reloader->watcher);
    stop_lane(&reloader->live);
    stop_lane(&reloader->dry);
    while (reloader->live.running != CAUSE_NONE || reloader->dry.running != CAUSE_NONE)
        g_main_context_iteration(NULL, true);
    bundle_unref(reloader->kept);
    bundle_unref(reloader->state.bundle);
    g_free(reloader->state.last_error);
    g_free(reloader);
}
