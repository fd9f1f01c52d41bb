#include "load/messages.h"

#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "config/schema.h"
#include "load/folder.h"
#include "load/long_text.h"
#include "load/manifest.h"
#include "page/compose.h"
#include "page/fonts.h"
#include "page/picture.h"

#define LABEL_CHARACTERS 40
#define PICTURE_GAP 0.6 /* lines between a picture and the text above or below it */

enum field {
    FIELD_OPENING,
    FIELD_BANNER,
    FIELD_EPISODE,
    FIELD_TITLE,
    FIELD_BODY,
    FIELDS,
};

/* One message in the making. A folder's files each get a copy of its settings. */
struct draft {
    struct reading *reading;
    struct message_settings settings;
    uint32_t entry;
    struct composer composer;
    struct passage *passages[FIELDS];
    GVariant *picture;
    GVariantBuilder parts;
    double length;
};

struct running_order {
    GVariantBuilder records;
    size_t count;
    size_t room; /* for the files of folders */
};

static bool count_text(struct reading *reading, size_t size, GError **error)
{
    if (size > READING_MAX_TEXT - reading->text_bytes)
        return fail(error, "the show has more than the limit of %d MB of text; shorten it",
                    READING_MAX_TEXT >> 20);
    reading->text_bytes += size;
    return true;
}

static bool prepare_passage(struct draft *draft, enum field field, const char *text, GError **error)
{
    struct reading *reading = draft->reading;
    g_autofree char *clean = passage_clean(text ? text : "");
    size_t size = strlen(clean);
    if (size > COMPOSE_MAX_FLAT && (field < FIELD_EPISODE || draft->settings.style == STYLE_CARD))
        return fail(error, "a card, opening or banner holds at most %d kB; let longer text crawl",
                    COMPOSE_MAX_FLAT >> 10);
    if (size > 0) {
        draft->passages[field] = passage_create(clean, draft->settings.markup, error);
        if (!draft->passages[field])
            return false;
    }
    reading_hash(reading, clean);
    return !reading->dropped || count_text(reading, size, error);
}

static bool prepare_passages(struct draft *draft, GError **error)
{
    const struct message_settings *settings = &draft->settings;
    g_autofree char *contents = NULL;
    if (settings->file) {
        contents = reading_text(draft->reading, settings->file, settings->encoding,
                                READING_MAX_TEXT, error);
        if (!contents)
            return false;
    }
    const char *texts[FIELDS] = {settings->opening, settings->banner, settings->episode,
                                 settings->title, contents ? contents : settings->text};
    for (enum field field = 0; field < FIELDS; field++) {
        if (prepare_passage(draft, field, texts[field], error))
            continue;
        if (field == FIELD_BODY && settings->file)
            g_prefix_error(error, "%s: ", settings->file);
        return false;
    }
    return true;
}

static void add_part(struct draft *draft, GVariant *record, struct extent extent)
{
    const struct look *look = &draft->settings.look;
    if (draft->length > 0)
        draft->length += PICTURE_GAP * look->spacing * look->size;
    g_variant_builder_add(&draft->parts, "(vd)", record, draft->length + extent.top);
    draft->length += extent.length;
}

/* The heading is a sheet of its own, so that it can stand above a picture. */
static void compose_crawl(struct draft *draft, struct wording wording)
{
    struct extent extent;
    struct wording heading = {wording.episode, wording.title, NULL};
    GVariant *head =
        wording.episode || wording.title ? compose_page(&draft->composer, &heading, &extent) : NULL;
    if (head)
        add_part(draft, head, extent);
    if (draft->picture) {
        int width, height;
        g_variant_get_child(draft->picture, 0, "i", &width);
        g_variant_get_child(draft->picture, 1, "i", &height);
        add_part(draft, draft->picture, (struct extent){0, (double)height / width});
    }
    g_autoptr(GVariant) body =
        wording.body ? long_text_compose(draft->reading, &draft->composer, wording.body, &extent)
                     : NULL;
    if (body)
        add_part(draft, body, extent);
}

static char *first_words(const struct draft *draft)
{
    const struct passage *passage = NULL;
    static const enum field order[] = {FIELD_TITLE, FIELD_BODY, FIELD_EPISODE, FIELD_BANNER,
                                       FIELD_OPENING};
    for (size_t i = 0; i < G_N_ELEMENTS(order) && !passage; i++)
        passage = draft->passages[order[i]];
    const char *text = passage ? passage->text : "", *end = text;
    for (int count = 0; *end && count < LABEL_CHARACTERS; count++)
        end = g_utf8_next_char(end);
    g_autofree char *words = g_strndup(text, end - text);
    return g_strconcat(g_strchomp(g_strdelimit(words, "\n", ' ')), *end ? "..." : "", NULL);
}

static GVariant *make_record(struct draft *draft, GVariant *card)
{
    const struct message_settings *settings = &draft->settings;
    const char *path = settings->file ? settings->file : settings->image;
    bool dropped = draft->reading->dropped;
    bool named = settings->name && !dropped;
    g_autofree char *identity = g_filename_display_name(named ? settings->name : path ? path : "");
    g_autofree char *label = NULL;
    if (named)
        label = g_strdup(settings->name);
    else if (path && (dropped || !(draft->passages[FIELD_TITLE] || settings->text)))
        label = g_filename_display_basename(path);
    else
        label = first_words(draft);

    struct passage *opening = draft->passages[FIELD_OPENING];
    struct passage *banner = draft->passages[FIELD_BANNER];
    return g_variant_new(MESSAGE_RECORD, draft->entry, identity, label,
                         opening ? compose_opening(&draft->composer, opening) : NULL,
                         banner ? compose_banner(&draft->composer, banner) : NULL, card,
                         &draft->parts, draft->length);
}

/* NULL without an error if nothing shows. */
static GVariant *compose_message(struct draft *draft, GError **error)
{
    const struct message_settings *settings = &draft->settings;
    bool flat = settings->style == STYLE_CARD;
    /* A feed that falls silent takes its title with it. */
    if (!prepare_passages(draft, error) || (settings->file && !draft->passages[FIELD_BODY]))
        return NULL;
    if (settings->image) {
        draft->picture = reading_picture(draft->reading, settings->image,
                                         flat ? PICTURE_FITS : PICTURE_RIDES, error);
        if (!draft->picture)
            return NULL;
    }

    struct wording wording = {draft->passages[FIELD_EPISODE], draft->passages[FIELD_TITLE],
                              draft->passages[FIELD_BODY]};
    GVariant *card = NULL;
    if (!flat)
        compose_crawl(draft, wording);
    else if (wording.episode || wording.title || wording.body)
        card = compose_card(&draft->composer, &wording, draft->picture, NULL);
    if (flat && !card)
        card = draft->picture;
    bool leads_in = draft->passages[FIELD_OPENING] || draft->passages[FIELD_BANNER];
    return card || draft->length > 0 || leads_in ? make_record(draft, card) : NULL;
}

static bool add_message(struct running_order *order, struct draft draft, GError **error)
{
    struct reading *reading = draft.reading;
    const char *file = draft.settings.file;
    g_autofree char *entry = g_strdup_printf("%u", draft.entry);
    reading_hash(reading, entry);

    g_variant_builder_init(&draft.parts, G_VARIANT_TYPE("a(vd)"));
    GError *fault = NULL;
    GVariant *record = compose_message(&draft, &fault);
    g_variant_builder_clear(&draft.parts);
    for (enum field field = 0; field < FIELDS; field++)
        passage_destroy(draft.passages[field]);
    reading_warn_of_missing(reading, file);
    if (fault) {
        g_propagate_error(error, fault);
        return false;
    }
    if (record) {
        g_variant_builder_add_value(&order->records, record);
        order->count++;
    } else {
        reading_warn(reading, "skipped: %s has nothing to show", file ? file : "this message");
    }
    return true;
}

static bool add_dropped(struct running_order *order, struct draft draft, char *path, GError **error)
{
    if (folder_name_is_text(path)) {
        draft.settings.file = path;
    } else if (folder_name_is_picture(path)) {
        draft.settings.image = path;
        draft.settings.style = STYLE_CARD;
        draft.settings.episode = draft.settings.title = NULL;
    } else {
        return fail(error, "%s cannot be shown; a folder plays .txt, .png, .jpg and .svg files",
                    path);
    }
    return add_message(order, draft, error);
}

static bool add_folder(struct running_order *order, struct draft draft, GError **error)
{
    struct reading *reading = draft.reading;
    const char *folder = draft.settings.folder;
    if (!reading_approach(reading, folder, error))
        return false;
    g_auto(GStrv) names = folder_list(folder, order->room, error);
    size_t before = order->count;
    reading->dropped = true;
    for (char **name = names; name && *name; name++) {
        if (order->count > before)
            draft.settings.opening = draft.settings.banner = NULL;
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autoptr(GChecksum) unspoilt = g_checksum_copy(reading->hash);
        g_autoptr(GError) fault = NULL;
        if (add_dropped(order, draft, path, &fault))
            continue;
        reading_warn(reading, "skipped: %s", fault->message);
        g_checksum_free(reading->hash);
        reading->hash = g_steal_pointer(&unspoilt);
    }
    reading->dropped = false;
    order->room -= order->count - before;
    return names != NULL;
}

/* A bad font is reported once, where it is named, and the reading goes on to find what else is
 * wrong. */
static const PangoFontDescription *find_font(struct reading *reading, const char *name,
                                             const PangoFontDescription *otherwise)
{
    g_autoptr(GError) error = NULL;
    const PangoFontDescription *font = reading_font(reading, name, &error);
    if (!font)
        reading_complain(reading, error);
    return font ? font : otherwise;
}

/* A file that is too large by itself, or no file at all, is reported when it is read. */
static size_t named_text_size(struct reading *reading, const struct message_settings *entry)
{
    const char *texts[] = {entry->opening, entry->banner, entry->episode, entry->title,
                           entry->text};
    size_t size = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        size += texts[i] ? strlen(texts[i]) : 0;
    if (!entry->file)
        return size;
    reading_announce(reading, entry->file);
    struct stat status;
    bool counts = stat(entry->file, &status) == 0 && status.st_size <= READING_MAX_TEXT;
    return size + (counts ? (size_t)status.st_size : 0);
}

/* What the config names is counted before anything is set. Too much is then refused at once, and
 * dropped files get only the room that is left. */
static bool count_named(struct running_order *order, struct reading *reading)
{
    const GPtrArray *entries = reading->settings->messages;
    order->room = SCHEMA_MAX_MESSAGES;
    for (guint i = 0; i < entries->len; i++) {
        const struct message_settings *entry = entries->pdata[i];
        if (entry->folder)
            continue;
        order->room--;
        reading->line = entry->line;
        g_autoptr(GError) error = NULL;
        if (!count_text(reading, named_text_size(reading, entry), &error)) {
            reading_complain(reading, error);
            return false;
        }
    }
    return true;
}

GVariant *messages_read(struct reading *reading)
{
    const struct settings *settings = reading->settings;
    g_autoptr(PangoFontDescription) built_in = pango_font_description_from_string(FONT_BUILT_IN);
    reading->line = settings_line(settings, "crawl.font");
    const PangoFontDescription *usual = find_font(reading, settings->crawl.look.font, built_in);

    struct running_order order = {0};
    g_variant_builder_init(&order.records, G_VARIANT_TYPE("a" MESSAGE_RECORD));
    bool fits = count_named(&order, reading);
    for (guint i = 0; fits && i < settings->messages->len; i++) {
        const struct message_settings *entry = settings->messages->pdata[i];
        reading->line = entry->line;
        reading_announce(reading, settings->path);
        struct draft draft = {reading, *entry, i,
                              .composer = {reading->typesetter, usual, &entry->look}};
        if (!g_str_equal(entry->look.font, settings->crawl.look.font))
            draft.composer.font = find_font(reading, entry->look.font, usual);
        g_autoptr(GError) error = NULL;
        if (!(entry->folder ? add_folder : add_message)(&order, draft, &error))
            reading_complain(reading, error);
    }
    return g_variant_builder_end(&order.records);
}
