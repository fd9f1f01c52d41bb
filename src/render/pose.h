/* Where the logo's grid lands on the canvas. */
#pragma once

#include "show/scene.h"

struct pose {
    struct point centre;
    struct point scale; /* pixels for a grid unit; negative where mirrored */
};

/* The scale of the logo at its largest: S at the start. */
double pose_full_scale(const struct logo *logo, struct size canvas);

/* The scene must have a logo. */
struct pose pose_of(const struct scene *scene, struct size canvas);

static inline struct point pose_place(const struct pose *pose, struct point on_grid)
{
    return (struct point){pose->centre.x + on_grid.x * pose->scale.x,
                          pose->centre.y + on_grid.y * pose->scale.y};
}
