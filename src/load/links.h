/* The config may name a file in a folder that others can write to. They must not be able to swap
 * it for a link to some other file, at any moment. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* Opens the absolute `path` with O_PATH, through no symbolic link but those of root, of `owner` and
 * of this process's user. Without `follow_last`, a link at its end is opened itself. Gives -1 and
 * sets `error` at any other link, or sets only errno if the path cannot be opened. */
int links_pin(const char *path, uid_t owner, bool follow_last, GError **error);
