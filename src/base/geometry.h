#pragma once

struct size {
    int width, height;
};

struct rect {
    int x, y, width, height;
};

struct point {
    double x, y;
};

enum corner {
    CORNER_NONE,
    CORNER_TOP_LEFT,
    CORNER_TOP_RIGHT,
    CORNER_BOTTOM_LEFT,
    CORNER_BOTTOM_RIGHT,
};

/* The plane that the page slides along; docs/picture.md gives the formulas. */
struct plane {
    double horizon, distance, depth, width, fade;
};
