#include "config/settings.h"

#include <string.h>

#include "base/error.h"
#include "config/file.h"
#include "config/reader.h"
#include "config/rules.h"
#include "config/syntax.h"

#define MAX_FILE_BYTES (16 << 20)
/* The format, the file's path and its text, which every later release must read in any case. */
#define SAVED_TYPE "(uays)"

struct owned_settings {
    struct settings settings;
    char *text;
    GHashTable *lines;
    struct value_context context;
};

static struct owned_settings *owned_create(const char *text, const char *path)
{
    struct owned_settings *owned = g_new0(struct owned_settings, 1);
    owned->settings.path = g_canonicalize_filename(path, NULL);
    owned->text = g_strdup(text);
    owned->lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    owned->context = (struct value_context){
        .directory = g_path_get_dirname(owned->settings.path),
        .memory = g_ptr_array_new_with_free_func(g_free),
        .hours = g_ptr_array_new_with_free_func((GDestroyNotify)hours_destroy),
    };
    return owned;
}

void settings_destroy(struct settings *settings)
{
    struct owned_settings *owned = (struct owned_settings *)settings;
    if (!owned)
        return;
    g_clear_pointer(&settings->messages, g_ptr_array_unref);
    g_clear_pointer(&settings->display.screens, g_ptr_array_unref);
    g_clear_pointer(&settings->timezone, g_time_zone_unref);
    g_ptr_array_unref(owned->context.memory);
    g_ptr_array_unref(owned->context.hours);
    g_hash_table_unref(owned->lines);
    g_free(owned->context.directory);
    g_free(owned->text);
    g_free(settings->digest);
    g_free(settings->path);
    g_free(owned);
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the schema */
static void digest_table(const struct setting *table, const char *owner, GChecksum *digest)
{
    for (; !schema_ends(table); table++) {
        const char *field = owner + table->offset;
        if (table->type == SETTING_LIST) {
            const GPtrArray *items = *(GPtrArray *const *)field;
            for (unsigned i = 0; i < items->len; i++)
                digest_table(table->members, items->pdata[i], digest);
        } else if (table->members) {
            digest_table(table->members, field, digest);
        } else {
            value_digest(table, field, digest);
        }
    }
}

static void complete(struct settings *settings)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    digest_table(schema_root, (const char *)settings, digest);
    settings->digest = g_strdup(g_checksum_get_string(digest));
    if (!settings->timezone)
        settings->timezone = g_time_zone_new_local();
}

static void read_prepared(struct owned_settings *owned, const char *prepared,
                          struct problems *problems)
{
    config_t config;
    config_init(&config);
    if (config_read_string(&config, prepared)) {
        struct reader reader = {&owned->settings, &owned->context, problems, owned->lines};
        reader_read(&reader, config_root_setting(&config));
        rules_check(&reader, config_root_setting(&config));
    } else {
        bool twice = strstr(config_error_text(&config), "duplicate") != NULL;
        problems_add(problems, config_error_line(&config), "%s; %s", config_error_text(&config),
                     twice ? "it is already set in this group, so keep one of the two, or merge "
                             "them if they are groups or lists"
                           : "write each setting as name = value;");
    }
    config_destroy(&config);
}

static int compare_lines(const void *a, const void *b, void *path_length)
{
    size_t skip = *(size_t *)path_length + 1;
    gint64 first = g_ascii_strtoll(*(char *const *)a + skip, NULL, 10);
    gint64 second = g_ascii_strtoll(*(char *const *)b + skip, NULL, 10);
    return (first > second) - (first < second);
}

static struct settings *parse_bytes(GBytes *bytes, const char *path, GPtrArray *list)
{
    struct problems problems = {.path = path, .list = list};
    unsigned first = list->len;
    g_autoptr(GError) error = NULL;
    int line = 0;
    g_autofree char *text = file_decode_text(bytes, NULL, &line, &error);
    if (!text) {
        problems_add(&problems, line, "the file %s", error->message);
        return NULL;
    }
    struct owned_settings *owned = owned_create(text, path);
    g_autofree char *prepared = syntax_prepare(text, &problems);
    if (prepared)
        read_prepared(owned, prepared, &problems);
    if (problems.count == 0) {
        complete(&owned->settings);
        return &owned->settings;
    }
    settings_destroy(&owned->settings);
    g_qsort_with_data(list->pdata + first, (int)(list->len - first), sizeof(char *), compare_lines,
                      &(size_t){strlen(path)});
    return NULL;
}

struct settings *settings_parse(const char *text, const char *path, GPtrArray *problems)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    return parse_bytes(bytes, path, problems);
}

struct settings *settings_read(const char *path, GPtrArray *problems)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autoptr(GBytes) bytes = file_read(absolute, MAX_FILE_BYTES, true, &error);
    if (bytes)
        return parse_bytes(bytes, path, problems);
    g_ptr_array_add(problems, g_strdup_printf("%s: the file %s", path, error->message));
    return NULL;
}

int settings_line(const struct settings *settings, const char *name)
{
    const struct owned_settings *owned = (const struct owned_settings *)settings;
    return GPOINTER_TO_INT(g_hash_table_lookup(owned->lines, name));
}

const struct screen_settings *settings_screen(const struct settings *settings,
                                              const char *connector)
{
    for (unsigned i = 0; connector && i < settings->display.screens->len; i++) {
        const struct screen_settings *screen = settings->display.screens->pdata[i];
        if (screen->connector && !g_ascii_strcasecmp(screen->connector, connector))
            return screen;
    }
    return &settings->display.defaults;
}

GVariant *settings_save(const struct settings *settings)
{
    const struct owned_settings *owned = (const struct owned_settings *)settings;
    return g_variant_new("(u^ays)", SCHEMA_FORMAT, settings->path, owned->text);
}

struct settings *settings_restore(GVariant *saved, GError **error)
{
    guint32 format = 0;
    const char *path = NULL;
    const char *text = NULL;
    if (g_variant_is_of_type(saved, G_VARIANT_TYPE(SAVED_TYPE)))
        g_variant_get(saved, "(u^&ay&s)", &format, &path, &text);
    if (format < 1 || format > SCHEMA_FORMAT) {
        fail(error, "the saved settings are damaged, or come from a later release");
        return NULL;
    }
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    struct settings *settings = settings_parse(text, path, problems);
    if (!settings)
        fail(error, "the saved settings no longer load: %s", (const char *)problems->pdata[0]);
    return settings;
}
