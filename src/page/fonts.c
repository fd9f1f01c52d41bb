#include "page/fonts.h"

#include <fontconfig/fontconfig.h>
#include <pango/pangofc-fontmap.h>
#include <string.h>
#include <sys/stat.h>

#include <ft2build.h>
#include FT_FREETYPE_H

#include "base/error.h"

#define MISSING_NAMED 8

static bool has_family(const char *family)
{
    static const char *const generic[] = {"sans", "sans-serif", "serif", "monospace", NULL};
    g_autofree char *lower = g_ascii_strdown(family, -1);
    if (g_strv_contains(generic, lower))
        return true;
    FcPattern *pattern = FcPatternBuild(NULL, FC_FAMILY, FcTypeString, family, NULL);
    FcFontSet *found = FcFontList(NULL, pattern, NULL);
    bool any = found && found->nfont > 0;
    g_clear_pointer(&found, FcFontSetDestroy);
    FcPatternDestroy(pattern);
    return any;
}

/* Pango takes "Roman" in "Times New Roman Bold" for a style word, and "2" in "Exo 2" for a size; a
 * comma after the family stops that. Returns the description with the longest family that exists.
 */
static PangoFontDescription *split_family(const char *name)
{
    g_autofree char *family = g_strdup(name);
    for (char *end = family + strlen(family); end; end = strrchr(family, ' ')) {
        *end = '\0';
        g_autofree char *marked = g_strconcat(family, ",", name + (end - family), NULL);
        g_autoptr(PangoFontDescription) font = pango_font_description_from_string(marked);
        if (g_strcmp0(pango_font_description_get_family(font), family) == 0 && has_family(family) &&
            !strchr(family, ','))
            return g_steal_pointer(&font);
    }
    return NULL;
}

static bool has_families(const PangoFontDescription *font, const char *name, GError **error)
{
    const char *list = pango_font_description_get_family(font);
    g_auto(GStrv) families = g_strsplit(list && *list ? list : name, ",", -1);
    for (char **family = families; *family; family++)
        if (!has_family(g_strstrip(*family)))
            return fail(error,
                        "no font family \"%s\" is installed; `fc-list : family` lists those that "
                        "are, or give the path of a font file",
                        *family);
    return true;
}

PangoFontDescription *fonts_find_family(const char *name, GError **error)
{
    g_autoptr(PangoFontDescription) font = split_family(name);
    if (!font) {
        font = pango_font_description_from_string(name);
        if (!has_families(font, name, error))
            return NULL;
    }
    if (pango_font_description_get_set_fields(font) & PANGO_FONT_MASK_SIZE) {
        fail(error, "the font \"%s\" ends in a size; leave that out, and set size, such as 0.055",
             name);
        return NULL;
    }
    return g_steal_pointer(&font);
}

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* FreeType passes over tables that lie beyond the end of a file, and then draws blanks. */
static bool tables_are_whole(const uint8_t *file, size_t size)
{
    enum {
        HEADER = 12,
        ENTRY = 16
    };
    size_t start = size >= HEADER + 4 && memcmp(file, "ttcf", 4) == 0 ? big_endian(file + 12) : 0;
    if (size < HEADER || start > size - HEADER)
        return false;
    const uint8_t *header = file + start;
    if (big_endian(header) != 0x10000 && memcmp(header, "OTTO", 4) != 0)
        return true;
    size_t count = big_endian(header + 4) >> 16;
    if (count * ENTRY > size - HEADER - start)
        return false;
    for (const uint8_t *entry = header + HEADER; count--; entry += ENTRY)
        if ((uint64_t)big_endian(entry + 8) + big_endian(entry + 12) > size)
            return false;
    return true;
}

static bool is_usable_font(const uint8_t *file, size_t size)
{
    FT_Library library;
    FT_Face face;
    if (FT_Init_FreeType(&library))
        return false;
    bool usable = FT_New_Memory_Face(library, file, (FT_Long)size, 0, &face) == 0 &&
                  FT_IS_SFNT(face) && (FT_IS_SCALABLE(face) || FT_HAS_COLOR(face));
    FT_Done_FreeType(library);
    return usable;
}

PangoFontDescription *fonts_add_file(PangoFontMap *map, const char *path, GBytes *contents,
                                     GError **error)
{
    size_t size;
    const uint8_t *file = g_bytes_get_data(contents, &size);
    if (!tables_are_whole(file, size)) {
        fail(error, "is a font that is cut short; copy it again");
        return NULL;
    }
    FcFontSet *added = FcConfigGetFonts(NULL, FcSetApplication);
    int first = added ? added->nfont : 0;
    if (is_usable_font(file, size) && FcConfigAppFontAddFile(NULL, (const FcChar8 *)path))
        added = FcConfigGetFonts(NULL, FcSetApplication);
    if (!added || added->nfont == first) {
        fail(error, "is not a font that can be read; use a TrueType or OpenType file");
        return NULL;
    }

    /* Under its own name, an installed font of the same family could be chosen in its place. */
    g_autofree char *family = g_strdup_printf("crawld font file %d", first);
    for (int i = first; i < added->nfont; i++) {
        FcPatternDel(added->fonts[i], FC_FAMILY);
        FcPatternAddString(added->fonts[i], FC_FAMILY, (const FcChar8 *)family);
    }
    pango_fc_font_map_config_changed(PANGO_FC_FONT_MAP(map));
    return pango_fc_font_description_from_pattern(added->fonts[first], false);
}

static void stamp_file(GChecksum *stamp, const char *path)
{
    struct stat status = {0};
    (void)stat(path, &status);
    int64_t facts[] = {status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    g_checksum_update(stamp, (const uint8_t *)path, -1);
    g_checksum_update(stamp, (const uint8_t *)facts, sizeof facts);
}

char *fonts_stamp(void)
{
    g_autoptr(GChecksum) stamp = g_checksum_new(G_CHECKSUM_SHA256);
    const FcFontSet *fonts = FcConfigGetFonts(NULL, FcSetSystem);
    FcChar8 *path;
    for (int i = 0; fonts && i < fonts->nfont; i++)
        if (FcPatternGetString(fonts->fonts[i], FC_FILE, 0, &path) == FcResultMatch)
            stamp_file(stamp, (const char *)path);
    FcStrList *rules = FcConfigGetConfigFiles(NULL);
    while (rules && (path = FcStrListNext(rules)))
        stamp_file(stamp, (const char *)path);
    g_clear_pointer(&rules, FcStrListDone);
    stamp_file(stamp, "/proc/self/exe");
    g_checksum_update(stamp, (const uint8_t *)pango_version_string(), -1);
    return g_strdup(g_checksum_get_string(stamp));
}

PangoLanguage *fonts_language_of(const char *text)
{
    const char *language = "en";
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if ((uint8_t)*at < 0xe1)
            continue;
        GUnicodeScript script = g_unichar_get_script(g_utf8_get_char(at));
        if (script == G_UNICODE_SCRIPT_HIRAGANA || script == G_UNICODE_SCRIPT_KATAKANA)
            return pango_language_from_string("ja");
        if (script == G_UNICODE_SCRIPT_HANGUL)
            return pango_language_from_string("ko");
        if (script == G_UNICODE_SCRIPT_HAN)
            language = "zh-cn";
    }
    return pango_language_from_string(language);
}

/* Debian's names. NULL for characters that no font is meant to have. */
static const char *package_with(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    if (type == G_UNICODE_PRIVATE_USE || type == G_UNICODE_CONTROL)
        return NULL;
    if (character >= 0x1f000 && character < 0x1fb00)
        return "fonts-noto-color-emoji";
    if (type == G_UNICODE_UNASSIGNED)
        return NULL;
    if (!g_unichar_iswide(character) && (character < 0xff00 || character > 0xffef))
        return "fonts-noto-core";
    return character >= 0x2300 && character < 0x2c00 ? "fonts-noto-color-emoji" : "fonts-noto-cjk";
}

char *fonts_describe_missing(const GArray *missing)
{
    GString *text = g_string_new("no font has");
    g_autoptr(GPtrArray) packages = g_ptr_array_new();
    for (guint i = 0; i < missing->len; i++) {
        gunichar character = g_array_index(missing, gunichar, i);
        const char *package = package_with(character);
        if (package && !g_ptr_array_find_with_equal_func(packages, package, g_str_equal, NULL))
            g_ptr_array_add(packages, (char *)package);
        if (i >= MISSING_NAMED)
            continue;
        g_string_append(text, i ? ", " : " ");
        if (g_unichar_isgraph(character))
            g_string_append_c(g_string_append_unichar(text, character), ' ');
        g_string_append_printf(text, "(U+%04X)", character);
    }
    if (missing->len > MISSING_NAMED)
        g_string_append(text, " and others");
    g_string_append(text, packages->len ? "; install" : "; remove them, or name a font that does");
    for (guint i = 0; i < packages->len; i++)
        g_string_append_printf(text, " %s", (const char *)packages->pdata[i]);
    return g_string_free(text, false);
}
