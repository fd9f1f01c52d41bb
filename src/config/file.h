/* Files as people save them. Errors leave out the path, and read on from it: "is a folder...". */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A regular file of at most `limit` bytes; anything else is refused without waiting for it.
 * Without `follow_links`, so is a symbolic or hard link. */
GBytes *file_read(const char *path, size_t limit, bool follow_links, GError **error);

/* The same for a `path` that was just opened with O_PATH, and so cannot be swapped. Closes `pin`;
 * if that is -1, errno says why. */
GBytes *file_read_pinned(int pin, const char *path, size_t limit, bool follow_links,
                         GError **error);

/* To UTF-8, without a byte order mark and with LF for every line ending. `encoding` is NULL for
 * UTF-8. A failure sets `bad_line`. */
char *file_decode_text(GBytes *bytes, const char *encoding, int *bad_line, GError **error);

/* Whether a font's name is that of a file, and not of a family. */
bool file_name_is_font(const char *name);
