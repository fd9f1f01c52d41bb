/* A slice of a sheet in pixels, as planes of bytes: the form that the row kernels read. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/geometry.h"
#include "base/sheet.h"

#define BAND_ROWS 64
/* Rows are padded with zeros to a multiple of this. */
#define BAND_ALIGNMENT 64
/* A wider sheet is painted this wide and magnified. */
#define BAND_MAX_WIDTH 16384

struct band_request {
    struct sheet *sheet;
    struct size size; /* of the whole sheet in pixels */
    int index;        /* the band holds the rows from index·BAND_ROWS */
    int level;        /* how many times they are halved in width */
};

struct span {
    int start, end;
};

struct band {
    int width;
    int planes; /* coverage; or grey and alpha; or blue, green, red and alpha. Premultiplied. */
    ptrdiff_t pitch; /* from one plane of a row to the next; a row's planes lie together */
    uint8_t *bytes;
    struct span ink[BAND_ROWS]; /* outside it, a row is clear; start == end if all of it is */
};

static inline uint8_t *band_row(const struct band *band, int row)
{
    return band->bytes + band->pitch * band->planes * row;
}

/* Gives a band, or NULL while it is not ready. A band stays valid until the frame is drawn. */
struct band_source {
    const struct band *(*get)(void *context, const struct band_request *request);
    void *context;
};
