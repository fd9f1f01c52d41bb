/* What is visible at one instant, in terms that fit any screen. Listed back to front. A scene
 * borrows its sheets and logo from the player, until the player next changes. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/geometry.h"
#include "base/logo.h"
#include "base/sheet.h"

/* A sheet riding the plane, as wide as the page. */
struct scene_strip {
    struct sheet *sheet;
    struct plane plane;
    double risen; /* how far its top lies beyond the bottom edge, in page widths */
    double opacity;
};

/* A sheet facing the viewer, centred. */
struct scene_flat {
    struct sheet *sheet;
    double box;   /* it is fitted inside this share of the canvas's width and height */
    double scale; /* and then shown at this multiple of that size */
    bool zooms;   /* its scale is on the move, so every size of it is kept ready */
    double opacity;
};

/* Shown at S·spin. S and the centre go linearly from the middle to the dock with `docked`. */
struct scene_logo {
    const struct logo *logo; /* NULL for none */
    struct point spin;       /* -1 to 1 on each axis */
    double docked;           /* 0 to 1 */
    enum corner dock;        /* CORNER_NONE: S goes to zero */
    double dock_size;        /* the docked grid's side, as a share of the canvas's shorter side */
};

struct scene {
    uint32_t background_color;
    GArray *backdrops; /* of struct scene_flat */
    int stars;
    int64_t sky_ns; /* drives the slow drift of the stars and of the docked logo */
    GArray *strips; /* of struct scene_strip */
    struct scene_logo logo;
    GArray *flats; /* of struct scene_flat: opening lines, banners, cards, then an alert */
};

void scene_init(struct scene *scene);
/* Makes it plain black again. */
void scene_clear(struct scene *scene);
void scene_finish(struct scene *scene);
