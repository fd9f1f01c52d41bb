#include "render/lettering.h"

#include <ft2build.h>
#include <math.h>
#include <string.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

struct lettering_pen {
    FT_Library library;
    GArray *points, *tags, *contour_ends;
    struct sprite *sprite;
    uint32_t color;
};

struct lettering_pen *lettering_pen_create(void)
{
    struct lettering_pen *pen = g_new0(struct lettering_pen, 1);
    if (FT_Init_FreeType(&pen->library))
        g_error("FreeType cannot start: out of memory");
    pen->points = g_array_new(false, false, sizeof(FT_Vector));
    pen->tags = g_array_new(false, false, sizeof(char));
    pen->contour_ends = g_array_new(false, false, sizeof(short));
    return pen;
}

void lettering_pen_destroy(struct lettering_pen *pen)
{
    FT_Done_FreeType(pen->library);
    g_array_unref(pen->points);
    g_array_unref(pen->tags);
    g_array_unref(pen->contour_ends);
    g_free(pen);
}

/* FreeType gives a span for each change of coverage; those that touch become one run. */
static void add_spans(int y, int count, const FT_Span *spans, void *data)
{
    struct lettering_pen *pen = data;
    for (int first = 0, end = 0; first < count; first = end) {
        struct span run = {spans[first].x, spans[first].x};
        for (; end < count && spans[end].x == run.end; end++)
            run.end += spans[end].len;
        uint32_t *pixels = sprite_add_run(pen->sprite, y, run);
        for (int span = first; span < end; span++) {
            uint32_t pixel = premultiply(pen->color, spans[span].coverage);
            for (int x = 0; x < spans[span].len; x++)
                *pixels++ = pixel;
        }
    }
}

static void add_contour(struct lettering_pen *pen, const struct path *contour,
                        const struct pose *pose)
{
    struct rect area = pen->sprite->grid->area;
    for (size_t i = 0; i < contour->count; i++) {
        struct point placed = pose_place(pose, contour->points[i]);
        FT_Vector point = {lrint(placed.x * 64) - area.x * 64L,
                           lrint(placed.y * 64) - area.y * 64L};
        char tag = i % 3 ? FT_CURVE_TAG_CUBIC : FT_CURVE_TAG_ON;
        g_array_append_val(pen->points, point);
        g_array_append_val(pen->tags, tag);
    }
    short end = (short)(pen->points->len - 1);
    g_array_append_val(pen->contour_ends, end);
}

void lettering_draw(struct lettering_pen *pen, struct sprite *sprite, const struct lettering *word,
                    const struct pose *pose)
{
    pen->sprite = sprite;
    pen->color = word->color;
    g_array_set_size(pen->points, 0);
    g_array_set_size(pen->tags, 0);
    g_array_set_size(pen->contour_ends, 0);
    for (size_t i = 0; i < word->contour_count; i++)
        add_contour(pen, &word->contours[i], pose);
    g_return_if_fail(pen->points->len <= LETTERING_MAX_POINTS);

    FT_Outline outline = {
        .n_contours = (short)pen->contour_ends->len,
        .n_points = (short)pen->points->len,
        .points = (void *)pen->points->data,
        .tags = (void *)pen->tags->data,
        .contours = (void *)pen->contour_ends->data,
    };
    FT_Raster_Params parameters = {
        .flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
        .gray_spans = add_spans,
        .user = pen,
        .clip_box = {0, 0, sprite->grid->area.width, sprite->grid->area.height},
    };
    /* The rasteriser walks every row of the clip box. */
    FT_BBox ink;
    FT_Outline_Get_CBox(&outline, &ink);
    parameters.clip_box.yMin = MAX(ink.yMin / 64, 0);
    parameters.clip_box.yMax = MIN(ink.yMax / 64 + 1, parameters.clip_box.yMax);
    FT_Outline_Render(pen->library, &outline, &parameters);
}
