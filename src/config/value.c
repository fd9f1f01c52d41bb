#include "config/value.h"

#include <libevdev/libevdev.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "config/color.h"
#include "config/file.h"
#include "config/settings.h"

#define MAX_SHORT_TEXT 16384
#define MAX_NAME 1000
#define MAX_LIST 1000

static void *keep(const struct value_context *context, void *memory)
{
    g_ptr_array_add(context->memory, memory);
    return memory;
}

enum value_form value_form(const struct setting *setting)
{
    switch (setting->type) {
    case SETTING_BOOL:
        return FORM_TRUTH;
    case SETTING_INT:
    case SETTING_REAL:
    case SETTING_PLACE:
    case SETTING_ANGLE:
        return FORM_NUMBER;
    case SETTING_NAMES:
    case SETTING_BINDINGS:
        return FORM_TEXTS;
    case SETTING_HOURS:
        return setting->part == HOURS_WHEN || setting->part == HOURS_EXCEPT ? FORM_TEXTS
                                                                            : FORM_TEXT;
    default:
        return FORM_TEXT;
    }
}

bool value_store_number(const struct setting *setting, double number, void *field)
{
    bool fits = setting->type == SETTING_ANGLE
                    ? number >= 0 && number < 360 && fmod(number, 90) == 0
                    : number >= setting->min && number <= setting->max;
    if (!fits || (setting->type != SETTING_REAL && number != floor(number)))
        return false;
    if (setting->type == SETTING_REAL)
        *(double *)field = number + 0.0; /* which turns -0 into 0 */
    else
        *(int *)field = (int)number - (setting->type == SETTING_PLACE);
    return true;
}

static int find_word(const char *const *words, const char *text)
{
    g_autofree char *word = g_strdelimit(g_ascii_strdown(text, -1), " _", '-');
    const char *spelling = g_str_equal(word, "centre") ? "center" : word;
    for (int i = 0; words && words[i]; i++)
        if (g_str_equal(words[i], spelling))
            return i;
    return -1;
}

static bool store_choice(const struct setting *setting, const char *text, int *field)
{
    int index = find_word(setting->words, text);
    *field = MAX(index, 0);
    return index >= 0;
}

static bool store_path(const struct setting *setting, const char *text, char **field,
                       const struct value_context *context, GError **error)
{
    int word = find_word(setting->words, text);
    *field = keep(context, word >= 0 ? g_strdup(setting->words[word])
                                     : g_canonicalize_filename(text, context->directory));
    if (strpbrk(text, "\\\n\r\t\f"))
        return fail(error, "it has a backslash or a line break; separate folders with /");
    if (g_str_has_prefix(text, "~/"))
        return fail(error, "~ means nothing to a service; write the whole path");
    return *text != '\0';
}

static bool store_name(const char *text, char **field, const struct value_context *context)
{
    if (!*text || strlen(text) > MAX_NAME)
        return false;
    *field = keep(context, g_utf8_normalize(text, -1, G_NORMALIZE_NFC));
    return true;
}

static bool store_encoding(const char *text, char **field, const struct value_context *context)
{
    /* A suffix such as //IGNORE would have iconv drop what it cannot read. */
    g_autofree char *converted = g_convert("", 0, "UTF-8", text, NULL, NULL, NULL);
    return store_name(text, field, context) && converted && !strchr(text, '/');
}

bool mode_request_parse(const char *text, struct mode_request *mode)
{
    *mode = (struct mode_request){0};
    if (!g_ascii_strcasecmp(text, "auto"))
        return true;
    g_auto(GStrv) parts = g_regex_split_simple(
        "^([0-9]{1,5}) *[x×] *([0-9]{1,5})(?: *@ *([0-9]{1,4}(?:\\.[0-9]+)?) *(?:hz)?)?$", text,
        G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) < 4)
        return false;
    mode->size.width = (int)g_ascii_strtoll(parts[1], NULL, 10);
    mode->size.height = (int)g_ascii_strtoll(parts[2], NULL, 10);
    mode->millihertz = (int)lround(g_ascii_strtod(parts[3], NULL) * 1000);
    return MIN(mode->size.width, mode->size.height) > 0 &&
           MAX(mode->size.width, mode->size.height) <= VIEW_MAX_SIDE &&
           (!*parts[3] || (mode->millihertz >= 1000 && mode->millihertz <= 1000000));
}

/* Leaves "local" unset, as which zone that is differs from sign to sign. */
static bool store_zone(const char *text, GTimeZone **zone, GError **error)
{
    if (!g_ascii_strcasecmp(text, "local"))
        return true;
    /* GLib also takes any path, and POSIX rules, in which "UTC+2" lies west of Greenwich. */
    if (!g_regex_match_simple("^[A-Z][A-Za-z_-]*(/[A-Za-z0-9_+-]+)*$", text, 0, 0))
        return false;
    *zone = g_time_zone_new_identifier(text);
    return *zone || fail(error, "there is no such zone; choose from timedatectl list-timezones, "
                                "which needs the tzdata package");
}

static bool append(GStrv list, char *item, GError **error)
{
    unsigned length = g_strv_length(list);
    if (length == MAX_LIST)
        return fail(error, "the limit is %d items; remove some", MAX_LIST);
    list[length] = item;
    return true;
}

static char *binding_name(const char *text)
{
    static const char *const gestures[] = {"tap",      "swipe-left", "swipe-right",
                                           "swipe-up", "swipe-down", NULL};
    int gesture = find_word(gestures, text);
    if (gesture >= 0)
        return g_strdup(gestures[gesture]);
    g_autofree char *upper =
        g_ascii_strup(g_ascii_strcasecmp(text, "click") ? text : "btn_left", -1);
    bool prefixed = g_str_has_prefix(upper, "KEY_") || g_str_has_prefix(upper, "BTN_");
    g_autofree char *name = g_strconcat(prefixed ? "" : "KEY_", upper, NULL);
    return libevdev_event_code_from_name(EV_KEY, name) >= 0 ? g_steal_pointer(&name) : NULL;
}

static bool add_bindings(const char *text, GStrv list, const struct value_context *context,
                         GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        char *name = keep(context, binding_name(g_strstrip(*item)));
        if (!name || !append(list, name, error))
            return false;
    }
    return true;
}

static bool add_hours(enum hours_part part, const char *text, struct hours **hours,
                      const struct value_context *context, GError **error)
{
    if (!*hours) {
        *hours = hours_create();
        g_ptr_array_add(context->hours, *hours);
    }
    return hours_add(*hours, part, text, error);
}

static bool store_short_text(const struct setting *setting, const char *text, void *field,
                             const struct value_context *context, GError **error)
{
    char *name = NULL;
    switch (setting->type) {
    case SETTING_CHOICE:
        return store_choice(setting, text, field);
    case SETTING_COLOR:
        return color_parse(text, field);
    case SETTING_NAMES:
        return store_name(text, &name, context) && append(*(GStrv *)field, name, error);
    case SETTING_DEVICE:
        return !g_ascii_strcasecmp(text, "auto") ||
               store_path(setting, text, field, context, error);
    case SETTING_PATH:
        return store_path(setting, text, field, context, error);
    case SETTING_FONT:
        return file_name_is_font(text) ? store_path(setting, text, field, context, error)
                                       : store_name(text, field, context);
    case SETTING_ENCODING:
        return store_encoding(text, field, context);
    case SETTING_MODE:
        return mode_request_parse(text, field);
    case SETTING_ZONE:
        return store_zone(text, field, error);
    case SETTING_BINDINGS:
        return add_bindings(text, *(GStrv *)field, context, error);
    case SETTING_HOURS:
        return add_hours(setting->part, text, field, context, error);
    default:
        return store_name(text, field, context);
    }
}

bool value_store_text(const struct setting *setting, const char *text, void *field,
                      const struct value_context *context, GError **error)
{
    if (!g_utf8_validate(text, -1, NULL))
        return fail(error, "its \\x escapes do not spell UTF-8; type the characters themselves");
    if (setting->type == SETTING_WORDING) {
        *(char **)field = keep(context, g_strdup(text));
        return true;
    }
    if (strlen(text) > MAX_SHORT_TEXT)
        return fail(error, "the limit is %d bytes; shorten it", MAX_SHORT_TEXT);
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    return store_short_text(setting, trimmed, field, context, error);
}

void value_begin_texts(const struct setting *setting, void *field,
                       const struct value_context *context)
{
    if (setting->type != SETTING_HOURS)
        *(GStrv *)field = keep(context, g_new0(char *, MAX_LIST + 1));
}

void value_store_default(const struct setting *setting, void *field,
                         const struct value_context *context)
{
    if (!setting->initial)
        return;
    enum value_form form = value_form(setting);
    if (form == FORM_TEXTS)
        value_begin_texts(setting, field, context);
    if (form == FORM_TRUTH)
        *(bool *)field = g_str_equal(setting->initial, "true");
    else if (form == FORM_NUMBER)
        value_store_number(setting, g_ascii_strtod(setting->initial, NULL), field);
    else
        value_store_text(setting, setting->initial, field, context, NULL);
}

static char *spell(const struct setting *setting, const void *field)
{
    const char *const *text = field;
    GTimeZone *const *zone = field;
    const struct mode_request *mode = field;
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    switch (setting->type) {
    case SETTING_BOOL:
        return g_strdup_printf("%d", *(const bool *)field);
    case SETTING_REAL:
        return g_strdup(g_ascii_dtostr(number, sizeof number, *(const double *)field));
    case SETTING_INT:
    case SETTING_PLACE:
    case SETTING_ANGLE:
    case SETTING_CHOICE:
    case SETTING_COLOR:
        return g_strdup_printf("%d", *(const int *)field);
    case SETTING_WORDING:
        return NULL;
    case SETTING_NAMES:
    case SETTING_BINDINGS:
        return *(const GStrv *)field ? g_strjoinv("\n", *(const GStrv *)field) : NULL;
    case SETTING_MODE:
        return g_strdup_printf("%dx%d@%d", mode->size.width, mode->size.height, mode->millihertz);
    case SETTING_HOURS:
        return hours_describe(*(struct hours *const *)field);
    case SETTING_ZONE:
        return *zone ? g_strdup(g_time_zone_get_identifier(*zone)) : NULL;
    default:
        /* Of a path, only the file's own name: a show is the same wherever it is copied to. */
        return *text && **text == '/' ? g_path_get_basename(*text) : g_strdup(*text);
    }
}

void value_digest(const struct setting *setting, const void *field, GChecksum *digest)
{
    g_autofree char *spelling = spell(setting, field);
    const char *text = spelling ? spelling : "";
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}
