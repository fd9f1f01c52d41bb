/* inotify is used directly: a GFileMonitor touches the disk on the thread that makes it, and
 * misses a parent folder being swapped. */
#include "daemon/watcher.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"

/* A file that is still open for writing is probably a stalled upload, so it gets longer. */
#define OPEN_FILE_PATIENCE 15

#define EVENTS                                                                                     \
    (IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR |       \
     IN_EXCL_UNLINK)

/* In a set of names, stands for every name that is not hidden. No file can be called this. */
#define ANY_NAME "/"

/* Counted, as a scan may outlast its watcher's owner. */
struct watcher {
    int fd;
    unsigned quiet_ms;
    watcher_callback stirred, settled; /* `settled` is NULL once destroyed */
    void *data;
    GHashTable *folders;    /* watch descriptor to the set of names that matter there */
    GHashTable *paths;      /* those that `folders` was made for */
    GHashTable *open_files; /* "descriptor/name" of those written to and not yet closed */
    unsigned source, timer;
    bool scanning;
    struct scan *next;
    struct fault fault;
};

/* The part that needs the disk, done on a thread. */
struct scan {
    struct watcher *watcher;
    GHashTable *paths, *folders;
    int64_t read_at_unix_ns;
    bool missed_a_change;
    int failure; /* an errno */
};

static GHashTable *new_string_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static GHashTable *new_folder_table(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
}

static void scan_destroy(struct scan *scan)
{
    g_hash_table_unref(scan->paths);
    g_hash_table_unref(scan->folders);
    g_free(scan);
}

static void watcher_finish(void *data)
{
    struct watcher *watcher = data;
    g_clear_pointer(&watcher->next, scan_destroy);
    g_hash_table_unref(watcher->folders);
    g_hash_table_unref(watcher->paths);
    g_hash_table_unref(watcher->open_files);
    fault_clear(&watcher->fault);
    if (watcher->fd >= 0)
        close(watcher->fd);
}

static void watch_name(struct scan *scan, const char *folder, const char *name)
{
    int descriptor = inotify_add_watch(scan->watcher->fd, folder, EVENTS);
    if (descriptor < 0) {
        if (errno == ENOSPC || errno == ENOMEM)
            scan->failure = errno;
        return;
    }
    GHashTable *names = g_hash_table_lookup(scan->folders, GINT_TO_POINTER(descriptor));
    if (!names) {
        names = new_string_set();
        g_hash_table_insert(scan->folders, GINT_TO_POINTER(descriptor), names);
    }
    g_hash_table_add(names, g_strdup(name));
}

/* Editors and deployments replace a file, or a folder above it, by renaming. So each step of the
 * path is watched from its parent, and so is the way to the target of each link. */
static void watch_steps(struct scan *scan, const char *path, GHashTable *visited)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(steps, g_strdup(path));
    for (unsigned i = 0; i < steps->len; i++) {
        const char *step = steps->pdata[i];
        if (!g_hash_table_add(visited, g_strdup(step)))
            continue;
        char *folder = g_path_get_dirname(step);
        g_ptr_array_add(steps, folder);
        g_autofree char *name = g_path_get_basename(step);
        if (strcmp(name, "/") != 0)
            watch_name(scan, folder, name);
        g_autofree char *target = g_file_read_link(step, NULL);
        g_autofree char *real_folder = target ? realpath(folder, NULL) : NULL;
        if (real_folder)
            g_ptr_array_add(steps, g_canonicalize_filename(target, real_folder));
    }
}

static void run_scan(GTask *task, G_GNUC_UNUSED void *object, void *data,
                     G_GNUC_UNUSED GCancellable *cancellable)
{
    struct scan *scan = data;
    g_autoptr(GHashTable) visited = new_string_set();
    GHashTableIter paths;
    g_hash_table_iter_init(&paths, scan->paths);
    for (void *path; g_hash_table_iter_next(&paths, &path, NULL);) {
        watch_steps(scan, path, visited);
        watch_name(scan, path, ANY_NAME);
        struct stat status;
        if (g_hash_table_contains(scan->watcher->paths, path) || stat(path, &status) != 0)
            continue;
        int64_t changed = status.st_ctim.tv_sec * NS_PER_SECOND + status.st_ctim.tv_nsec;
        if (changed > scan->read_at_unix_ns && changed <= clock_now().unix_ns)
            scan->missed_a_change = true;
    }
    g_task_return_boolean(task, true);
}

static gboolean on_quiet(void *data)
{
    struct watcher *watcher = data;
    watcher->timer = 0;
    g_hash_table_remove_all(watcher->open_files);
    watcher->settled(watcher->data);
    return G_SOURCE_REMOVE;
}

static void stir(struct watcher *watcher)
{
    unsigned patience = g_hash_table_size(watcher->open_files) ? OPEN_FILE_PATIENCE : 1;
    g_clear_handle_id(&watcher->timer, g_source_remove);
    watcher->timer = g_timeout_add(patience * watcher->quiet_ms, on_quiet, watcher);
    if (watcher->stirred)
        watcher->stirred(watcher->data);
}

static bool matters(const struct watcher *watcher, const struct inotify_event *event)
{
    GHashTable *names = g_hash_table_lookup(watcher->folders, GINT_TO_POINTER(event->wd));
    if (!names || !event->len)
        return event->mask & (IN_Q_OVERFLOW | IN_UNMOUNT);
    return g_hash_table_contains(names, event->name) ||
           (g_hash_table_contains(names, ANY_NAME) && event->name[0] != '.');
}

static void note_writer(struct watcher *watcher, const struct inotify_event *event)
{
    g_autofree char *file = g_strdup_printf("%d/%.*s", event->wd, (int)event->len, event->name);
    if (event->mask & IN_MODIFY)
        g_hash_table_add(watcher->open_files, g_steal_pointer(&file));
    else if (event->mask & (IN_CLOSE_WRITE | IN_DELETE | IN_MOVE))
        g_hash_table_remove(watcher->open_files, file);
}

static gboolean on_events(int fd, G_GNUC_UNUSED GIOCondition condition, void *data)
{
    struct watcher *watcher = data;
    alignas(struct inotify_event) char buffer[4096];
    ssize_t size = read(fd, buffer, sizeof buffer);
    bool changed = false;
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(buffer + at);
        at += (ssize_t)(sizeof *event + event->len);
        if (matters(watcher, event)) {
            note_writer(watcher, event);
            changed = true;
        }
    }
    if (changed)
        stir(watcher);
    return G_SOURCE_CONTINUE;
}

static void adopt(struct watcher *watcher, struct scan *scan)
{
    GHashTableIter old;
    g_hash_table_iter_init(&old, watcher->folders);
    for (void *descriptor; g_hash_table_iter_next(&old, &descriptor, NULL);)
        if (!g_hash_table_contains(scan->folders, descriptor))
            inotify_rm_watch(watcher->fd, GPOINTER_TO_INT(descriptor));
    g_hash_table_unref(watcher->folders);
    g_hash_table_unref(watcher->paths);
    watcher->folders = g_hash_table_ref(scan->folders);
    watcher->paths = g_hash_table_ref(scan->paths);

    if (scan->failure)
        fault_raise(&watcher->fault, "cannot watch every file: %s; raise %s",
                    g_strerror(scan->failure), "fs.inotify.max_user_watches");
    else
        fault_clear(&watcher->fault);
    if (scan->missed_a_change)
        stir(watcher);
}

static void start_next_scan(struct watcher *watcher);

static void on_scanned(G_GNUC_UNUSED GObject *object, G_GNUC_UNUSED GAsyncResult *result,
                       void *data)
{
    struct scan *scan = data;
    struct watcher *watcher = scan->watcher;
    watcher->scanning = false;
    if (watcher->settled) {
        watcher->source = g_unix_fd_add(watcher->fd, G_IO_IN, on_events, watcher);
        adopt(watcher, scan);
        start_next_scan(watcher);
    }
    scan_destroy(scan);
    g_rc_box_release_full(watcher, watcher_finish);
}

static void start_next_scan(struct watcher *watcher)
{
    if (watcher->scanning || !watcher->next)
        return;
    /* Events wait in the kernel until it is known which of them matter. */
    g_clear_handle_id(&watcher->source, g_source_remove);
    watcher->scanning = true;
    struct scan *scan = g_steal_pointer(&watcher->next);
    scan->watcher = g_rc_box_acquire(watcher);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_scanned, scan);
    g_task_set_task_data(task, scan, NULL);
    g_task_run_in_thread(task, run_scan);
}

void watcher_follow(struct watcher *watcher, const char *const *paths, int64_t read_at_unix_ns)
{
    if (watcher->fd < 0)
        return;
    struct scan *scan = g_new(struct scan, 1);
    *scan = (struct scan){
        .paths = new_string_set(),
        .folders = new_folder_table(),
        .read_at_unix_ns = read_at_unix_ns,
    };
    for (const char *const *path = paths; *path; path++)
        g_hash_table_add(scan->paths, g_strdup(*path));
    g_clear_pointer(&watcher->next, scan_destroy);
    watcher->next = scan;
    start_next_scan(watcher);
}

struct watcher *watcher_create(unsigned quiet_ms, watcher_callback stirred,
                               watcher_callback settled, void *data)
{
    struct watcher *watcher = g_rc_box_new0(struct watcher);
    *watcher = (struct watcher){
        .quiet_ms = quiet_ms,
        .stirred = stirred,
        .settled = settled,
        .data = data,
        .folders = new_folder_table(),
        .paths = new_string_set(),
        .open_files = new_string_set(),
    };
    watcher->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (watcher->fd < 0)
        log_warning("cannot watch files: %s; raise fs.inotify.max_user_instances",
                    g_strerror(errno));
    return watcher;
}

void watcher_destroy(struct watcher *watcher)
{
    if (!watcher)
        return;
    watcher->settled = NULL;
    g_clear_handle_id(&watcher->source, g_source_remove);
    g_clear_handle_id(&watcher->timer, g_source_remove);
    g_rc_box_release_full(watcher, watcher_finish);
}
