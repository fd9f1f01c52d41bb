/* The running order: the messages that are due, pass after pass, with the intro where it replays.
 * Its cues are numbered by slot, from 0 and without end. Immutable and reference counted. */
#pragma once

#include <stdint.h>

#include "show/cue.h"

struct order;

/* A set of those names; NULL, which lists every message, for NULL. */
GHashTable *order_make_playlist(const char *const *names);

/* With nothing due, its one cue is the idle one. */
struct order *order_create(struct bundle *bundle, GHashTable *playlist, int64_t unix_seconds);
struct order *order_ref(struct order *order);
void order_unref(struct order *order);

/* Whether the same messages are due at another time. */
bool order_holds_at(const struct order *order, int64_t unix_seconds);

struct bundle *order_bundle(const struct order *order);
bool order_is_idle(const struct order *order);
/* Whether a message is on the playlist, and whether it is due too. */
bool order_lists(const struct order *order, int act);
bool order_plays(const struct order *order, int act);

int order_act(const struct order *order, int64_t slot);
struct cue order_cue(const struct order *order, int64_t slot);
/* The first slot, from `pass` on, of a message that is not before `act` in the bundle. */
int64_t order_slot_from(const struct order *order, int pass, int act);
/* The nearest slot of a message, going by `step`, which is 1 or -1, and starting with `slot`. */
int64_t order_message_slot(const struct order *order, int64_t slot, int step);

double order_pass_seconds(const struct order *order);

/* The slot that plays `whole + part` seconds after `first` starts, and how far it has got. `whole`
 * is reduced exactly, so it may be years. */
int64_t order_locate(const struct order *order, int64_t first, int64_t whole, double part,
                     double *elapsed);

typedef struct order order_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(order_t, order_unref)
