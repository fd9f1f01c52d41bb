#pragma once

#include <pango/pango.h>
#include <stdbool.h>
#include <stdint.h>

/* Reads "#ffd54e", "#fd5" or a CSS name such as "gold", in any case, as 0xRRGGBB. */
bool color_parse(const char *text, uint32_t *color);
uint32_t color_from_pango(const PangoColor *color);
