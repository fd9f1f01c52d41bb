/* Runs the child once, and ends it if it stalls or grows too large. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

#include "load/store.h"

/* The file that the child crashed or hung on, and what happened. */
struct culprit {
    char *path, *reason;
    char *key; /* of its step; NULL or empty if it cannot be passed over */
};

void culprit_finish(struct culprit *culprit);

/* `order` is an ORDER_RECORD. Pieces go to `store`. Returns the manifest, which is not checked. */
GVariant *supervise_child(GVariant *order, struct store *store, GCancellable *cancellable,
                          struct culprit *culprit, GError **error);

typedef struct culprit culprit_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(culprit_t, culprit_finish)
