/* Puts a player's show on one view: keeps the bands ready and redraws what changed. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/view.h"
#include "show/player.h"

#define STAGE_BUFFERS 2

enum stage_pace {
    STAGE_LIVE,    /* never waits: a worker paints the bands ahead of the scroll */
    STAGE_PATIENT, /* paints missing bands on the calling thread */
};

enum stage_result {
    STAGE_DRAWN,
    STAGE_UNCHANGED, /* the frame drawn last is still right; the buffer was not touched */
    STAGE_NOT_READY, /* bands are on their way; the buffer was not touched */
};

struct stage;

struct stage *stage_create(const struct view *view, enum stage_pace pace);
/* Accepts NULL, and does not wait for the worker. */
void stage_destroy(struct stage *stage);

/* Draws the frame for `when_ns` in `buffer`, which has the view's panel size and format and is
 * never read. `slot`, below STAGE_BUFFERS, says which buffer it is: only what differs from the
 * frame last drawn in that slot is stored. `damage`, if not NULL, gets the panel's rectangle that
 * differs from the frame drawn last in any slot. */
enum stage_result stage_draw(struct stage *stage, const struct player *player, int64_t when_ns,
                             const struct surface *buffer, int slot, struct rect *damage);

/* Whether the last draw found bands missing. Round an alert it may have had a picture even so: the
 * show that the alert is about to cover, or the alert that is about to go. */
bool stage_is_lagging(const struct stage *stage);

/* Call when the buffers are new or were written by others: the next frames are drawn whole. */
void stage_forget_buffers(struct stage *stage);

/* The row kernels in use, such as "avx2". */
const char *stage_kernel_name(void);

/* Roughly what a frame of dense text costs on `view` on this board, in nanoseconds of processor
 * time. It takes a few such frames' time, and may be called on any thread. */
int64_t stage_estimate_frame_ns(const struct view *view);

/* Whether frames that cost this much keep up with a refresh rate. Half of each period is left for
 * the kernel, for slower scan-out memory and for a processor that throttles when hot. */
static inline bool stage_holds_rate(int64_t frame_ns, int millihertz)
{
    return 2 * frame_ns * millihertz <= 1000 * NS_PER_SECOND;
}

typedef struct stage stage_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stage_t, stage_destroy)
