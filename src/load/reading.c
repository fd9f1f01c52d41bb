#include "load/reading.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "config/file.h"
#include "load/channel.h"
#include "load/links.h"
#include "page/fonts.h"

/* File times are coarse (two seconds on FAT), so a file this fresh could change again unseen. */
#define SETTLED_SECONDS 2

static GHashTable *table_of(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static void note_piece(void *data, const char *name, GBytes *bytes)
{
    struct reading *reading = data;
    if (g_hash_table_add(reading->pieces, g_strdup(name)))
        reading->reporter->sink.store(reading->reporter->sink.data, name, bytes);
}

static void note_progress(void *reading)
{
    pack_sink_progress(&((struct reading *)reading)->reporter->sink);
}

static void read_order(struct reading *reading, GVariant *order)
{
    g_autoptr(GVariantIter) stamps = NULL;
    g_autoptr(GVariantIter) records = NULL;
    g_autoptr(GVariantIter) passed_over = NULL;
    g_variant_get(order, "(*" MEMORY_RECORD "a(ays))", NULL, &stamps, &records, &passed_over);
    char *key, *text;
    GVariant *record;
    while (g_variant_iter_next(stamps, "{ss}", &key, &text))
        g_hash_table_insert(reading->old_stamps, key, text);
    while (g_variant_iter_next(records, "{sv}", &key, &record))
        g_hash_table_insert(reading->old_records, key, record);
    while (g_variant_iter_next(passed_over, "(^ays)", &key, &text))
        g_hash_table_insert(reading->passed_over, key, text);
}

void reading_init(struct reading *reading, const struct settings *settings, GVariant *order,
                  const struct reporter *reporter)
{
    *reading = (struct reading){
        .reporter = reporter,
        .sink = {note_piece, note_progress, reading},
        .settings = settings,
        .typesetter = typesetter_create(&reading->sink),
        .hash = g_checksum_new(G_CHECKSUM_SHA256),
        .problems = g_ptr_array_new_with_free_func(g_free),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .sources = table_of(NULL),
        .pieces = table_of(NULL),
        .fonts = table_of((GDestroyNotify)pango_font_description_free),
        .font_digests = g_string_new(NULL),
        .stamps = table_of(g_free),
        .records = table_of((GDestroyNotify)g_variant_unref),
        .old_stamps = table_of(g_free),
        .old_records = table_of((GDestroyNotify)g_variant_unref),
        .passed_over = table_of(g_free),
    };
    read_order(reading, order);
    struct stat status;
    reading->owner = stat(settings->path, &status) == 0 ? status.st_uid : 0;
    g_hash_table_add(reading->sources, g_strdup(settings->path));
    reading_hash(reading, settings->digest);
}

void reading_finish(struct reading *reading)
{
    GHashTable *tables[] = {reading->sources,     reading->pieces,     reading->fonts,
                            reading->stamps,      reading->records,    reading->old_stamps,
                            reading->old_records, reading->passed_over};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_ptr_array_unref(reading->problems);
    g_ptr_array_unref(reading->warnings);
    g_checksum_free(reading->hash);
    g_string_free(reading->font_digests, true);
    g_free(reading->font_stamp);
    typesetter_destroy(reading->typesetter);
}

/* File names may hold anything, but a report is one line of UTF-8. */
static char *placed(const struct reading *reading, const char *text)
{
    g_autofree char *whole =
        g_strdup_printf("%s:%d: %s", reading->settings->path, MAX(reading->line, 1), text);
    return g_strdelimit(g_utf8_make_valid(whole, -1), "\n\r\x1b", '?');
}

void reading_complain(struct reading *reading, const GError *error)
{
    g_ptr_array_add(reading->problems, placed(reading, error->message));
}

void reading_warn(struct reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(reading->warnings, placed(reading, text));
}

void reading_warn_of_missing(struct reading *reading, const char *path)
{
    GArray *missing = reading->typesetter->missing;
    if (missing->len == 0)
        return;
    g_autofree char *text = fonts_describe_missing(missing);
    reading_warn(reading, "%s%s%s", path ? path : "", path ? ": " : "", text);
    g_array_set_size(missing, 0);
}

void reading_hash(struct reading *reading, const char *text)
{
    text = text ? text : "";
    g_checksum_update(reading->hash, (const uint8_t *)text, (gssize)strlen(text) + 1);
}

static void report_step(const struct reading *reading, const char *path, const char *key)
{
    g_autofree char *place = placed(reading, "");
    reading->reporter->step(reading->reporter->sink.data, path, place, reading->dropped ? key : "");
}

void reading_announce(struct reading *reading, const char *path)
{
    report_step(reading, path, path);
}

/* Why this step broke an earlier attempt at this load; NULL if it did not. */
static const char *earlier_failure(struct reading *reading, const char *key)
{
    const char *reason = reading->dropped ? g_hash_table_lookup(reading->passed_over, key) : NULL;
    reading->culprits_met += reason != NULL;
    return reason;
}

bool reading_approach(struct reading *reading, const char *path, GError **error)
{
    g_hash_table_add(reading->sources, g_strdup(path));
    const char *reason = earlier_failure(reading, path);
    if (reason)
        return fail(error, "%s %s", path, reason);
    reading_announce(reading, path);
    g_autoptr(GError) refusal = NULL;
    int pin = links_pin(path, reading->owner, true, &refusal);
    if (pin >= 0)
        close(pin);
    return !refusal || fail(error, "%s", refusal->message);
}

static GBytes *read_file(const struct reading *reading, const char *path, size_t limit,
                         GError **error)
{
    g_autoptr(GError) refusal = NULL;
    int pin = links_pin(path, reading->owner, !reading->dropped, &refusal);
    if (refusal) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return NULL;
    }
    GBytes *bytes = file_read_pinned(pin, path, limit, !reading->dropped, error);
    if (!bytes)
        g_prefix_error(error, "%s ", path);
    return bytes;
}

char *reading_text(struct reading *reading, const char *path, const char *encoding, size_t limit,
                   GError **error)
{
    g_autoptr(GBytes) bytes =
        reading_approach(reading, path, error) ? read_file(reading, path, limit, error) : NULL;
    if (!bytes)
        return NULL;
    int line = 1;
    char *text = file_decode_text(bytes, encoding, &line, error);
    if (!text)
        g_prefix_error(error, "%s:%d: the file ", path, line);
    return text;
}

/* Changes whenever the file's bytes or rights do, if `settled` says so. */
static char *stamp_of(const struct reading *reading, const char *path, bool *settled)
{
    struct stat status = {0};
    *settled = (reading->dropped ? lstat(path, &status) : stat(path, &status)) == 0 &&
               S_ISREG(status.st_mode) && !(reading->dropped && status.st_nlink > 1) &&
               llabs((long long)time(NULL) - status.st_ctim.tv_sec) > SETTLED_SECONDS;
    return g_strdup_printf("%jx %jx %jx %jx.%lx %jx.%lx", (uintmax_t)status.st_dev,
                           (uintmax_t)status.st_ino, (uintmax_t)status.st_size,
                           (uintmax_t)status.st_mtim.tv_sec, (long)status.st_mtim.tv_nsec,
                           (uintmax_t)status.st_ctim.tv_sec, (long)status.st_ctim.tv_nsec);
}

static char *recipe_for(const struct reading *reading, const char *digest, enum picture_use use)
{
    return g_strdup_printf("%s %d %d", digest, use, reading->dropped);
}

GVariant *reading_recall(struct reading *reading, const char *recipe)
{
    GVariant *record = g_hash_table_lookup(reading->records, recipe);
    if (record)
        return record;
    record = g_hash_table_lookup(reading->old_records, recipe);
    if (!record)
        return NULL;
    if (*memory_piece_name(record))
        g_hash_table_add(reading->pieces, g_strdup(memory_piece_name(record)));
    reading_remember(reading, recipe, record);
    return record;
}

void reading_remember(struct reading *reading, const char *recipe, GVariant *record)
{
    g_hash_table_insert(reading->records, g_strdup(recipe), g_variant_ref_sink(record));
}

static GVariant *recall_picture(struct reading *reading, const char *digest, enum picture_use use)
{
    g_autofree char *recipe = recipe_for(reading, digest, use);
    return reading_recall(reading, recipe);
}

/* A dropped picture that breaks a decoder is remembered from load to load, until it is copied or
 * saved again. One that stalls while it is being read is not: its disk may come back. */
static bool approach_decoder(struct reading *reading, const char *path, const char *key,
                             GError **error)
{
    if (!reading->dropped)
        return true;
    const char *reason = earlier_failure(reading, key);
    if (!reason)
        reason = g_hash_table_lookup(reading->old_stamps, key);
    if (reason) {
        g_hash_table_insert(reading->stamps, g_strdup(key), g_strdup(reason));
        return fail(error, "%s %s (it is not tried again until it changes)", path, reason);
    }
    if (MIN(reading->culprits_met, g_hash_table_size(reading->passed_over)) == MOST_CULPRITS)
        return fail(error, "%s is not tried yet, as %d files before it broke the loader; reload",
                    path, MOST_CULPRITS);
    report_step(reading, path, key);
    return true;
}

static GVariant *read_picture(struct reading *reading, const char *path, enum picture_use use,
                              const char *stamp, char **digest, GError **error)
{
    g_autoptr(GBytes) file = read_file(reading, path, READING_MAX_FILE, error);
    if (!file)
        return NULL;
    g_free(*digest);
    *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file);
    GVariant *record = recall_picture(reading, *digest, use);
    if (record)
        return record;
    g_autofree char *key = g_strjoin(" ", stamp, *digest, NULL);
    if (!approach_decoder(reading, path, key, error))
        return NULL;
    record = import_picture(file, use, reading->dropped, &reading->sink, error);
    g_autofree char *recipe = recipe_for(reading, *digest, use);
    if (record)
        reading_remember(reading, recipe, record);
    else
        g_prefix_error(error, "%s ", path);
    return record;
}

GVariant *reading_picture(struct reading *reading, const char *path, enum picture_use use,
                          GError **error)
{
    if (!reading_approach(reading, path, error))
        return NULL;
    bool settled;
    g_autofree char *stamp = stamp_of(reading, path, &settled);
    g_autofree char *digest =
        settled ? g_strdup(g_hash_table_lookup(reading->old_stamps, stamp)) : NULL;
    GVariant *record = digest ? recall_picture(reading, digest, use) : NULL;
    if (!record)
        record = read_picture(reading, path, use, stamp, &digest, error);
    if (!record)
        return NULL;
    reading_hash(reading, digest);
    if (settled)
        g_hash_table_insert(reading->stamps, g_steal_pointer(&stamp), g_steal_pointer(&digest));
    return record;
}

static PangoFontDescription *read_font_file(struct reading *reading, const char *path,
                                            GError **error)
{
    g_autoptr(GBytes) file = reading_approach(reading, path, error)
                                 ? read_file(reading, path, READING_MAX_FILE, error)
                                 : NULL;
    if (!file)
        return NULL;
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file);
    reading_hash(reading, digest);
    g_string_append(reading->font_digests, digest);
    PangoFontDescription *font = fonts_add_file(reading->typesetter->fonts, path, file, error);
    if (!font)
        g_prefix_error(error, "%s ", path);
    return font;
}

const PangoFontDescription *reading_font(struct reading *reading, const char *name, GError **error)
{
    PangoFontDescription *font = g_hash_table_lookup(reading->fonts, name);
    if (font)
        return font;
    font = g_path_is_absolute(name) ? read_font_file(reading, name, error)
                                    : fonts_find_family(name, error);
    if (font)
        g_hash_table_insert(reading->fonts, g_strdup(name), font);
    return font;
}

/* In order, so that the same show gives the same bytes and is not written again. */
static GList *sorted_keys(GHashTable *table)
{
    return g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp);
}

GVariant *reading_memory(const struct reading *reading)
{
    GVariantBuilder stamps, records;
    g_variant_builder_init(&stamps, G_VARIANT_TYPE("a{ss}"));
    g_variant_builder_init(&records, G_VARIANT_TYPE("a{sv}"));
    g_autoptr(GList) stamp_keys = sorted_keys(reading->stamps);
    g_autoptr(GList) recipes = sorted_keys(reading->records);
    for (const GList *key = stamp_keys; key; key = key->next)
        g_variant_builder_add(&stamps, "{ss}", key->data,
                              g_hash_table_lookup(reading->stamps, key->data));
    for (const GList *key = recipes; key; key = key->next)
        g_variant_builder_add(&records, "{sv}", key->data,
                              g_hash_table_lookup(reading->records, key->data));
    return g_variant_new(MEMORY_RECORD, &stamps, &records);
}

GVariant *reading_list(GHashTable *set, bool of_paths)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE(of_paths ? "aay" : "as"));
    g_autoptr(GList) keys = sorted_keys(set);
    for (const GList *key = keys; key; key = key->next)
        g_variant_builder_add(&list, of_paths ? "^ay" : "s", key->data);
    return g_variant_builder_end(&list);
}
