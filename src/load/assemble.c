#include "load/assemble.h"

#include "base/error.h"
#include "load/intro.h"
#include "load/manifest.h"
#include "load/messages.h"

static GVariant *reject(GPtrArray *problems, GError **error)
{
    g_ptr_array_add(problems, NULL);
    g_autofree char *text = g_strjoinv("\n", (char **)problems->pdata);
    fail(error, "%s", text);
    return NULL;
}

static GVariant *read_backdrop(struct reading *reading)
{
    const char *path = reading->settings->sky.image;
    reading->line = settings_line(reading->settings, "sky.image");
    g_autoptr(GError) error = NULL;
    GVariant *record = path ? reading_picture(reading, path, PICTURE_COVERS, &error) : NULL;
    if (error)
        reading_complain(reading, error);
    return record;
}

static GVariant *read_show(struct reading *reading, GError **error)
{
    g_autoptr(GVariant) logo = intro_read(reading);
    GVariant *backdrop = read_backdrop(reading);
    g_autoptr(GVariant) messages = messages_read(reading);
    if (reading->problems->len > 0)
        return reject(reading->problems, error);

    reading_announce(reading, reading->settings->path);
    /* This may store a piece, so it comes before the list of them. */
    GVariant *shapes = typesetter_shapes(reading->typesetter);
    return g_variant_new(
        "(vs@*@*@*@*m@" LOGO_RECORD "mv@*@*)", settings_save(reading->settings),
        g_checksum_get_string(reading->hash), reading_list(reading->sources, true),
        g_variant_new_strv((const char *const *)reading->warnings->pdata, reading->warnings->len),
        shapes, g_steal_pointer(&messages), g_steal_pointer(&logo), backdrop,
        reading_list(reading->pieces, false), reading_memory(reading));
}

GVariant *assemble_show(GVariant *order, const struct reporter *reporter, GError **error)
{
    const char *path;
    g_variant_get_child(order, 0, "^&ay", &path);
    reporter->step(reporter->sink.data, path, "", "");
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    struct settings *settings = settings_read(path, problems);
    if (!settings)
        return reject(problems, error);

    struct reading reading;
    reading_init(&reading, settings, order, reporter);
    GVariant *manifest = read_show(&reading, error);
    reading_finish(&reading);
    settings_destroy(settings);
    return manifest;
}
