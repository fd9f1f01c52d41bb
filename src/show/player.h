/* Moves a cursor through a bundle. It reads no clock: time and actions are given to it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/action.h"
#include "base/clock.h"
#include "load/bundle.h"
#include "show/scene.h"

struct player;

struct player_state {
    const struct message *message, *next; /* each may be NULL */
    bool in_intro, paused;
};

/* `playlist` names the messages to show; NULL for all. The show starts at `now`. */
struct player *player_create(struct bundle *bundle, const char *const *playlist, struct moment now);
void player_destroy(struct player *player);

/* Moves the cursor on and reads the hours again. `now.ns` never goes back. */
void player_advance(struct player *player, struct moment now);

/* Keeps its place, and fades what changed. */
void player_replace_bundle(struct player *player, struct bundle *bundle, struct moment now);

/* A pause ends by itself after `pause_ns`, unless that is 0. Refusals say why. */
bool player_act(struct player *player, enum action action, int64_t pause_ns, struct moment now,
                GError **error);

/* Covers the show with `notice`; NULL uncovers it. */
void player_set_alert(struct player *player, struct sheet *notice);
bool player_has_alert(const struct player *player);

/* What shows at `when_ns` if nothing intervenes, with the messages that were due at the last
 * advance. Any distance ahead costs the same. `tallness` is the canvas's height over its width,
 * which decides how far back the page is seen. */
void player_scene_at(const struct player *player, int64_t when_ns, double tallness,
                     struct scene *scene);
/* The same, beneath any alert. */
void player_show_at(const struct player *player, int64_t when_ns, double tallness,
                    struct scene *scene);

struct player_state player_describe(const struct player *player);
int64_t player_intro_ns(const struct player *player);
/* One pass through the messages that are due. */
int64_t player_pass_ns(const struct player *player);

typedef struct player player_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(player_t, player_destroy)
