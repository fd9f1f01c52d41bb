#include "page/text.h"

#include <math.h>

/* No real text comes near these; they keep a damaged record's arithmetic in range. */
#define FARTHEST 1e12
#define WIDEST_REACH 32768.0
#define NARROWEST 1.0

struct text {
    struct paintable paintable;
    struct point corner;
    double width;
    GVariant *mark_array;
    const struct text_mark *marks;
    size_t mark_count;
    struct text_block *blocks;
    struct pack steps;
    struct shapes *shapes;
};

cairo_t *paint_job_cairo(const struct paint_job *job)
{
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        job->rows.pixels, job->tinted ? CAIRO_FORMAT_A8 : CAIRO_FORMAT_ARGB32, job->size.width,
        job->rows.height, (int)job->rows.pitch);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    return cairo;
}

static GBytes *unpack_block(const struct sheet *sheet, size_t index)
{
    return pack_read(&((const struct text *)sheet)->steps, index);
}

static size_t first_block_below(const struct text *text, double height)
{
    size_t low = 0, high = text->steps.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (text->blocks[middle].bottom < height)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* How units land on the sheet's pixels, and the heights in units that the band can show. */
struct band {
    const struct paint_job *job;
    cairo_t *cairo;
    struct point zero;
    double scale, top, bottom;
};

static void paint_block(const struct text *text, size_t index, const struct band *band)
{
    struct painter *painter = band->job->painter;
    GBytes *chunk = painter_chunk(painter, &text->paintable.sheet, index, unpack_block);
    size_t size = 0;
    const struct text_step *steps = chunk ? g_bytes_get_data(chunk, &size) : NULL;
    const struct text_block *block = &text->blocks[index];
    int64_t across = 0, down = 0;
    for (size_t i = 0; i < size / sizeof *steps; i++) {
        across += steps[i].across;
        down += steps[i].down;
        double y = block->origin + (double)down / TEXT_STEPS_PER_UNIT;
        if (y + block->below < band->top || y - block->above > band->bottom ||
            steps[i].mark >= text->mark_count)
            continue;
        const struct text_mark *mark = &text->marks[steps[i].mark];
        struct glyph_placement glyph = {
            .shape = mark->shape,
            .color = mark->color,
            .origin = {band->zero.x + (double)across / TEXT_STEPS_PER_UNIT * band->scale,
                       band->zero.y + y * band->scale - band->job->first_row},
            .scale = band->scale,
        };
        glyph_cache_draw(painter->glyphs, text->shapes, &glyph, band->cairo);
    }
}

void text_paint_at(const struct sheet *sheet, const struct paint_job *job, struct point corner,
                   double scale)
{
    const struct text *text = (const struct text *)sheet;
    struct band band = {
        .job = job,
        .cairo = paint_job_cairo(job),
        .zero = {corner.x - text->corner.x * scale, corner.y - text->corner.y * scale},
        .scale = scale,
    };
    /* Rounding a glyph's place may carry its ink into the next row. */
    band.top = (job->first_row - 2.0 - band.zero.y) / scale;
    band.bottom = (job->first_row + 2.0 + job->rows.height - band.zero.y) / scale;
    for (size_t i = first_block_below(text, band.top);
         i < text->steps.count && text->blocks[i].top <= band.bottom; i++)
        paint_block(text, i, &band);
    cairo_destroy(band.cairo);
}

double text_width(const struct sheet *sheet)
{
    return ((const struct text *)sheet)->width;
}

static void paint(const struct sheet *sheet, const struct paint_job *job)
{
    text_paint_at(sheet, job, (struct point){0, 0}, job->size.width / text_width(sheet));
}

static void destroy(struct sheet *sheet)
{
    struct text *text = (struct text *)sheet;
    g_variant_unref(text->mark_array);
    g_free(text->blocks);
    pack_finish(&text->steps);
    shapes_unref(text->shapes);
    g_free(text);
}

static bool read_index(struct text *text, GVariant *index)
{
    size_t count;
    const void *stored = g_variant_get_fixed_array(index, &count, sizeof *text->blocks);
    if (count != text->steps.count)
        return false;
    struct text_block *blocks = text->blocks = g_memdup2(stored, count * sizeof *blocks);
    for (size_t i = 0; i < count; i++)
        if (!record_in_range(blocks[i].origin, -FARTHEST, FARTHEST) ||
            !record_in_range(blocks[i].above, -WIDEST_REACH, WIDEST_REACH) ||
            !record_in_range(blocks[i].below, -WIDEST_REACH, WIDEST_REACH))
            return false;

    /* Tall marks can overhang other blocks, and the search needs both edges in order. */
    for (size_t i = 1; i < count; i++) {
        blocks[i].bottom = fmax(blocks[i].bottom, blocks[i - 1].bottom);
        blocks[count - 1 - i].top = fmin(blocks[count - 1 - i].top, blocks[count - i].top);
    }
    return true;
}

struct sheet *text_open(GVariant *record, const struct record_context *context)
{
    struct text *text = g_new0(struct text, 1);
    paintable_init(&text->paintable, record, paint, destroy);
    g_autoptr(sheet_t) sheet = &text->paintable.sheet;
    text->shapes = shapes_ref(context->shapes);

    double height;
    gboolean colorful;
    g_autoptr(GVariant) index = NULL;
    g_autoptr(GVariant) steps = NULL;
    g_variant_get(record, "((dddd)b@*@*@*)", &text->corner.x, &text->corner.y, &text->width,
                  &height, &colorful, &text->mark_array, &index, &steps);
    text->marks =
        g_variant_get_fixed_array(text->mark_array, &text->mark_count, sizeof *text->marks);
    if (!pack_init(&text->steps, steps, context->pieces) || !read_index(text, index) ||
        !record_in_range(text->corner.x, -FARTHEST, FARTHEST) ||
        !record_in_range(text->corner.y, -FARTHEST, FARTHEST) ||
        !record_in_range(text->width, NARROWEST, FARTHEST) ||
        !record_in_range(height, NARROWEST, FARTHEST))
        return NULL;
    sheet->kind = colorful ? SHEET_COLOR : SHEET_TINTED;
    sheet->color = text->mark_count ? text->marks[0].color & 0xffffff : 0;
    sheet->aspect = height / text->width;
    return g_steal_pointer(&sheet);
}
