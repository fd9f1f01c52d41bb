#include "render/layout.h"

#include "base/hash.h"
#include "render/pose.h"
#include "simd/taps.h"

/* A reload fades between two planes; tables beyond a few are left over from earlier ones. */
#define KEPT_PLANES 4
/* A flat sheet thinner than this many pixels is not drawn. */
#define THINNEST 0.25

void layout_init(struct layout *layout, const struct grid *grid)
{
    *layout = (struct layout){
        .grid = grid,
        .layers = g_array_new(false, false, sizeof(struct layer)),
        .planes = g_ptr_array_new_with_free_func(g_free),
        .bands = g_ptr_array_new(),
    };
}

void layout_finish(struct layout *layout)
{
    g_array_unref(layout->layers);
    g_ptr_array_unref(layout->planes);
    g_ptr_array_unref(layout->bands);
}

static uint64_t hash_plane(uint64_t hash, const struct plane *plane)
{
    const double values[] = {plane->horizon, plane->distance, plane->depth, plane->width,
                             plane->fade};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        hash = hash_add_real(hash, values[i]);
    return hash;
}

static const struct plane_rows *rows_for(struct layout *layout, const struct plane *plane)
{
    for (guint i = 0; i < layout->planes->len; i++) {
        const struct plane_rows *table = layout->planes->pdata[i];
        if (hash_plane(0, &table->plane) == hash_plane(0, plane))
            return table;
    }
    struct plane_rows *table = plane_rows_create(plane, layout->grid);
    g_ptr_array_add(layout->planes, table);
    return table;
}

/* The finest level at which four taps span a screen pixel. */
static int level_for(double step)
{
    int level = 0;
    while (step > TAPS_MAX_STEP * (double)(1 << level))
        level++;
    return level;
}

/* Down the screen, each of these is false for a layer's rows and then true. */
static bool has_begun(const struct layer *layer, int y)
{
    struct coverage coverage = layer_coverage(layer, y);
    return layer->density.y > 0 ? coverage.bottom > 0 : coverage.top < layer->request.size.height;
}

static bool has_ended(const struct layer *layer, int y)
{
    struct coverage coverage = layer_coverage(layer, y);
    return layer->density.y > 0 ? coverage.top >= layer->request.size.height : coverage.bottom <= 0;
}

static bool needs_finer_level(const struct layer *layer, int y)
{
    return level_for(layer_coverage(layer, y).step) < layer->request.level;
}

static int first_row_where(bool (*holds)(const struct layer *, int), const struct layer *layer,
                           struct span rows)
{
    while (rows.start < rows.end) {
        int middle = (rows.start + rows.end) / 2;
        if (holds(layer, middle))
            rows.end = middle;
        else
            rows.start = middle + 1;
    }
    return rows.start;
}

static void note_in_key(uint64_t *key, const struct layer *layer)
{
    const double values[] = {layer->request.size.width,
                             layer->request.size.height,
                             layer->request.sheet->color,
                             layer->opacity,
                             layer->centre_x,
                             layer->mirrored,
                             layer->anchor,
                             layer->density.x,
                             layer->density.y};
    *key = hash_add(*key, layer->request.sheet->id);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        *key = hash_add_real(*key, values[i]);
    if (layer->plane)
        *key = hash_plane(*key, &layer->plane->plane);
}

/* Adds the part of `whole` that is on screen, as one layer for each level. */
static void add_layers(struct layout *layout, struct layer whole)
{
    struct span rows = {whole.plane ? whole.plane->first : 0, layout->grid->area.height};
    rows.start = first_row_where(has_begun, &whole, rows);
    rows.end = first_row_where(has_ended, &whole, rows);
    if (whole.opacity <= 0 || rows.start == rows.end)
        return;
    note_in_key(&layout->keys[whole.tier], &whole);
    for (; rows.start < rows.end; rows.start = whole.rows.end) {
        whole.request.level = level_for(layer_coverage(&whole, rows.start).step);
        whole.rows = (struct span){rows.start, first_row_where(needs_finer_level, &whole, rows)};
        g_array_append_val(layout->layers, whole);
    }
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
    double page_width = strip->plane.width * layout->grid->canvas.width;
    struct size size = painted_size(strip->sheet, page_width, 1);
    add_layers(layout, (struct layer){
                           .tier = TIER_PAGE,
                           .request = {.sheet = strip->sheet, .size = size},
                           .opacity = strip->opacity,
                           .centre_x = layout->grid->canvas.width / 2.0,
                           .plane = rows_for(layout, &strip->plane),
                           .anchor = strip->risen * size.width,
                           .density = {size.width / page_width, size.width / page_width},
                       });
}

/* `layer` has its tier, request and opacity; `pose` scales the sheet's pixels. */
static void add_facing(struct layout *layout, struct layer layer, struct pose pose)
{
    struct size size = layer.request.size;
    if (fabs(pose.scale.x) * size.width < THINNEST || fabs(pose.scale.y) * size.height < THINNEST)
        return;
    layer.centre_x = pose.centre.x;
    layer.mirrored = pose.scale.x < 0;
    layer.density = (struct point){1 / fabs(pose.scale.x), 1 / pose.scale.y};
    layer.anchor = size.height / 2.0 + (layout->grid->area.y - pose.centre.y) * layer.density.y;
    add_layers(layout, layer);
}

/* A sheet that zooms passes through its levels too fast to fetch each in time. */
static void want_every_level(struct band_request request, struct band_source source)
{
    int coarsest = level_for(request.size.width / THINNEST);
    for (request.index = 0; request.index * BAND_ROWS < request.size.height; request.index++)
        for (request.level = 0; request.level <= coarsest; request.level++)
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
            want_every_level(layer.request, source);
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
        want_every_level(layer.request, source);
    add_facing(layout, layer, pose);
}

/* The indexes of the bands that a layer reads. */
static struct span bands_of(const struct layer *layer)
{
    struct span upper = layer_sheet_rows(layer, layer_coverage(layer, layer->rows.start));
    struct span lower = layer_sheet_rows(layer, layer_coverage(layer, layer->rows.end - 1));
    return (struct span){MIN(upper.start, lower.start) / BAND_ROWS,
                         (MAX(upper.end, lower.end) + BAND_ROWS - 1) / BAND_ROWS};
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
