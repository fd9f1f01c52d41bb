#include "cli/reel.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

#define BAR "########################################"

static void show_progress(int percent)
{
    int cells = sizeof BAR - 1;

    fprintf(stderr, "\r[%-*.*s] %3d%%", cells, percent * cells / 100, BAR, percent);
}

bool reel_pour(const struct reel *reel, GOutputStream *stream, bool progress, GError **error)
{
    int64_t length_ns = reel->to_ns - reel->from_ns, offset_ns = 0;
    int shown_percent = -1;
    bool poured = true;

    progress = progress && isatty(STDERR_FILENO);
    for (int64_t count = 1; poured && offset_ns < length_ns; count++) {
        const struct surface *frame = projector_frame(reel->projector, reel->from_ns + offset_ns);

        poured = g_output_stream_write_all(stream, frame->pixels, frame->pitch * frame->height,
                                           NULL, NULL, error);
        offset_ns = llround((double)count * NS_PER_SECOND / reel->fps);

        int percent = (int)(100 * fmin(1, (double)offset_ns / (double)length_ns));
        if (progress && percent != shown_percent)
            show_progress(percent);
        shown_percent = percent;
    }
    if (progress)
        fputc('\n', stderr);
    return poured;
}
