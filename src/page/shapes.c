#include "page/shapes.h"

#include <math.h>
#include <stdlib.h>

#define STEPS_PER_UNIT 256.0

enum verb {
    VERB_MOVE,
    VERB_LINE,
    VERB_CURVE,
    VERB_CLOSE,
};

struct shapes {
    GVariant *id_array;
    const uint64_t *ids;
    struct pack pack;
};

static GVariant *make_shape(struct ink ink, int rim, const int32_t *path, size_t path_count,
                            const void *pixels, size_t pixel_count)
{
    return g_variant_new(
        "((nnnn)y@ai@au)", ink.left, ink.top, ink.right, ink.bottom, rim,
        g_variant_new_fixed_array(G_VARIANT_TYPE_INT32, path, path_count, sizeof(int32_t)),
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, pixels, pixel_count, sizeof(uint32_t)));
}

GVariant *shape_from_path(struct ink ink, const cairo_path_t *path, int rim)
{
    static const int32_t verbs[] = {
        [CAIRO_PATH_MOVE_TO] = VERB_MOVE,
        [CAIRO_PATH_LINE_TO] = VERB_LINE,
        [CAIRO_PATH_CURVE_TO] = VERB_CURVE,
        [CAIRO_PATH_CLOSE_PATH] = VERB_CLOSE,
    };
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(int32_t));
    for (int at = 0; at < path->num_data; at += path->data[at].header.length) {
        const cairo_path_data_t *step = &path->data[at];
        g_array_append_val(steps, verbs[step->header.type]);
        for (int i = 1; i < step->header.length; i++) {
            int32_t point[] = {(int32_t)lround(step[i].point.x * STEPS_PER_UNIT),
                               (int32_t)lround(step[i].point.y * STEPS_PER_UNIT)};
            g_array_append_vals(steps, point, 2);
        }
    }
    return make_shape(ink, rim, (const int32_t *)steps->data, steps->len, NULL, 0);
}

int shape_density(struct ink ink)
{
    int side = MAX(MAX(ink.right - ink.left, ink.bottom - ink.top), 1);
    return MIN(SHAPE_LARGEST_PICTURE / side, 2);
}

GVariant *shape_from_picture(struct ink ink, cairo_surface_t *picture)
{
    cairo_surface_flush(picture);
    size_t count =
        (size_t)cairo_image_surface_get_width(picture) * cairo_image_surface_get_height(picture);
    return make_shape(ink, 0, NULL, 0, cairo_image_surface_get_data(picture), count);
}

static int compare_ids(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

GVariant *shapes_record(GHashTable *shapes, const struct pack_sink *sink)
{
    g_autoptr(pack_writer_t) writer = pack_writer_create(sink);
    g_autoptr(GList) ids = g_list_sort(g_hash_table_get_keys(shapes), compare_ids);
    GVariantBuilder index;
    g_variant_builder_init(&index, G_VARIANT_TYPE("at"));
    for (const GList *id = ids; id; id = id->next) {
        GVariant *shape = g_hash_table_lookup(shapes, id->data);
        g_variant_builder_add(&index, "t", *(const uint64_t *)id->data);
        pack_writer_add(writer, g_variant_get_data(shape), g_variant_get_size(shape));
    }
    return g_variant_new("(at@*)", &index, pack_writer_record(writer));
}

struct shapes *shapes_open(GVariant *record, GHashTable *pieces)
{
    g_autoptr(shapes_t) shapes = g_atomic_rc_box_new0(struct shapes);
    g_autoptr(GVariant) pack = NULL;
    size_t count;
    g_variant_get(record, "(@at@*)", &shapes->id_array, &pack);
    shapes->ids = g_variant_get_fixed_array(shapes->id_array, &count, sizeof *shapes->ids);
    if (!pack_init(&shapes->pack, pack, pieces) || shapes->pack.count != count)
        return NULL;
    return g_steal_pointer(&shapes);
}

struct shapes *shapes_ref(struct shapes *shapes)
{
    return g_atomic_rc_box_acquire(shapes);
}

static void clear_shapes(void *data)
{
    struct shapes *shapes = data;
    g_variant_unref(shapes->id_array);
    pack_finish(&shapes->pack);
}

void shapes_unref(struct shapes *shapes)
{
    g_atomic_rc_box_release_full(shapes, clear_shapes);
}

GVariant *shapes_read(const struct shapes *shapes, uint64_t id)
{
    size_t count = shapes->pack.count;
    const uint64_t *found = count ? bsearch(&id, shapes->ids, count, sizeof id, compare_ids) : NULL;
    g_autoptr(GBytes) bytes = found ? pack_read(&shapes->pack, found - shapes->ids) : NULL;
    if (!bytes)
        return NULL;
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(SHAPE_RECORD), bytes, false));
}

struct ink shape_ink(GVariant *shape)
{
    int16_t left, top, right, bottom;
    g_variant_get_child(shape, 0, "(nnnn)", &left, &top, &right, &bottom);
    return (struct ink){left, top, right, bottom};
}

bool shape_is_picture(GVariant *shape)
{
    g_autoptr(GVariant) pixels = g_variant_get_child_value(shape, 3);
    return g_variant_get_size(pixels) > 0;
}

static void trace(cairo_t *cairo, GVariant *path)
{
    static const size_t numbers[] = {
        [VERB_MOVE] = 2, [VERB_LINE] = 2, [VERB_CURVE] = 6, [VERB_CLOSE] = 0};
    size_t count;
    const int32_t *steps = g_variant_get_fixed_array(path, &count, sizeof *steps);
    for (size_t at = 0; at < count;) {
        uint32_t verb = steps[at++];
        if (verb > VERB_CLOSE || numbers[verb] > count - at)
            return;
        double p[6] = {0};
        for (size_t i = 0; i < numbers[verb]; i++)
            p[i] = steps[at++] / STEPS_PER_UNIT;
        if (verb == VERB_MOVE)
            cairo_move_to(cairo, p[0], p[1]);
        else if (verb == VERB_LINE)
            cairo_line_to(cairo, p[0], p[1]);
        else if (verb == VERB_CURVE)
            cairo_curve_to(cairo, p[0], p[1], p[2], p[3], p[4], p[5]);
        else
            cairo_close_path(cairo);
    }
}

static void draw_picture(cairo_t *cairo, struct ink ink, GVariant *pixels)
{
    int density = shape_density(ink);
    int width = (ink.right - ink.left) * density;
    int height = (ink.bottom - ink.top) * density;
    if (width < 1 || height < 1 || g_variant_get_size(pixels) != (uint64_t)4 * width * height)
        return;
    cairo_surface_t *picture = cairo_image_surface_create_for_data(
        (uint8_t *)g_variant_get_data(pixels), CAIRO_FORMAT_ARGB32, width, height, 4 * width);
    cairo_translate(cairo, ink.left, ink.top);
    cairo_scale(cairo, 1.0 / density, 1.0 / density);
    cairo_set_source_surface(cairo, picture, 0, 0);
    cairo_paint(cairo);
    cairo_surface_finish(picture);
    cairo_surface_destroy(picture);
}

void shape_draw(GVariant *shape, cairo_t *cairo)
{
    uint8_t rim;
    g_autoptr(GVariant) path = NULL;
    g_autoptr(GVariant) pixels = NULL;
    g_variant_get(shape, "(*y@ai@au)", NULL, &rim, &path, &pixels);
    if (shape_is_picture(shape)) {
        draw_picture(cairo, shape_ink(shape), pixels);
        return;
    }

    trace(cairo, path);
    if (rim) {
        /* Clearing the inside also removes the lines where a font's contours overlap. */
        cairo_set_line_width(cairo, 2.0 * rim);
        cairo_set_miter_limit(cairo, 2);
        cairo_stroke_preserve(cairo);
        cairo_set_operator(cairo, CAIRO_OPERATOR_CLEAR);
    }
    cairo_fill(cairo);
}
