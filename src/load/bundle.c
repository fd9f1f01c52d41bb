#include "load/bundle.h"

#include "base/error.h"
#include "load/keys.h"
#include "load/manifest.h"
#include "page/picture.h"
#include "page/record.h"

/* In page widths. The longest text in the largest type is a tenth of this. */
#define LONGEST 5e8
#define SHORTEST 1e-6

struct owned_bundle {
    struct bundle bundle;
    GVariant *manifest;
    GHashTable *pieces;
};

struct bundle *bundle_ref(struct bundle *bundle)
{
    return g_atomic_rc_box_acquire(bundle);
}

static void clear_message(struct message *message)
{
    g_free(message->label);
    g_free(message->identity);
    sheet_unref(message->opening);
    sheet_unref(message->banner);
    sheet_unref(message->card);
    for (size_t i = 0; i < message->part_count; i++)
        sheet_unref(message->parts[i].sheet);
    g_free(message->parts);
}

static void clear_bundle(void *data)
{
    struct owned_bundle *owned = data;
    struct bundle *bundle = data;
    for (size_t i = 0; i < bundle->message_count; i++)
        clear_message(&bundle->messages[i]);
    g_free(bundle->messages);
    g_clear_pointer(&bundle->settings, settings_destroy);
    logo_destroy(bundle->logo);
    sheet_unref(bundle->backdrop);
    g_free(bundle->content_hash);
    g_strfreev(bundle->sources);
    g_strfreev(bundle->warnings);
    g_clear_pointer(&owned->manifest, g_variant_unref);
    g_clear_pointer(&owned->pieces, g_hash_table_unref);
}

void bundle_unref(struct bundle *bundle)
{
    if (bundle)
        g_atomic_rc_box_release_full(bundle, clear_bundle);
}

/* A record that is absent is no fault. */
static bool open_optional(GVariant *parent, size_t field, const struct record_context *context,
                          struct sheet **sheet)
{
    g_autoptr(GVariant) record = NULL;
    g_variant_get_child(parent, field, "mv", &record);
    *sheet = record ? record_open(record, context) : NULL;
    return !record || *sheet;
}

static bool open_parts(struct message *message, GVariant *parts,
                       const struct record_context *context)
{
    message->part_count = g_variant_n_children(parts);
    message->parts = g_new0(struct message_part, message->part_count);
    for (size_t i = 0; i < message->part_count; i++) {
        struct message_part *part = &message->parts[i];
        g_autoptr(GVariant) record = NULL;
        g_variant_get_child(parts, i, "(vd)", &record, &part->top);
        part->sheet = record_open(record, context);
        if (!part->sheet || !record_in_range(part->sheet->aspect, SHORTEST, LONGEST) ||
            !record_in_range(part->top, -LONGEST, LONGEST))
            return false;
    }
    return true;
}

static uint64_t content_of(const struct message *message)
{
    g_autoptr(GByteArray) seen = g_byte_array_new();
    const struct sheet *flats[] = {message->opening, message->banner, message->card};
    for (size_t i = 0; i < G_N_ELEMENTS(flats); i++) {
        uint64_t id = flats[i] ? flats[i]->id : 0;
        g_byte_array_append(seen, (const uint8_t *)&id, sizeof id);
    }
    for (size_t i = 0; i < message->part_count; i++) {
        const struct message_part *part = &message->parts[i];
        g_byte_array_append(seen, (const uint8_t *)&part->sheet->id, sizeof part->sheet->id);
        g_byte_array_append(seen, (const uint8_t *)&part->top, sizeof part->top);
    }
    return digest_id(seen->data, seen->len);
}

static bool open_message(struct message *message, GVariant *record, const GPtrArray *entries,
                         const struct record_context *context)
{
    enum {
        OPENING = 3,
        BANNER,
        CARD
    };
    uint32_t entry;
    g_autoptr(GVariant) parts = NULL;
    g_variant_get(record, "(uss***@*d)", &entry, &message->identity, &message->label, NULL, NULL,
                  NULL, &parts, &message->length);
    if (entry >= entries->len || !open_optional(record, OPENING, context, &message->opening) ||
        !open_optional(record, BANNER, context, &message->banner) ||
        !open_optional(record, CARD, context, &message->card) ||
        !open_parts(message, parts, context))
        return false;
    message->settings = entries->pdata[entry];
    message->content = content_of(message);
    if (message->part_count == 0)
        return message->length == 0;
    return !message->card && record_in_range(message->length, SHORTEST, LONGEST);
}

static bool open_messages(struct bundle *bundle, GVariant *manifest,
                          const struct record_context *context)
{
    g_autoptr(GVariant) messages = g_variant_get_child_value(manifest, MANIFEST_MESSAGES);
    bundle->message_count = g_variant_n_children(messages);
    bundle->messages = g_new0(struct message, bundle->message_count);
    for (size_t i = 0; i < bundle->message_count; i++) {
        g_autoptr(GVariant) record = g_variant_get_child_value(messages, i);
        if (!open_message(&bundle->messages[i], record, bundle->settings->messages, context))
            return false;
    }
    return true;
}

static bool open_sheets(struct bundle *bundle, GVariant *manifest, GHashTable *pieces)
{
    g_autoptr(GVariant) shapes_record = g_variant_get_child_value(manifest, MANIFEST_SHAPES);
    g_autoptr(shapes_t) shapes = shapes_open(shapes_record, pieces);
    if (!shapes)
        return false;
    struct record_context context = {pieces, shapes};
    g_autoptr(GVariant) logo = NULL;
    g_variant_get_child(manifest, MANIFEST_LOGO, "m@*", &logo);
    bundle->logo = logo ? logo_open(logo, &context) : NULL;
    return (!logo || bundle->logo) &&
           open_optional(manifest, MANIFEST_BACKDROP, &context, &bundle->backdrop) &&
           open_messages(bundle, manifest, &context);
}

struct bundle *bundle_open(GVariant *manifest, GHashTable *pieces, const struct bundle *previous,
                           GError **error)
{
    struct owned_bundle *owned = g_atomic_rc_box_new0(struct owned_bundle);
    g_autoptr(bundle_t) bundle = &owned->bundle;
    owned->manifest = g_variant_ref(manifest);
    owned->pieces = g_hash_table_ref(pieces);

    g_autoptr(GVariant) settings = NULL;
    g_variant_get_child(manifest, MANIFEST_SETTINGS, "v", &settings);
    bundle->settings = settings_restore(settings, error);
    if (!bundle->settings)
        return NULL;
    if (!open_sheets(bundle, manifest, pieces)) {
        fail(error, "the show is damaged or incomplete; reload to make it again");
        return NULL;
    }
    g_variant_get_child(manifest, MANIFEST_HASH, "s", &bundle->content_hash);
    g_variant_get_child(manifest, MANIFEST_SOURCES, "^aay", &bundle->sources);
    g_variant_get_child(manifest, MANIFEST_WARNINGS, "^as", &bundle->warnings);
    keys_assign(bundle, previous);
    return g_steal_pointer(&bundle);
}

struct bundle *bundle_of_card(struct settings *settings, struct sheet *card, const char *label)
{
    struct bundle *bundle = &g_atomic_rc_box_new0(struct owned_bundle)->bundle;
    struct message message = {
        .content = card->id,
        .label = g_strdup(label),
        .identity = g_strdup(label),
        .settings = settings->messages->pdata[0],
        .card = card,
    };
    *bundle = (struct bundle){
        .settings = settings,
        .messages = g_memdup2(&message, sizeof message),
        .message_count = 1,
        .content_hash = g_strdup(""),
        .sources = g_new0(char *, 1),
        .warnings = g_new0(char *, 1),
    };
    keys_assign(bundle, NULL);
    return bundle;
}

GVariant *bundle_manifest(const struct bundle *bundle)
{
    return bundle ? ((const struct owned_bundle *)bundle)->manifest : NULL;
}

GHashTable *bundle_pieces(const struct bundle *bundle)
{
    return bundle ? ((const struct owned_bundle *)bundle)->pieces : NULL;
}

GStrv manifest_piece_names(GVariant *manifest)
{
    GStrv names;
    g_variant_get_child(manifest, MANIFEST_PIECES, "^as", &names);
    return names;
}

const char *memory_piece_name(GVariant *record)
{
    if (!g_variant_is_of_type(record, G_VARIANT_TYPE(LONG_TEXT_RECORD)))
        return picture_piece_name(record);
    const char *name;
    g_variant_get(record, "((****(&s**))**)", NULL, NULL, NULL, NULL, &name, NULL, NULL, NULL,
                  NULL);
    return name;
}
