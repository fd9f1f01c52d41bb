#include "load/drawing.h"

#include <math.h>

#include "base/error.h"
#include "load/outline.h"

/* A ball's radius at weight 1, in grid units. */
#define BALL 8.0

G_STATIC_ASSERT(LOGO_MAX_POINTS <= LETTERING_MAX_POINTS);

void drawing_init(struct drawing *drawing)
{
    *drawing = (struct drawing){0};
    g_variant_builder_init(&drawing->strokes, G_VARIANT_TYPE("a(a(dd)udb)"));
    g_variant_builder_init(&drawing->words, G_VARIANT_TYPE("a(aa(dd)u)"));
}

void drawing_finish(struct drawing *drawing)
{
    g_variant_builder_clear(&drawing->strokes);
    g_variant_builder_clear(&drawing->words);
}

static bool admit(struct drawing *tally, const struct path *path, GError **error)
{
    tally->points += path->count;
    if (++tally->paths > LOGO_MAX_PATHS || tally->points > LOGO_MAX_POINTS)
        return fail(error, "the logo has more than %d paths or %d points; simplify it",
                    LOGO_MAX_PATHS, LOGO_MAX_POINTS);
    if (path->count < 4 || path->count % 3 != 1)
        return fail(error,
                    "a stroke has %zu points; give a start and then three for each curve (4, 7, "
                    "10 and so on)",
                    path->count);
    for (size_t i = 0; i < path->count; i++)
        if (!record_in_range(path->points[i].x, -LOGO_FARTHEST, LOGO_FARTHEST) ||
            !record_in_range(path->points[i].y, -LOGO_FARTHEST, LOGO_FARTHEST))
            return fail(error, "this reaches beyond %g; the grid runs from -200 to 200",
                        LOGO_FARTHEST);
    return true;
}

static GVariant *path_record(const struct path *path)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE("(dd)"), path->points, path->count,
                                     sizeof *path->points);
}

bool drawing_add_stroke(struct drawing *drawing, const struct stroke *stroke, GError **error)
{
    if (!admit(drawing, &stroke->path, error))
        return false;
    g_variant_builder_add(&drawing->strokes, "(@*udb)", path_record(&stroke->path), stroke->color,
                          stroke->weight, stroke->front);
    return true;
}

bool drawing_add_word(struct drawing *drawing, const GArray *contours, uint32_t color,
                      GError **error)
{
    g_auto(GVariantBuilder) paths = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa(dd)"));
    for (guint i = 0; i < contours->len; i++) {
        const struct path *path = &g_array_index(contours, struct path, i);
        if (!admit(drawing, path, error))
            return false;
        g_variant_builder_add_value(&paths, path_record(path));
    }
    if (contours->len > 0)
        g_variant_builder_add(&drawing->words, "(aa(dd)u)", &paths, color);
    return true;
}

GVariant *drawing_record(struct drawing *drawing, GVariant *picture)
{
    return g_variant_new(LOGO_RECORD, &drawing->strokes, &drawing->words, picture);
}

static bool open_path(struct logo *logo, struct drawing *tally, GVariant *record, double rim,
                      struct path *path)
{
    const void *points = g_variant_get_fixed_array(record, &path->count, sizeof *path->points);
    path->points = g_memdup2(points, path->count * sizeof *path->points);
    if (!admit(tally, path, NULL))
        return false;
    struct point least, most;
    outline_bounds(path, 1, &least, &most);
    logo->reach.x = fmax(logo->reach.x, fmax(-least.x, most.x) + rim);
    logo->reach.y = fmax(logo->reach.y, fmax(-least.y, most.y) + rim);
    return true;
}

static bool open_strokes(struct logo *logo, struct drawing *tally, GVariant *records)
{
    logo->stroke_count = g_variant_n_children(records);
    logo->strokes = g_new0(struct stroke, logo->stroke_count);
    for (size_t i = 0; i < logo->stroke_count; i++) {
        struct stroke *stroke = &logo->strokes[i];
        g_autoptr(GVariant) path = NULL;
        gboolean front;
        g_variant_get_child(records, i, "(@*udb)", &path, &stroke->color, &stroke->weight, &front);
        stroke->front = front;
        if (!record_in_range(stroke->weight, LOGO_LEAST_WEIGHT, LOGO_MOST_WEIGHT) ||
            !open_path(logo, tally, path, BALL * stroke->weight, &stroke->path))
            return false;
    }
    return true;
}

static bool open_words(struct logo *logo, struct drawing *tally, GVariant *records)
{
    logo->word_count = g_variant_n_children(records);
    logo->words = g_new0(struct lettering, logo->word_count);
    for (size_t i = 0; i < logo->word_count; i++) {
        struct lettering *word = &logo->words[i];
        g_autoptr(GVariant) contours = NULL;
        g_variant_get_child(records, i, "(@*u)", &contours, &word->color);
        word->contour_count = g_variant_n_children(contours);
        word->contours = g_new0(struct path, word->contour_count);
        for (size_t j = 0; j < word->contour_count; j++) {
            g_autoptr(GVariant) path = g_variant_get_child_value(contours, j);
            if (!open_path(logo, tally, path, 0, &word->contours[j]))
                return false;
        }
        if (word->contour_count == 0)
            return false;
    }
    return true;
}

static bool open_picture(struct logo *logo, GVariant *record, const struct record_context *context)
{
    logo->picture = record_open(record, context);
    double aspect = logo->picture ? logo->picture->aspect : 0;
    if (aspect == 0)
        return false;
    logo->reach.x = fmax(logo->reach.x, LOGO_GRID_SIDE / 2 / fmax(aspect, 1));
    logo->reach.y = fmax(logo->reach.y, LOGO_GRID_SIDE / 2 * fmin(aspect, 1));
    return true;
}

struct logo *logo_open(GVariant *record, const struct record_context *context)
{
    g_autoptr(GVariant) strokes = NULL;
    g_autoptr(GVariant) words = NULL;
    g_autoptr(GVariant) picture = NULL;
    g_variant_get(record, "(@*@*mv)", &strokes, &words, &picture);

    struct logo *logo = g_new0(struct logo, 1);
    logo->id = digest_id(g_variant_get_data(record), g_variant_get_size(record));
    logo->reach = (struct point){1, 1};
    struct drawing tally = {0};
    if (open_strokes(logo, &tally, strokes) && open_words(logo, &tally, words) &&
        (!picture || open_picture(logo, picture, context)))
        return logo;
    logo_destroy(logo);
    return NULL;
}

void logo_destroy(struct logo *logo)
{
    if (!logo)
        return;
    for (size_t i = 0; i < logo->stroke_count; i++)
        g_free(logo->strokes[i].path.points);
    for (size_t i = 0; i < logo->word_count; i++) {
        for (size_t j = 0; j < logo->words[i].contour_count; j++)
            g_free(logo->words[i].contours[j].points);
        g_free(logo->words[i].contours);
    }
    g_free(logo->strokes);
    g_free(logo->words);
    sheet_unref(logo->picture);
    g_free(logo);
}
