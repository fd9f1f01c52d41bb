#pragma once

#include "show/scene.h"
#include "show/track.h"

/* Sets the scene's sky and logo, and appends to its lists, as `track` has them at `when_ns`.
 * Returns roughly how fast the page moves, in page widths a second. */
double compose_scene(const struct track *track, int64_t when_ns, double tallness,
                     struct scene *scene);
