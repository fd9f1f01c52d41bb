/* Small plain text on top of a frame, for the person at the keyboard. */
#pragma once

#include <stdint.h>

#include "base/geometry.h"
#include "base/surface.h"

/* Wraps `text` to the width of `box`, and puts it on a panel of `ground` (0xRRGGBB) at the top of
 * the box, cut off at its bottom. `picture` is XRGB8888. Returns the panel's height. */
int caption_draw(const struct surface *picture, struct rect box, uint32_t ground, const char *text);

/* A moment of the show, such as "1:07.5". */
char *caption_time(int64_t ns);

/* The height of a caption of one line. */
#define CAPTION_HEIGHT 24
