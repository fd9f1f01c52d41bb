#include "base/sandbox.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define MAX_LINKS 40

static bool is_hidden(const char *path)
{
    const char *list = g_getenv("CRAWLD_HIDDEN");
    g_auto(GStrv) folders = g_strsplit(list ? list : "", ":", -1);
    for (char **folder = folders; *folder; folder++)
        if (**folder && g_str_has_prefix(path, *folder) && path[strlen(*folder)] == '/')
            return true;
    return false;
}

/* `path` with its first link followed, or NULL. realpath() gives up where the target is hidden. */
static char *follow_first_link(const char *path)
{
    const char *rest = path;
    while (*rest) {
        rest = strchrnul(rest + 1, '/');
        g_autofree char *link = g_strndup(path, rest - path);
        g_autofree char *target = g_file_read_link(link, NULL);
        if (target) {
            g_autofree char *folder = g_path_get_dirname(link);
            g_autofree char *joined = g_strconcat(target, rest, NULL);
            return g_canonicalize_filename(joined, folder);
        }
    }
    return NULL;
}

const char *sandbox_hint(const char *path)
{
    g_autofree char *place = g_canonicalize_filename(path, NULL);
    for (int links = 0; place && links < MAX_LINKS; links++) {
        if (is_hidden(place))
            return " (the service's sandbox hides home and temporary folders; move the file under "
                   "/etc/crawld or /srv/crawld)";
        g_autofree char *followed = g_steal_pointer(&place);
        place = follow_first_link(followed);
    }
    return "";
}
