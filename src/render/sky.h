#pragma once

#include "render/sprite.h"
#include "show/scene.h"

/* Brings the sprite up to date with the scene's stars. */
void sky_draw(struct sprite *sprite, const struct scene *scene);

/* The time that the slow drift has reached. It moves in steps too small to see, so that most
 * frames find the stars and the docked logo where they were. */
int64_t sky_drift_seconds(const struct scene *scene);
