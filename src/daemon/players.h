/* One player for each playlist, made when a screen first asks for it. This is where the clock is
 * read on their behalf. */
#pragma once

#include "show/player.h"

struct players;

struct players *players_create(struct bundle *bundle);
/* Accepts NULL. */
void players_destroy(struct players *players);

/* For a frame that shows at `when_ns`. The show starts with the first such frame, so a screen that
 * is slow to come up misses none of the intro. */
const struct player *players_for_frame(struct players *players, const char *const *playlist,
                                       int64_t when_ns);

/* Each keeps its place. */
void players_replace_bundle(struct players *players, struct bundle *bundle);
/* Each starts again from the intro. */
void players_restart(struct players *players, struct bundle *bundle);

bool players_act(struct players *players, enum action action, int64_t pause_ns, GError **error);
/* NULL for no alert. */
void players_set_alert(struct players *players, const char *text);

/* All zero for a playlist that no screen has shown. */
struct player_state players_describe(struct players *players, const char *const *playlist);
