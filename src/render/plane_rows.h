/* The perspective, as a table with an entry for each screen row that shows the page. */
#pragma once

#include "render/cells.h"

/* Distances are page pixels beyond the bottom edge. */
struct plane_row {
    double far, near; /* of the row's upper and lower edges */
    double z;
    double opacity;
};

struct plane_rows {
    struct plane plane;
    int first; /* rows above this one show no page */
    struct plane_row rows[];
};

struct plane_rows *plane_rows_create(const struct plane *plane, const struct grid *grid);
