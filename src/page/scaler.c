#include "page/scaler.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* An enlarged picture is interpolated, but over no more than this many of the new pixels: a
 * photograph stays smooth and a small QR code stays crisp. */
#define WIDEST_BLUR 3.0

typedef float channels __attribute__((vector_size(16), aligned(4)));
typedef int32_t whole_channels __attribute__((vector_size(16)));
typedef uint8_t packed_channels __attribute__((vector_size(4), may_alias));

/* The source pixels from `first` to `last` that one new pixel covers, and their shares. */
struct span {
    int first, last;
    float head, body, tail;
};

struct scaler {
    struct size source;
    struct point origin, step;
    int width;
    struct span *columns;
    channels *sums;
};

static struct span span_at(double origin, double step, int index, int count)
{
    double extent = fmax(step, fmin(1, WIDEST_BLUR * step));
    double middle = origin + (index + 0.5) * step;
    double from = fmin(fmax(middle - extent / 2, 0), count - 1e-6);
    double to = fmax(fmin(middle + extent / 2, count), from + 1e-7);
    struct span span = {.first = (int)from, .last = MIN((int)ceil(to), count) - 1};
    span.head = (float)((fmin(span.first + 1, to) - from) / (to - from));
    span.body = (float)(1 / (to - from));
    span.tail = (float)((to - span.last) / (to - from));
    return span;
}

static float span_weight(const struct span *span, int index)
{
    if (index == span->first)
        return span->head;
    return index == span->last ? span->tail : span->body;
}

struct scaler *scaler_create(struct size source, struct point origin, struct point step, int width)
{
    struct scaler *scaler = g_new(struct scaler, 1);
    *scaler = (struct scaler){
        source, origin, step, width, g_new(struct span, width), g_new(channels, source.width),
    };
    for (int x = 0; x < width; x++)
        scaler->columns[x] = span_at(origin.x, step.x, x, source.width);
    return scaler;
}

void scaler_destroy(struct scaler *scaler)
{
    g_free(scaler->columns);
    g_free(scaler->sums);
    g_free(scaler);
}

/* Channel by channel in runs of fixed length, which compilers turn into vector code. */
static void add_row(float *restrict sums, const uint8_t *restrict row, size_t count, float weight)
{
    enum {
        RUN = 16
    };
    size_t done = 0;
    for (; done + RUN <= count; done += RUN)
        for (size_t i = 0; i < RUN; i++)
            sums[done + i] += weight * (float)row[done + i];
    for (; done < count; done++)
        sums[done] += weight * (float)row[done];
}

void scaler_row(struct scaler *scaler, int y, scaler_source *source, void *data, uint32_t *out)
{
    double top = scaler->origin.y + y * scaler->step.y;
    float inside = (float)CLAMP((scaler->source.height - top) / scaler->step.y, 0, 1);
    struct span rows = span_at(scaler->origin.y, scaler->step.y, y, scaler->source.height);
    memset(scaler->sums, 0, scaler->source.width * sizeof *scaler->sums);
    for (int row = rows.first; row <= rows.last; row++)
        add_row((float *)scaler->sums, (const uint8_t *)source(data, row),
                (size_t)4 * scaler->source.width, inside * span_weight(&rows, row));

    for (int x = 0; x < scaler->width; x++) {
        const struct span *span = &scaler->columns[x];
        channels sum = scaler->sums[span->first] * span->head + 0.5F;
        for (int column = span->first + 1; column <= span->last; column++)
            sum += scaler->sums[column] * span_weight(span, column);
        whole_channels whole = __builtin_convertvector(sum, whole_channels);
        *(packed_channels *)&out[x] = __builtin_convertvector(whole, packed_channels);
    }
}
