#include "render/plane_rows.h"

#include <glib.h>
#include <math.h>

static double fading(const struct plane *plane, double share_of_depth)
{
    if (plane->fade <= 0)
        return 1;
    double left = fmin(fmax((1 - share_of_depth) / plane->fade, 0), 1);
    return left * left * (3 - 2 * left);
}

struct plane_rows *plane_rows_create(const struct plane *plane, const struct grid *grid)
{
    double height = grid->canvas.height;
    double horizon = plane->horizon * height;
    double drop = height - horizon;
    double distance = plane->distance * height;
    double top = horizon + drop / (1 + plane->depth / plane->distance);

    struct plane_rows *table =
        g_malloc0(sizeof *table + grid->area.height * sizeof(struct plane_row));
    table->plane = *plane;
    table->first = (int)fmin(fmax(floor(top) - grid->area.y, 0), grid->area.height);
    for (int row = table->first; row < grid->area.height; row++) {
        /* The page's far end cuts its first row short. */
        double lower = grid->area.y + row + 1;
        double upper = fmax(lower - 1, top);
        double z = drop / ((upper + lower) / 2 - horizon);
        table->rows[row] = (struct plane_row){
            .far = distance * (drop / (upper - horizon) - 1),
            .near = distance * (drop / (lower - horizon) - 1),
            .z = z,
            .opacity = (lower - upper) * fading(plane, plane->distance * (z - 1) / plane->depth),
        };
    }
    return table;
}
