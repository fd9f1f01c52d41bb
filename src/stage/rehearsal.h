/* A show played off screen the way the daemon plays it: two alternating buffers, partial redraw. */
#pragma once

#include "stage/stage.h"

struct rehearsal;

/* Borrows the player. Rows are packed, but a live rehearsal stands in for a screen, so its rows
 * start on cache lines as most drivers' do. */
struct rehearsal *rehearsal_create(const struct player *player, const struct view *view,
                                   enum stage_pace pace);
/* Accepts NULL. */
void rehearsal_destroy(struct rehearsal *rehearsal);

/* The frame for `when_ns`, valid until the next call. Waits for its bands if need be. */
const struct surface *rehearsal_frame(struct rehearsal *rehearsal, int64_t when_ns);

typedef struct rehearsal rehearsal_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rehearsal_t, rehearsal_destroy)
