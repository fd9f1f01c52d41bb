/* A large run of bytes, named by its digest, that stays in a file and is read a little at a time.
 * Immutable and shared between threads. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define PIECE_NAME_DIGITS 32

struct piece;

/* A file of its own. It is opened for each read, so that a thousand cost no descriptors. */
struct piece *piece_in_file(const char *path, size_t size);
/* Part of an open file; `spill` is a GLib atomic box that holds the descriptor. */
struct piece *piece_in_spill(int *spill, int64_t offset, size_t size);
struct piece *piece_ref(struct piece *piece);
/* Accepts NULL. */
void piece_unref(struct piece *piece);

/* Takes over `descriptor`, and closes it when the last piece in it has gone. */
int *spill_create(int descriptor);
void spill_unref(int *spill);

size_t piece_size(const struct piece *piece);
/* NULL for a piece in a spill. */
const char *piece_path(const struct piece *piece);
/* NULL if the bytes cannot be had. */
GBytes *piece_read(struct piece *piece, size_t offset, size_t size);

/* A piece that is gone, cut short or marked as damaged is made again by the next load. */
void piece_mark_damaged(struct piece *piece);
bool piece_is_intact(struct piece *piece);

typedef struct piece piece_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(piece_t, piece_unref)
