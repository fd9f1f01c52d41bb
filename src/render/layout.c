#include "render/layout.h"

#include <math.h>

#include "base/hash.h"
#include "render/pose.h"

/* A reload fades between two planes; tables beyond a few are left over from earlier ones. */
#define KEPT_PLANES 4
/* A flat sheet thinner than this many pixels is not drawn. */
#define THINNEST 0.25

void layout_init(struct layout *layout, const struct grid *grid)
{
    *layout = (struct layout){
        .grid = grid,
        .layers = g_array_sized_new(false, false, sizeof(struct layer), 1),
        .planes = g_ptr_array_new_with_free_func(g_free),
        .flats = g_ptr_array_new_with_free_func(g_free),
        .bands = g_ptr_array_new(),
    };
}

void layout_finish(struct layout *layout)
{
    g_array_unref(layout->layers);
    g_ptr_array_unref(layout->planes);
    g_ptr_array_unref(layout->flats);
    g_ptr_array_unref(layout->bands);
}

static uint64_t hash_reals(uint64_t hash, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = hash_add_real(hash, values[i]);
    return hash;
}

static const struct projection *projection_for(struct layout *layout, const struct plane *plane,
                                               int sheet_width, bool colored)
{
    const double values[] = {plane->horizon, plane->distance, plane->depth,
                             plane->width,   plane->fade,     colored};
    uint64_t key = hash_reals(0, values, G_N_ELEMENTS(values));
    for (guint i = 0; i < layout->planes->len; i++)
        if (((const struct projection *)layout->planes->pdata[i])->key == key)
            return layout->planes->pdata[i];
    struct projection *projection = projection_of_plane(layout->grid, plane, sheet_width, colored);
    projection->key = key;
    g_ptr_array_add(layout->planes, projection);
    return projection;
}

/* The first row whose top, or bottom, lies beyond `limit` in the direction that the sheet runs. */
static int first_row_beyond(const struct layer *layer, bool by_top, int64_t limit, bool downward)
{
    struct span rows = layer->rows;
    while (rows.start < rows.end) {
        int middle = (rows.start + rows.end) / 2;
        const struct row_map *map = layer_map(layer, middle);
        int64_t edge = layer->anchor + map->top + (by_top ? 0 : map->extent);
        if (downward ? edge > limit : edge < limit)
            rows.end = middle;
        else
            rows.start = middle + 1;
    }
    return rows.start;
}

/* Adds the part of a sheet that is on screen, as one layer for each way that it is halved.
 * `whole` has its tier, request, opacity and projection. */
static void add_layers(struct layout *layout, struct layer whole, double anchor)
{
    const struct projection *projection = whole.projection;
    guint before = layout->layers->len;
    for (int y = projection->rows.start; y < projection->rows.end && whole.opacity > 0;) {
        struct layer layer = whole;
        layer.rows = (struct span){y, layer_map(&layer, y)->zone_end};
        layer.request.halved = layer_map(&layer, y)->halved;
        y = layer.rows.end;

        int down = halvings_down(layer.request.halved);
        layer.band_shift = BAND_ROW_SHIFT - down;
        layer.height = (layer.request.size.height + (1 << down) - 1) >> down;
        layer.anchor = llround(ldexp(anchor, ROW_BITS - down));
        int64_t end = (int64_t)layer.height << ROW_BITS;
        bool downward = !projection->upside_down;
        layer.rows.start = first_row_beyond(&layer, !downward, downward ? 0 : end, downward);
        layer.rows.end = first_row_beyond(&layer, downward, downward ? end - 1 : 1, downward);
        if (layer.rows.start < layer.rows.end)
            g_array_append_val(layout->layers, layer);
    }
    if (layout->layers->len == before)
        return;
    const struct band_request *request = &whole.request;
    const double values[] = {request->size.width, request->size.height, request->sheet->color,
                             whole.opacity, anchor};
    uint64_t *key = &layout->keys[whole.tier];
    *key = hash_add(hash_add(*key, request->sheet->id), projection->key);
    *key = hash_reals(*key, values, G_N_ELEMENTS(values));
}

static struct size painted_size(const struct sheet *sheet, double width, double height)
{
    double shrink = fmin(BAND_MAX_WIDTH / width, 1);
    double painted = fmax(round(width * shrink), 1);
    double rows = sheet->aspect > 0 ? ceil(painted * sheet->aspect - 1e-6) : round(height * shrink);
    return (struct size){(int)painted, (int)fmin(fmax(rows, 1), G_MAXINT - BAND_ROWS)};
}

static void add_strip(struct layout *layout, const struct scene_strip *strip)
{
    struct sheet *sheet = strip->sheet;
    struct size size = painted_size(sheet, strip->plane.width * layout->grid->canvas.width, 1);
    struct layer layer = {
        .tier = TIER_PAGE,
        .request = {.sheet = sheet, .size = size},
        .opacity = strip->opacity,
        .projection = projection_for(layout, &strip->plane, size.width, sheet->kind == SHEET_COLOR),
    };
    add_layers(layout, layer, strip->risen * size.width);
}

/* `layer` has its tier, request and opacity; `pose` scales the sheet's pixels. */
static void add_facing(struct layout *layout, struct layer layer, struct pose pose)
{
    struct size size = layer.request.size;
    if (fabs(pose.scale.x) * size.width < THINNEST || fabs(pose.scale.y) * size.height < THINNEST)
        return;
    struct projection *projection = projection_of_flat(layout->grid, size, &pose);
    const double values[] = {pose.centre.x, pose.centre.y, pose.scale.x, pose.scale.y};
    projection->key = hash_reals(0, values, G_N_ELEMENTS(values));
    g_ptr_array_add(layout->flats, projection);
    layer.projection = projection;
    add_layers(layout, layer, 0);
}

/* A sheet that zooms passes through its sizes too fast to fetch each in time. */
static void want_every_size(struct band_request request, struct band_source source)
{
    halvings most = projection_flat_halvings(request.size.width / THINNEST);
    for (request.index = 0; request.index * BAND_ROWS < request.size.height; request.index++)
        for (request.halved = NOT_HALVED; request.halved <= most; request.halved <<= 1)
            source.get(source.context, &request);
}

static double fitted_width(const struct sheet *sheet, double width, double height)
{
    return sheet->aspect > 0 ? fmin(width, height / sheet->aspect) : width;
}

static void add_flats(struct layout *layout, const GArray *flats, enum tier tier,
                      struct band_source source)
{
    struct size canvas = layout->grid->canvas;
    for (guint i = 0; i < flats->len; i++) {
        const struct scene_flat *flat = &g_array_index(flats, struct scene_flat, i);
        double height = flat->box * canvas.height;
        double width = fmax(round(fitted_width(flat->sheet, flat->box * canvas.width, height)), 1);
        struct size size = painted_size(flat->sheet, width, height);
        struct layer layer = {.tier = tier,
                              .request = {.sheet = flat->sheet, .size = size},
                              .opacity = flat->opacity};
        double scale = flat->scale * width / size.width;
        /* At its own size it lies on whole pixels, so that a QR code stays sharp. */
        struct point centre = {floor((canvas.width - size.width) / 2.0) + size.width / 2.0,
                               floor((canvas.height - size.height) / 2.0) + size.height / 2.0};
        if (flat->zooms)
            want_every_size(layer.request, source);
        add_facing(layout, layer, (struct pose){centre, {scale, scale}});
    }
}

static void add_logo_picture(struct layout *layout, const struct scene *scene,
                             struct band_source source)
{
    const struct logo *logo = scene->logo.logo;
    double grid_width = fitted_width(logo->picture, LOGO_GRID_SIDE, LOGO_GRID_SIDE);
    double width = grid_width * pose_full_scale(logo, layout->grid->canvas);
    struct size size = painted_size(logo->picture, width, width);
    struct layer layer = {
        .tier = TIER_LOGO, .request = {.sheet = logo->picture, .size = size}, .opacity = 1};
    struct pose pose = pose_of(scene, layout->grid->canvas);
    pose.scale.x *= grid_width / size.width;
    pose.scale.y *= grid_width / size.width;
    if (scene->logo.docked < 1)
        want_every_size(layer.request, source);
    add_facing(layout, layer, pose);
}

/* The indexes of the bands that a layer reads. */
static struct span bands_of(const struct layer *layer)
{
    struct span upper = layer_band_rows(layer, layer->rows.start);
    struct span lower = layer_band_rows(layer, layer->rows.end - 1);
    return (struct span){MIN(upper.start, lower.start) >> layer->band_shift,
                         ((MAX(upper.end, lower.end) - 1) >> layer->band_shift) + 1};
}

static bool gather_bands(struct layout *layout, struct band_source source)
{
    struct layer *layers = (struct layer *)layout->layers->data;
    int total = 0;
    for (guint i = 0; i < layout->layers->len; i++) {
        struct span bands = bands_of(&layers[i]);
        total += bands.end - bands.start;
    }
    g_ptr_array_set_size(layout->bands, total);

    bool complete = true;
    const struct band **next = (const struct band **)layout->bands->pdata;
    for (guint i = 0; i < layout->layers->len; i++) {
        struct span bands = bands_of(&layers[i]);
        layers[i].bands = next;
        layers[i].request.index = bands.start;
        for (struct band_request want = layers[i].request; want.index < bands.end; want.index++) {
            *next = source.get(source.context, &want);
            complete &= *next++ != NULL;
        }
    }
    return complete;
}

bool layout_arrange(struct layout *layout, const struct scene *scene, struct band_source source)
{
    if (layout->planes->len > KEPT_PLANES)
        g_ptr_array_set_size(layout->planes, 0);
    g_ptr_array_set_size(layout->flats, 0);
    g_array_set_size(layout->layers, 0);
    memset(layout->keys, 0, sizeof layout->keys);

    add_flats(layout, scene->backdrops, TIER_BACKDROP, source);
    for (guint i = 0; i < scene->strips->len; i++)
        add_strip(layout, &g_array_index(scene->strips, struct scene_strip, i));
    if (scene->logo.logo && scene->logo.logo->picture)
        add_logo_picture(layout, scene, source);
    add_flats(layout, scene->flats, TIER_FLATS, source);
    return gather_bands(layout, source);
}
