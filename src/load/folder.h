/* What a `folder` holds. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The names in it in natural order ("2" before "10", case aside), without hidden files, backups
 * and litter. More than `limit` is an error. Errors start with the path. */
GStrv folder_list(const char *path, size_t limit, GError **error);

/* By their endings, in any case. */
bool folder_name_is_text(const char *name);
bool folder_name_is_picture(const char *name);
