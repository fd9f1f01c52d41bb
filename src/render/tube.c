#include "render/tube.h"

#include <math.h>
#include <string.h>

/* Pixels go in blocks of a fixed size, which the compiler turns into vector code. */
#define BLOCK PIXEL_UNIT
#define FLATNESS 0.125 /* the farthest that a chord strays from its curve, in pixels */
#define BALL_RATIO 1.6
#define FAR_AWAY 1e12f
/* Into each version of sweep(). */
#define INLINED static inline __attribute__((always_inline))

/* A chord of the curve, or a ball, which is a point that seems nearer than it is. */
struct piece {
    float x, y;             /* its middle */
    float along_x, along_y; /* its direction; shorter than 1 for a ball */
    float half_length;
    float half_width;                  /* of the box round the tube */
    float run_per_rise, half_crossing; /* where a row crosses the endless tube round a chord */
    struct span rows;
};

struct tube_pen {
    const struct grid *grid;
    GArray *pieces;
    float *nearest; /* squared distances along the row; FAR_AWAY between rows */
    bool *touched;  /* for each block; false between rows */
};

struct tube_pen *tube_pen_create(const struct grid *grid)
{
    struct tube_pen *pen = g_new(struct tube_pen, 1);
    *pen = (struct tube_pen){
        .grid = grid,
        .pieces = g_array_new(false, false, sizeof(struct piece)),
        .nearest = g_new(float, grid->padded_width),
        .touched = g_new0(bool, grid->padded_width / BLOCK + 1),
    };
    for (int x = 0; x < grid->padded_width; x++)
        pen->nearest[x] = FAR_AWAY;
    return pen;
}

void tube_pen_destroy(struct tube_pen *pen)
{
    g_array_unref(pen->pieces);
    g_free(pen->nearest);
    g_free(pen->touched);
    g_free(pen);
}

/* Unlike fminf and fmaxf, these are single vector instructions. */
static inline float least(float a, float b)
{
    return a < b ? a : b;
}

static inline float most(float a, float b)
{
    return a > b ? a : b;
}

/* The greater of x and 0. Comparing with a constant would tempt the compiler into branches. */
static inline float positive_part(float x)
{
    return (x + fabsf(x)) * 0.5f;
}

static void add_piece(struct tube_pen *pen, struct point from, struct point to, double reach,
                      double ratio)
{
    struct point across = {to.x - from.x, to.y - from.y};
    double length = sqrt(across.x * across.x + across.y * across.y);
    bool sloped = fabs(across.y) > 0.01;
    reach *= ratio;
    struct piece piece = {
        .x = (float)((from.x + to.x) / 2),
        .y = (float)((from.y + to.y) / 2),
        .along_x = (float)((length > 0 ? across.x / length : 1) / ratio),
        .along_y = (float)((length > 0 ? across.y / length : 0) / ratio),
        .half_length = (float)(length / 2),
        .half_width = (float)(fabs(across.x) / 2 + reach),
        .run_per_rise = sloped ? (float)(across.x / across.y) : 0,
        .half_crossing = sloped ? (float)(reach * length / fabs(across.y)) : FAR_AWAY,
    };
    struct rect area = pen->grid->area;
    piece.rows.start = (int)fmax(fmin(from.y, to.y) - reach - area.y, 0);
    piece.rows.end = (int)fmin(fmax(from.y, to.y) + reach + 1 - area.y, area.height);
    if (piece.rows.start < piece.rows.end)
        g_array_append_val(pen->pieces, piece);
}

static struct point curve_point(const struct point p[4], double t)
{
    double u = 1 - t;
    double weights[4] = {u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t};
    struct point sum = {0};
    for (int i = 0; i < 4; i++)
        sum = (struct point){sum.x + weights[i] * p[i].x, sum.y + weights[i] * p[i].y};
    return sum;
}

static double bend(const struct point p[3])
{
    return hypot(p[0].x - 2 * p[1].x + p[2].x, p[0].y - 2 * p[1].y + p[2].y);
}

static void add_curve(struct tube_pen *pen, const struct point p[4], float reach)
{
    /* n equal chords stray by at most 3/4 of the larger second difference, over n squared. */
    int chords = 1 + (int)sqrt(0.75 * fmax(bend(p), bend(p + 1)) / FLATNESS);
    struct point from = p[0];
    for (int chord = 1; chord <= chords; chord++) {
        struct point to = curve_point(p, (double)chord / chords);
        add_piece(pen, from, to, reach, 1);
        from = to;
    }
}

static void cut_into_pieces(struct tube_pen *pen, const struct path *path, const struct pose *pose,
                            float reach)
{
    g_array_set_size(pen->pieces, 0);
    for (size_t start = 0; start + 3 < path->count; start += 3) {
        struct point placed[4];
        for (int i = 0; i < 4; i++)
            placed[i] = pose_place(pose, path->points[start + i]);
        add_curve(pen, placed, reach);
    }
    struct point ends[2] = {path->points[0], path->points[path->count - 1]};
    if (ends[0].x == ends[1].x && ends[0].y == ends[1].y)
        return;
    for (int end = 0; end < 2; end++)
        add_piece(pen, pose_place(pose, ends[end]), pose_place(pose, ends[end]), reach, BALL_RATIO);
}

INLINED void approach_block(float *restrict nearest, struct piece piece, float left, float down)
{
#pragma GCC unroll 2
    for (int i = 0; i < BLOCK; i++) {
        float across = left + (float)i - piece.x;
        float aside = across * piece.along_y - down * piece.along_x;
        float along = across * piece.along_x + down * piece.along_y;
        float beyond = positive_part(fabsf(along) - piece.half_length);
        nearest[i] = least(nearest[i], aside * aside + beyond * beyond);
    }
}

/* Brings the row's distances up to date with one piece, and widens `blocks` to those touched. */
INLINED void approach(struct tube_pen *pen, const struct piece *piece, int y, struct span *blocks)
{
    struct rect area = pen->grid->area;
    float down = (float)(area.y + y) + 0.5f - piece->y;
    float crossing = down * piece->run_per_rise;
    float left = most(-piece->half_width, crossing - piece->half_crossing);
    float right = least(piece->half_width, crossing + piece->half_crossing);
    left = most(left + piece->x - (float)area.x, 0);
    right = least(right + piece->x - (float)area.x, (float)area.width - 1);
    if (left > right)
        return;
    struct span mine = {(int)left / BLOCK, (int)right / BLOCK + 1};
    struct piece copy = *piece;
    for (int block = mine.start; block < mine.end; block++) {
        int x = block * BLOCK;
        approach_block(pen->nearest + x, copy, (float)(area.x + x) + 0.5f, down);
        pen->touched[block] = true;
    }
    *blocks = (struct span){MIN(blocks->start, mine.start), MAX(blocks->end, mine.end)};
}

INLINED void shade_block(uint32_t *restrict pixels, float *restrict nearest, uint32_t color,
                         float radius)
{
    float red = (float)(color >> 16 & 255);
    float green = (float)(color >> 8 & 255);
    float blue = (float)(color & 255);
    float inverse_radius = 1 / radius;
#pragma GCC unroll 2
    for (int i = 0; i < BLOCK; i++) {
        float distance = least(sqrtf(nearest[i]), radius + 0.5f);
        float coverage = 1 - positive_part(distance - radius + 0.5f);
        float light = least(distance, radius) * inverse_radius * coverage;
        pixels[i] = (uint32_t)(int)(coverage * 255 + 0.5f) << 24 |
                    (uint32_t)(int)(light * red + 0.5f) << 16 |
                    (uint32_t)(int)(light * green + 0.5f) << 8 |
                    (uint32_t)(int)(light * blue + 0.5f);
        nearest[i] = FAR_AWAY;
    }
}

INLINED void shade_row(struct tube_pen *pen, struct sprite *sprite, int y, struct span blocks,
                       uint32_t color, float radius)
{
    for (int block = blocks.start; block < blocks.end; block++) {
        struct span run = {block * BLOCK, block * BLOCK};
        for (; pen->touched[block]; run.end += BLOCK)
            pen->touched[block++] = false;
        if (run.start == run.end)
            continue;
        uint32_t *pixels = sprite_add_run(sprite, y, run);
        for (int x = run.start; x < run.end; x += BLOCK)
            shade_block(pixels + x - run.start, pen->nearest + x, color, radius);
    }
}

static int compare_first_rows(const void *a, const void *b)
{
    return ((const struct piece *)a)->rows.start - ((const struct piece *)b)->rows.start;
}

WIDEST_VECTORS static void sweep(struct tube_pen *pen, struct sprite *sprite, uint32_t color,
                                 float radius)
{
    /* The pieces from `first` to `next` are those that the sweep has reached and not yet left. */
    struct piece *first = (struct piece *)pen->pieces->data;
    struct piece *next = first;
    guint waiting = pen->pieces->len;
    for (int y = waiting ? first->rows.start : 0; waiting || first < next; y++) {
        for (; waiting && next->rows.start <= y; waiting--)
            next++;
        struct span blocks = {G_MAXINT, 0};
        for (struct piece *piece = first; piece < next; piece++) {
            approach(pen, piece, y, &blocks);
            if (piece->rows.end == y + 1)
                *piece = *first++;
        }
        shade_row(pen, sprite, y, blocks, color, radius);
    }
}

void tube_draw(struct tube_pen *pen, struct sprite *sprite, const struct stroke *stroke,
               const struct pose *pose)
{
    double scale = fmax(fabs(pose->scale.x), fabs(pose->scale.y));
    float radius = (float)(1 + 9 * stroke->weight * scale) / 2;
    cut_into_pieces(pen, &stroke->path, pose, radius + 0.5f);
    g_array_sort(pen->pieces, compare_first_rows);
    sweep(pen, sprite, stroke->color, radius);
}
