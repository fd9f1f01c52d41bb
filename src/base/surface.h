#pragma once

#include <stddef.h>
#include <stdint.h>

/* A pixel is a little-endian integer of 2, 3 or 4 bytes. Bits outside the channels are unused. */
struct pixel_format {
    uint8_t bytes;
    struct pixel_channel {
        uint8_t shift, bits;
    } red, green, blue;
};

#define PIXEL_XRGB8888 ((struct pixel_format){4, {16, 8}, {8, 8}, {0, 8}})
#define PIXEL_RGB565 ((struct pixel_format){2, {11, 5}, {5, 6}, {0, 5}})

/* Borrowed pixels. Whoever hands one over says what format they are in. */
struct surface {
    uint8_t *pixels;
    int width, height;
    ptrdiff_t pitch;
};
