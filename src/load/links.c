#include "load/links.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

/* The kernel gives up on a path after this many, too. */
#define MOST_LINKS 40

/* The length of the first part of `path` that is a link; 0 if none is. */
static size_t first_link(const char *path, struct stat *status)
{
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        g_autofree char *part = g_strndup(path, end - path);
        if (lstat(part, status) != 0)
            return 0;
        if (S_ISLNK(status->st_mode))
            return end - path;
    }
    return 0;
}

bool links_check(const char *path, uid_t owner, GError **error)
{
    g_autofree char *way = g_strdup(path);
    struct stat status;
    size_t length;
    for (int count = 0; count < MOST_LINKS && (length = first_link(way, &status)); count++) {
        g_autofree char *link = g_strndup(way, length);
        if (status.st_uid != 0 && status.st_uid != owner && status.st_uid != geteuid())
            return fail(error,
                        "%s is a link that another user made, and could lead anywhere; put a copy "
                        "in its place",
                        link);
        g_autofree char *target = g_file_read_link(link, NULL);
        if (!target)
            break;
        g_autofree char *folder = g_path_get_dirname(link);
        g_autofree char *before = way;
        way = g_build_filename(g_path_is_absolute(target) ? "" : folder, target, before + length,
                               NULL);
    }
    return true;
}
