#include "load/folder.h"

#include <fnmatch.h>
#include <string.h>

#include "base/error.h"
#include "base/sandbox.h"
#include "config/schema.h"

/* Numbers are padded to this many digits, so that they sort as text. */
#define NUMBER_DIGITS 24

struct entry {
    char *key, *name;
};

static bool name_matches(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, FNM_CASEFOLD) != 0)
        patterns++;
    return *patterns != NULL;
}

static bool is_litter(const char *name)
{
    static const char *const patterns[] = {
        /* Hidden files, and what editors and package managers leave. */
        ".*", "*~", "#*#", "~$*", "*.bak", "*.old", "*.orig", "*.swp", "*.save", "*.dpkg-*",
        /* Files that are still arriving. */
        "*.filepart", "*.part", "*.partial", "*.crdownload", "*.tmp",
        /* What desktops and file systems leave. */
        "Thumbs.db", "ehthumbs.db", "desktop.ini", "Icon\r", "__MACOSX", "@eaDir", "lost+found",
        "$RECYCLE.BIN", "System Volume Information", NULL};
    return name_matches(name, patterns);
}

bool folder_name_is_text(const char *name)
{
    return name_matches(name, (const char *const[]){"*.txt", NULL});
}

bool folder_name_is_picture(const char *name)
{
    return name_matches(name, (const char *const[]){"*.png", "*.jpg", "*.jpeg", "*.svg", NULL});
}

/* GLib's own file name collation follows the locale, and every sign must agree on the order. */
static char *sort_key(const char *name)
{
    const char *ending = strrchr(name, '.');
    g_autofree char *stem = g_utf8_make_valid(name, ending ? ending - name : -1);
    g_autofree char *folded = g_utf8_casefold(stem, -1);
    g_autofree char *plain = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKD);
    GString *key = g_string_new(NULL);
    for (const char *at = plain; *at;) {
        size_t digits = strspn(at, "0123456789"), length = MAX(digits, 1);
        for (size_t i = digits; digits && i < NUMBER_DIGITS; i++)
            g_string_append_c(key, '0');
        g_string_append_len(key, at, (gssize)length);
        at += length;
    }
    return g_string_free(key, false);
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->name, b->name);
}

static void clear_entry(void *data)
{
    struct entry *entry = data;
    g_free(entry->key);
    g_free(entry->name);
}

static void explain(const char *path, const GError *cause, GError **error)
{
    if (*sandbox_hint(path))
        fail(error, "%s cannot be opened%s", path, sandbox_hint(path));
    else if (cause->code == G_FILE_ERROR_NOENT)
        fail(error, "%s does not exist; make the folder, which may be empty", path);
    else if (cause->code == G_FILE_ERROR_NOTDIR)
        fail(error, "%s is not a folder; name a single file with file or image", path);
    else if (cause->code == G_FILE_ERROR_ACCES)
        fail(error, "%s may not be read by user %s; allow it with chmod a+rx", path,
             g_get_user_name());
    else
        fail(error, "%s cannot be listed (%s); check the disk", path, cause->message);
}

GStrv folder_list(const char *path, size_t limit, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &cause);
    if (!folder) {
        explain(path, cause, error);
        return NULL;
    }
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct entry));
    g_array_set_clear_func(entries, clear_entry);
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (is_litter(name))
            continue;
        if (entries->len == limit) {
            fail(error,
                 "%s holds more than the %zu files that the limit of %d messages leaves room for; "
                 "remove some",
                 path, limit, SCHEMA_MAX_MESSAGES);
            return NULL;
        }
        struct entry entry = {sort_key(name), g_strdup(name)};
        g_array_append_val(entries, entry);
    }

    g_array_sort(entries, compare_entries);
    GStrv names = g_new0(char *, entries->len + 1);
    for (guint i = 0; i < entries->len; i++)
        names[i] = g_steal_pointer(&g_array_index(entries, struct entry, i).name);
    return names;
}
