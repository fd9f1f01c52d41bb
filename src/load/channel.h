/* What passes between the loader and its child. The order comes on the child's standard input;
 * its reports go back on standard output, each a header and that many bytes. */
#pragma once

#include <stdint.h>

#include "load/manifest.h"

#define CHANNEL_OPTION "--load-for-parent"

/* The config's path, what may be reused, and the keys of the steps to pass over, with reasons. */
#define ORDER_RECORD "(ay" MEMORY_RECORD "a(ays))"

/* The file about to be read, where the config names it, and the step's key. Only a file that was
 * dropped in a folder has a key: should it crash or hang the child, the next attempt passes over
 * it. */
#define STEP_RECORD "(aysay)"

/* Each may cost the whole time limit, so one load finds only this many. */
#define MOST_CULPRITS 5

#define REPORT_MAX_BYTES (1U << 30)

enum report_kind {
    REPORT_PULSE,    /* empty: still working */
    REPORT_STEP,     /* a STEP_RECORD */
    REPORT_PIECE,    /* its name, and then its bytes */
    REPORT_PROBLEMS, /* the last: text, a problem a line */
    REPORT_MANIFEST, /* the last: a MANIFEST_RECORD */
};

struct report_header {
    uint32_t kind, size;
};
