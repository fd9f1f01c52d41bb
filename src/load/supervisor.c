#include "load/supervisor.h"

#include <errno.h>
#include <gio/gunixinputstream.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "load/channel.h"

#define STALL_SECONDS 20
#define MOST_MEGABYTES 1536
#define TICK_MS 20

struct supervisor {
    int pipe;
    char *statm; /* the file that tells the child's size */
    GCancellable *cancellable;
    int64_t seconds, megabytes, measured_ns;
    char *place;
    struct culprit *culprit;
};

void culprit_finish(struct culprit *culprit)
{
    g_clear_pointer(&culprit->path, g_free);
    g_clear_pointer(&culprit->reason, g_free);
    g_clear_pointer(&culprit->key, g_free);
}

static int64_t limit_from(const char *variable, int64_t usual)
{
    const char *text = g_getenv(variable);
    int64_t value;
    return text && g_ascii_string_to_signed(text, 10, 1, G_MAXINT32, &value, NULL) ? value : usual;
}

static int64_t pages_to_megabytes(int64_t pages)
{
    return pages * sysconf(_SC_PAGESIZE) >> 20;
}

/* Resident size is watched from outside. An rlimit counts address space, of which threads and
 * sanitizers reserve far more than they use. */
static bool is_too_large(struct supervisor *supervisor)
{
    int64_t now = clock_now_ns();
    if (now - supervisor->measured_ns < TICK_MS * NS_PER_MS)
        return false;
    supervisor->measured_ns = now;
    g_autofree char *text = NULL;
    if (!g_file_get_contents(supervisor->statm, &text, NULL, NULL))
        return false;
    const char *resident = strchrnul(text, ' ');
    return pages_to_megabytes(g_ascii_strtoll(resident, NULL, 10)) > supervisor->megabytes;
}

static bool blame(struct supervisor *supervisor, char *reason)
{
    supervisor->culprit->reason = reason;
    return false;
}

static bool has_report(const struct supervisor *supervisor, int wait_ms)
{
    return poll(&(struct pollfd){.fd = supervisor->pipe, .events = POLLIN}, 1, wait_ms) > 0;
}

/* Silence is counted in ticks, so time that the whole machine spent stopped is not held against
 * the child. */
static bool receive(struct supervisor *supervisor, void *buffer, size_t size)
{
    int64_t silent_ms = 0;
    for (size_t done = 0; done < size;) {
        if (g_cancellable_is_cancelled(supervisor->cancellable))
            return false;
        /* While reports wait, the last step that was read is not the one that is to blame. */
        if (is_too_large(supervisor) && !has_report(supervisor, 0))
            return blame(supervisor, g_strdup_printf("took more than %d MB of memory to read; make "
                                                     "it smaller or simpler",
                                                     (int)supervisor->megabytes));
        if (silent_ms >= 1000 * supervisor->seconds)
            return blame(supervisor, g_strdup_printf("stalled the loader for %d s; check its disk "
                                                     "or network mount, or make it simpler",
                                                     (int)supervisor->seconds));
        silent_ms += TICK_MS;
        if (!has_report(supervisor, TICK_MS))
            continue;
        ssize_t got = read(supervisor->pipe, (char *)buffer + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return blame(supervisor, g_strdup("crashed the loader, or used up the memory; save it "
                                              "again, or remove it"));
        done += MAX(got, 0);
        silent_ms = 0;
    }
    return true;
}

static GBytes *receive_report(struct supervisor *supervisor, enum report_kind *kind)
{
    struct report_header header;
    if (!receive(supervisor, &header, sizeof header))
        return NULL;
    bool sound = header.kind <= REPORT_MANIFEST && header.size <= REPORT_MAX_BYTES &&
                 (header.kind != REPORT_PIECE || header.size > PIECE_NAME_DIGITS);
    g_autofree void *data = sound ? g_try_malloc(header.size + 1) : NULL;
    if (!data) {
        blame(supervisor, g_strdup("gave more than the loader can take; make it smaller"));
        return NULL;
    }
    *kind = header.kind;
    if (!receive(supervisor, data, header.size))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&data), header.size);
}

static void note_step(struct supervisor *supervisor, GBytes *report)
{
    g_autoptr(GVariant) step = g_variant_new_from_bytes(G_VARIANT_TYPE(STEP_RECORD), report, false);
    struct culprit *culprit = supervisor->culprit;
    culprit_finish(culprit);
    g_free(supervisor->place);
    g_variant_get(step, "(^ays^ay)", &culprit->path, &supervisor->place, &culprit->key);
}

static bool store_report(struct store *store, GBytes *report, GError **error)
{
    size_t size;
    g_autofree char *name = g_strndup(g_bytes_get_data(report, &size), PIECE_NAME_DIGITS);
    g_autoptr(GBytes) bytes =
        g_bytes_new_from_bytes(report, PIECE_NAME_DIGITS, size - PIECE_NAME_DIGITS);
    return store_add(store, name, bytes, error);
}

static void fail_with_text(GBytes *report, GError **error)
{
    g_autofree char *text =
        g_utf8_make_valid(g_bytes_get_data(report, NULL), (gssize)g_bytes_get_size(report));
    fail(error, "%s", text);
}

static GVariant *listen_to_child(struct supervisor *supervisor, struct store *store, GError **error)
{
    for (;;) {
        enum report_kind kind;
        g_autoptr(GBytes) report = receive_report(supervisor, &kind);
        if (!report)
            break;
        if (kind == REPORT_STEP)
            note_step(supervisor, report);
        if (kind == REPORT_PIECE && !store_report(store, report, error))
            return NULL;
        if (kind == REPORT_PROBLEMS) {
            fail_with_text(report, error);
            return NULL;
        }
        if (kind == REPORT_MANIFEST)
            return g_variant_ref_sink(
                g_variant_new_from_bytes(G_VARIANT_TYPE(MANIFEST_RECORD), report, false));
    }
    if (!g_cancellable_set_error_if_cancelled(supervisor->cancellable, error)) {
        g_autofree char *path = g_filename_display_name(supervisor->culprit->path);
        fail(error, "%s%s %s", supervisor->place, path, supervisor->culprit->reason);
    }
    return NULL;
}

/* The order goes in a file, as writing it to a pipe could wait for ever on a stuck child. Running
 * /proc/self/exe keeps both ends the same release, even after an upgrade. */
static GSubprocess *start_child(GVariant *order, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    int input = memfd_create("crawld-order", MFD_CLOEXEC);
    g_subprocess_launcher_take_stdin_fd(launcher, input);
    size_t size = g_variant_get_size(order);
    if (input < 0 || write(input, g_variant_get_data(order), size) != (ssize_t)size) {
        fail(error, "%s", g_strerror(errno));
        return NULL;
    }
    const char *program = g_getenv("CRAWLD_LOADER");
    return g_subprocess_launcher_spawn(launcher, error, program ? program : "/proc/self/exe",
                                       CHANNEL_OPTION, NULL);
}

GVariant *supervise_child(GVariant *order, struct store *store, GCancellable *cancellable,
                          struct culprit *culprit, GError **error)
{
    g_autoptr(GSubprocess) child = start_child(order, error);
    if (!child) {
        g_prefix_error(error, "the loader cannot be started: ");
        return NULL;
    }
    const char *id = g_subprocess_get_identifier(child);
    g_autofree char *statm = g_strdup_printf("/proc/%s/statm", id ? id : "0");
    int64_t half = pages_to_megabytes(sysconf(_SC_PHYS_PAGES)) / 2;
    struct supervisor supervisor = {
        .pipe =
            g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(g_subprocess_get_stdout_pipe(child))),
        .statm = statm,
        .cancellable = cancellable,
        .seconds = limit_from("CRAWLD_LOAD_SECONDS", STALL_SECONDS),
        .megabytes = limit_from("CRAWLD_LOAD_MEGABYTES", MIN(half, MOST_MEGABYTES)),
        .place = g_strdup(""),
        .culprit = culprit,
    };
    g_variant_get_child(order, 0, "^ay", &culprit->path);
    GVariant *manifest = listen_to_child(&supervisor, store, error);
    g_free(supervisor.place);
    /* It is not waited for: one that is stuck on a dead mount may take any time to die. */
    g_subprocess_force_exit(child);
    g_input_stream_close(g_subprocess_get_stdout_pipe(child), NULL, NULL);
    return manifest;
}
