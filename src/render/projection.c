#include "render/projection.h"

#include <math.h>

/* A band is halved until a screen pixel spans no more of its pixels than this. Halving blurs sharp
 * edges a little, so text keeps as much as the filter can take. Colour costs three times the
 * memory traffic and is mostly photographs, so it is halved sooner. */
static const struct point fine_limit = {TAPS_MAX_STEP, 6};
static const struct point color_limit = {2, 3};

/* What one screen row covers, in pixels of the sheet as painted. */
struct coverage {
    double middle, extent; /* down the sheet */
    double step;           /* across one screen pixel */
    double opacity;
};

/* Along the plane the step grows with z and the extent with its square. Taking first the axis that
 * passed its limit first makes each row's history extend that of the row below it. */
static halvings halvings_for(struct coverage coverage, struct point limit)
{
    halvings history = NOT_HALVED;
    double across = coverage.step / limit.x;
    double down = coverage.extent / limit.y;
    for (;;) {
        bool by_rows = down > across * across && halvings_down(history) < BAND_ROW_SHIFT;
        if ((by_rows ? down : across) <= 1)
            return history;
        history = history << 1 | by_rows;
        *(by_rows ? &down : &across) /= 2;
    }
}

halvings projection_flat_halvings(double step)
{
    return halvings_for((struct coverage){.step = step}, fine_limit);
}

static int64_t fixed(double value)
{
    return llrint(value * (1 << ROW_BITS));
}

/* `centre` is where the sheet's middle falls and `columns` what the taps cover, on the canvas. */
static struct row_map map_row(struct coverage coverage, halvings halved, int sheet_width,
                              double centre, struct span columns, struct tap_place *places)
{
    int across = halvings_across(halved);
    double band_pixel = 1 << across;
    double band_row = 1 << halvings_down(halved);
    double extent = fmax(coverage.extent / band_row, 1);
    double step = coverage.step / band_pixel;
    double origin = sheet_width / 2.0 / band_pixel - centre * step;
    int width = (sheet_width + (1 << across) - 1) >> across;
    return (struct row_map){
        .top = fixed(coverage.middle / band_row - extent / 2),
        .extent = fixed(extent),
        .taps = taps_make((struct scaling){origin, step, width}, columns.start,
                          columns.end - columns.start, places),
        .left = fixed(-origin / step - columns.start),
        .per_block = fixed(band_block_size(width) / step),
        /* A box is at least a band pixel wide, and the taps place it to within an eighth of one. */
        .spread = fixed(fmax(0.5 / step - 0.5, 0) + 0.125 / step),
        .weight = (uint32_t)fixed(WEIGHT_ONE / extent),
        .opacity = (float)coverage.opacity,
        .halved = halved,
    };
}

/* The rows of the area from `top` to `bottom` on the canvas. */
static struct span rows_between(const struct grid *grid, double top, double bottom)
{
    return (struct span){(int)fmin(fmax(floor(top) - grid->area.y, 0), grid->area.height),
                         (int)fmin(fmax(ceil(bottom) - grid->area.y, 0), grid->area.height)};
}

/* The taps' places follow the maps in the same allocation. */
static struct projection *allocate(struct span rows, size_t place_count, struct tap_place **places)
{
    size_t count = rows.end - rows.start;
    struct projection *projection = g_malloc(sizeof *projection + count * sizeof(struct row_map) +
                                             place_count * sizeof(struct tap_place));
    *projection = (struct projection){.rows = rows};
    *places = (struct tap_place *)&projection->maps[count];
    return projection;
}

static double fading(const struct plane *plane, double z)
{
    if (plane->fade <= 0)
        return 1;
    double left = fmin(fmax((1 - plane->distance * (z - 1) / plane->depth) / plane->fade, 0), 1);
    return left * left * (3 - 2 * left);
}

struct projection *projection_of_plane(const struct grid *grid, const struct plane *plane,
                                       int sheet_width, bool colored)
{
    struct size canvas = grid->canvas;
    double density = sheet_width / (plane->width * canvas.width);
    double distance = plane->distance * canvas.height * density;
    double horizon = plane->horizon * canvas.height;
    double drop = canvas.height - horizon;
    double top = horizon + drop / (1 + plane->depth / plane->distance);

    struct span rows = rows_between(grid, top, canvas.height);
    struct span columns = {grid->area.x, grid->area.x + grid->padded_width};
    size_t groups = grid->padded_width / TAPS_GROUP;
    struct tap_place *places;
    struct projection *projection = allocate(rows, groups * (rows.end - rows.start), &places);
    for (int y = rows.end - 1; y >= rows.start; y--) {
        /* The page's far end cuts its first row short. */
        double lower = grid->area.y + y + 1;
        double upper = fmax(lower - 1, top);
        double z = drop / ((upper + lower) / 2 - horizon);
        double far = distance * (drop / (upper - horizon) - 1);
        double near = distance * (drop / (lower - horizon) - 1);
        struct coverage coverage = {-(far + near) / 2, far - near, z * density,
                                    (lower - upper) * fading(plane, z)};
        struct row_map *map = &projection->maps[y - rows.start];
        *map =
            map_row(coverage, halvings_for(coverage, colored ? color_limit : fine_limit),
                    sheet_width, canvas.width / 2.0, columns, places + groups * (y - rows.start));
        map->zone_end = y + 1 < rows.end && map[1].halved == map->halved ? map[1].zone_end : y + 1;
    }
    return projection;
}

struct projection *projection_of_flat(const struct grid *grid, struct size sheet,
                                      const struct pose *pose)
{
    double reach = (sheet.height / 2.0 + 1) * fabs(pose->scale.y);
    struct span rows = rows_between(grid, pose->centre.y - reach, pose->centre.y + reach);
    struct tap_place *places;
    struct projection *projection = allocate(rows, grid->padded_width / TAPS_GROUP, &places);
    projection->mirrored = pose->scale.x < 0;
    projection->upside_down = pose->scale.y < 0;

    /* A mirrored sheet is drawn the right way round at -x, then reversed. */
    double centre = projection->mirrored ? -pose->centre.x : pose->centre.x;
    int start = projection->mirrored ? -(grid->area.x + grid->padded_width) : grid->area.x;
    struct coverage coverage = {0, 1 / fabs(pose->scale.y), 1 / fabs(pose->scale.x), 1};
    struct row_map map = map_row(coverage, projection_flat_halvings(coverage.step), sheet.width,
                                 centre, (struct span){start, start + grid->padded_width}, places);
    map.zone_end = rows.end;
    for (int y = rows.start; y < rows.end; y++) {
        projection->maps[y - rows.start] = map;
        projection->maps[y - rows.start].top +=
            fixed(sheet.height / 2.0 + (grid->area.y + y + 0.5 - pose->centre.y) / pose->scale.y);
    }
    return projection;
}
