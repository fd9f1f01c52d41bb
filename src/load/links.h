/* The config may name a file in a folder that others can write to. They must not be able to swap
 * it for a link to some other file. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* Fails if the way to the absolute `path` leads through a symbolic link that belongs neither to
 * root, nor to `owner`, nor to this process's user. A path that is missing passes. */
bool links_check(const char *path, uid_t owner, GError **error);
