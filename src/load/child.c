/* The child's end of the channel. */
#include <gio/gunixoutputstream.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "load/assemble.h"
#include "load/channel.h"
#include "load/loader.h"

#define PULSE_NS (100 * NS_PER_MS)
#define NICENESS 5

struct child {
    GOutputStream *parent;
    int64_t reported_ns;
};

static void send_bytes(const struct child *child, const void *data, size_t size)
{
    if (size && !g_output_stream_write_all(child->parent, data, size, NULL, NULL, NULL))
        _exit(EXIT_FAILURE);
}

static void report(struct child *child, enum report_kind kind, const char *name, const void *data,
                   size_t size)
{
    struct report_header header = {kind, strlen(name) + size};
    send_bytes(child, &header, sizeof header);
    send_bytes(child, name, strlen(name));
    send_bytes(child, data, size);
    child->reported_ns = clock_now_ns();
}

static void report_record(struct child *child, enum report_kind kind, GVariant *floating)
{
    g_autoptr(GVariant) record = g_variant_ref_sink(floating);
    report(child, kind, "", g_variant_get_data(record), g_variant_get_size(record));
}

static void report_piece(void *child, const char *name, GBytes *bytes)
{
    report(child, REPORT_PIECE, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void report_pulse(void *data)
{
    struct child *child = data;
    if (clock_now_ns() - child->reported_ns > PULSE_NS)
        report(child, REPORT_PULSE, "", NULL, 0);
}

static void report_step(void *child, const char *path, const char *place, const char *key)
{
    report_record(child, REPORT_STEP, g_variant_new("(^ays^ay)", path, place, key));
}

/* The sign comes first, for the processor and for memory; and a crash here leaves no core file to
 * wear the disk. Each of these is only a kindness, so failures do not matter. */
static void give_way(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* A SIGHUP for the whole service asks for a reload, not for the end of this one. */
    (void)signal(SIGHUP, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "crawld-loader");
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        (void)fputs("1000", score);
        (void)fclose(score);
    }
}

void loader_serve_if_child(int argc, char **argv)
{
    if (argc != 2 || strcmp(argv[1], CHANNEL_OPTION) != 0)
        return;
    give_way();
    /* Whatever a library prints must not get into the reports. */
    struct child child = {.parent = g_unix_output_stream_new(dup(STDOUT_FILENO), true)};
    dup2(STDERR_FILENO, STDOUT_FILENO);
    GMappedFile *input = g_mapped_file_new_from_fd(STDIN_FILENO, false, NULL);
    if (!input)
        _exit(EXIT_FAILURE);
    GVariant *order = g_variant_new_from_bytes(G_VARIANT_TYPE(ORDER_RECORD),
                                               g_mapped_file_get_bytes(input), false);

    struct reporter reporter = {{report_piece, report_pulse, &child}, report_step};
    g_autoptr(GError) error = NULL;
    GVariant *manifest = assemble_show(order, &reporter, &error);
    if (manifest)
        report_record(&child, REPORT_MANIFEST, manifest);
    else
        report(&child, REPORT_PROBLEMS, "", error->message, strlen(error->message));
    _exit(EXIT_SUCCESS);
}
