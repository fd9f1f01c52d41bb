/* Drives peer_numpy.py, which times itself, so that the pipes cost it nothing. */
#include <gio/gio.h>
#include <stdlib.h>

#include "peers.h"

struct numpy {
    GSubprocess *process;
    int64_t spent_ns;
};

static void send_bytes(struct numpy *numpy, const void *bytes, size_t size)
{
    if (!g_output_stream_write_all(g_subprocess_get_stdin_pipe(numpy->process), bytes, size, NULL,
                                   NULL, NULL))
        g_error("peer_numpy.py stopped listening");
}

static void receive_bytes(struct numpy *numpy, void *bytes, size_t size)
{
    gsize got = 0;
    g_input_stream_read_all(g_subprocess_get_stdout_pipe(numpy->process), bytes, size, &got, NULL,
                            NULL);
    if (got != size)
        g_error("peer_numpy.py stopped answering");
}

static void *start(const struct crawl_job *job)
{
    g_autoptr(GError) error = NULL;
    struct numpy *numpy = g_new0(struct numpy, 1);
    numpy->process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, &error,
                         "/usr/bin/python3", "tests/bench/peer_numpy.py", NULL);
    g_assert_no_error(error);
    const double numbers[] = {job->screen.width,  job->screen.height, job->page.width,
                              job->page.height,   job_first_row(job), job->plane.horizon,
                              job->plane.distance};
    send_bytes(numpy, numbers, sizeof numbers);
    for (int y = 0; y < job->page.height; y++)
        send_bytes(numpy, job->page.pixels + y * job->page.pitch, job->page.width);
    return numpy;
}

static void draw(void *state, G_GNUC_UNUSED const struct crawl_job *job, double scroll,
                 const struct surface *frame)
{
    struct numpy *numpy = state;
    send_bytes(numpy, &scroll, sizeof scroll);
    receive_bytes(numpy, &numpy->spent_ns, sizeof numpy->spent_ns);
    for (int y = 0; y < frame->height; y++)
        receive_bytes(numpy, frame->pixels + y * frame->pitch, 4L * frame->width);
}

static void stop(void *state)
{
    struct numpy *numpy = state;
    g_output_stream_close(g_subprocess_get_stdin_pipe(numpy->process), NULL, NULL);
    g_subprocess_wait(numpy->process, NULL, NULL);
    g_object_unref(numpy->process);
    g_free(numpy);
}

static int64_t spent_ns(void *state)
{
    return ((struct numpy *)state)->spent_ns;
}

const struct peer peer_numpy = {"NumPy", start, draw, stop, spent_ns};
