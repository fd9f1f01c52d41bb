/* A run of frames at an even rate, poured into a pipe or a file as bytes B, G, R, X. */
#pragma once

#include <gio/gio.h>

#include "cli/projector.h"

struct reel {
    struct projector *projector;
    int64_t from_ns, to_ns; /* `to_ns` itself is left out */
    double fps;
};

/* Shows a progress bar if `progress` is set and standard error is a terminal. */
bool reel_pour(const struct reel *reel, GOutputStream *stream, bool progress, GError **error);
