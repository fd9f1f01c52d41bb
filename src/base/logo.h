/* A logo on its grid, which runs from -200 to 200 with y downward. Mirrored copies are spelt out.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/geometry.h"
#include "base/sheet.h"

#define LOGO_GRID_SIDE 400.0
/* In all the contours of one word: the most that a FreeType outline holds. */
#define LETTERING_MAX_POINTS 32767

/* Cubic Béziers end to end: 3n + 1 points. */
struct path {
    struct point *points;
    size_t count;
};

/* A hollow tube, with a ball at each end unless its path ends where it began. */
struct stroke {
    struct path path;
    uint32_t color;
    double weight; /* 1 for the monogram's width */
    bool front;
};

/* Closed outlines, filled by the non-zero rule. */
struct lettering {
    struct path *contours;
    size_t contour_count;
    uint32_t color;
};

struct logo {
    uint64_t id; /* equal ids draw equal pixels */
    struct stroke *strokes;
    size_t stroke_count;
    struct lettering *words;
    size_t word_count;
    struct sheet *picture; /* or NULL; centred, its longer side spanning the grid */
    struct point reach;    /* the farthest that any ink lies from the origin along each axis */
};
