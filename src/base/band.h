/* A slice of a sheet in pixels, as planes of bytes: the form that the row kernels read. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/geometry.h"
#include "base/sheet.h"

#define BAND_ROW_SHIFT 6
#define BAND_ROWS (1 << BAND_ROW_SHIFT)
/* A wider sheet is painted this wide and magnified. */
#define BAND_MAX_WIDTH 16384

/* How a band was shrunk, in order, since rounding makes the order matter: a leading 1, then a 0
 * for each halving of its width and a 1 for each halving of its rows. */
typedef uint32_t halvings;
#define NOT_HALVED 1U

static inline int halvings_down(halvings history)
{
    return __builtin_popcount(history) - 1;
}

static inline int halvings_across(halvings history)
{
    return 32 - __builtin_clz(history) - __builtin_popcount(history);
}

struct band_request {
    struct sheet *sheet;
    struct size size; /* of the whole sheet in pixels */
    int index;        /* the band holds the sheet's rows from index·BAND_ROWS */
    halvings halved;
};

struct span {
    int start, end;
};

/* A row is cut into at most 64 blocks of this many bytes, so that any set of them is one integer.
 */
static inline int band_block_size(int width)
{
    int size = 32;
    while (size * 64 < width)
        size *= 2;
    return size;
}

struct band {
    int width, rows, block_size;
    int planes; /* coverage; or grey and alpha; or blue, green, red and alpha. Premultiplied. */
    ptrdiff_t pitch; /* rows are padded with zeros to whole blocks */
    uint8_t *bytes;
    uint64_t ink[BAND_ROWS]; /* for each row, the blocks that are not clear */
};

static inline uint8_t *band_row(const struct band *band, int plane, int row)
{
    return band->bytes + band->pitch * (plane * band->rows + row);
}

/* Gives a band, or NULL while it is not ready. A band stays valid until the frame is drawn. */
struct band_source {
    const struct band *(*get)(void *context, const struct band_request *request);
    void *context;
};
