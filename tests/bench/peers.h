/* Other ways to draw the crawl. Each draws only the rows that show the page, on one thread, from a
 * page that is typeset beforehand and for free. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "base/geometry.h"
#include "base/surface.h"

struct crawl_job {
    struct size screen;
    struct plane plane;
    struct surface page; /* a byte a pixel */
};

struct peer {
    const char *name;
    void *(*start)(const struct crawl_job *job);
    /* `scroll` is the page row at the bottom edge. */
    void (*draw)(void *state, const struct crawl_job *job, double scroll,
                 const struct surface *frame);
    void (*stop)(void *state);
    /* If not NULL, the processor time that a peer in another process has spent drawing. */
    int64_t (*spent_ns)(void *state);
};

extern const struct peer peer_libyuv, peer_pixman, peer_opencv, peer_numpy, peer_memset;

static inline double job_z(const struct crawl_job *job, double y)
{
    double horizon = job->plane.horizon * job->screen.height;
    return (job->screen.height - horizon) / (y - horizon);
}

static inline double job_behind(const struct crawl_job *job, double y)
{
    return job->plane.distance * job->screen.height * (job_z(job, y) - 1);
}

static inline int job_first_row(const struct crawl_job *job)
{
    const struct plane *plane = &job->plane;
    double top = plane->horizon + (1 - plane->horizon) / (1 + plane->depth / plane->distance);
    return (int)fmax(ceil(top * job->screen.height), 0);
}
