#include "config/color.h"

uint32_t color_from_pango(const PangoColor *color)
{
    return (uint32_t)((color->red >> 8) << 16 | (color->green >> 8) << 8 | color->blue >> 8);
}

bool color_parse(const char *text, uint32_t *color)
{
    PangoColor parsed;
    if (!pango_color_parse(&parsed, text))
        return false;
    *color = color_from_pango(&parsed);
    return true;
}
