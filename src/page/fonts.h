/* Finds fonts, and says which characters they lack. */
#pragma once

#include <pango/pango.h>
#include <stdbool.h>

/* What the built-in logo and notices are set in. Any other font stands in if it is missing. */
#define FONT_BUILT_IN "DejaVu Sans Bold"

/* A family with style words, such as "DejaVu Serif Bold". An unknown family is an error. */
PangoFontDescription *fonts_find_family(const char *name, GError **error);

/* Adds a font file, whose bytes are `contents`, to this process's fonts for good. */
PangoFontDescription *fonts_add_file(PangoFontMap *map, const char *path, GBytes *contents,
                                     GError **error);

/* Chinese, Japanese and Korean share characters but draw them differently. The locale is left out
 * of it, so that a preview and the sign agree. */
PangoLanguage *fonts_language_of(const char *text);

/* Such as "no font has 日 (U+65E5); install fonts-noto-cjk". `missing` holds characters. */
char *fonts_describe_missing(const GArray *missing);

/* Changes with the installed fonts, fontconfig's rules, and the code that sets text. */
char *fonts_stamp(void);
