#include "config/color.h"

#include <pango/pango.h>

bool color_parse(const char *text, uint32_t *color)
{
    PangoColor parsed;
    if (!pango_color_parse(&parsed, text))
        return false;
    *color = (uint32_t)((parsed.red >> 8) << 16 | (parsed.green >> 8) << 8 | parsed.blue >> 8);
    return true;
}
