/* Where one load's pieces go, and the last good show. The state directory holds the manifest in
 * `show` and each piece in `pieces/`, under its name. */
#pragma once

#include "load/manifest.h"

struct store;

/* With no `directory`, or one that cannot be written, pieces go to a file that has no name. The
 * pieces of `previous`, which may be NULL, are not written again. */
struct store *store_create(const char *directory, const struct bundle *previous);
void store_destroy(struct store *store);

bool store_add(struct store *store, const char *name, GBytes *bytes, GError **error);
/* Whether a piece is at hand and intact. */
bool store_has(struct store *store, const char *name);
/* Names to pieces, for those that `manifest` needs and the store has. */
GHashTable *store_pieces_for(struct store *store, GVariant *manifest);

/* Makes `manifest` the last good show, all at once, and removes the pieces that neither it nor
 * the previous show needs. After a failure the old show is still there. */
bool store_keep(struct store *store, GVariant *manifest, GError **error);
/* Removes the pieces that this load wrote. */
void store_abandon(struct store *store);

/* The kept manifest, not yet checked beyond its version and checksum. */
GVariant *store_read_kept(const char *directory, GError **error);

typedef struct store store_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(store_t, store_destroy)
