#include "load/links.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

/* The kernel gives up on a path after this many, too. */
#define MOST_LINKS 40
#define PIN_FLAGS (O_PATH | O_NOFOLLOW | O_CLOEXEC)

/* Takes over `folder`. Only O_DIRECTORY sets off an automount. */
static int pin_name(int folder, const char *name)
{
    int pin = openat(folder, name, PIN_FLAGS | O_DIRECTORY);
    if (pin < 0 && errno == ENOTDIR)
        pin = openat(folder, name, PIN_FLAGS);
    close(folder);
    return pin;
}

/* Pins one part of `path` after another, and stops at the first link, or else at the end. */
static int pin_first_link(const char *path, size_t *length, struct stat *status)
{
    int pin = open("/", PIN_FLAGS);
    const char *end = path;
    while (pin >= 0 && fstat(pin, status) == 0 && !S_ISLNK(status->st_mode) && *end) {
        const char *start = end + strspn(end, "/");
        end = strchrnul(start, '/');
        g_autofree char *name = start < end ? g_strndup(start, end - start) : g_strdup(".");
        pin = pin_name(pin, name);
    }
    *length = end - path;
    return pin;
}

int links_pin(const char *path, uid_t owner, bool follow_last, GError **error)
{
    g_autofree char *way = g_strdup(path);
    for (int count = 0; count < MOST_LINKS; count++) {
        struct stat status = {0};
        size_t length;
        int pin = pin_first_link(way, &length, &status);
        if (pin < 0 || !S_ISLNK(status.st_mode) || (!follow_last && !way[length]))
            return pin;
        char target[PATH_MAX] = "";
        ssize_t read = readlinkat(pin, "", target, sizeof target - 1);
        close(pin);
        if (read < 0)
            return -1;
        g_autofree char *link = g_strndup(way, length);
        if (status.st_uid != 0 && status.st_uid != owner && status.st_uid != geteuid()) {
            fail(error,
                 "%s is a link that another user made, and could lead anywhere; put a copy in its "
                 "place",
                 link);
            return -1;
        }
        g_autofree char *folder = g_path_get_dirname(link);
        g_autofree char *before = way;
        way = g_build_filename(g_path_is_absolute(target) ? "" : folder, target, before + length,
                               NULL);
    }
    errno = ELOOP;
    return -1;
}
