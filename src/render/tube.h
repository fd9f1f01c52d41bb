/* Draws a stroke in one pass: each pixel is shaded from its distance to the curve. */
#pragma once

#include "base/logo.h"
#include "render/pose.h"
#include "render/sprite.h"

struct tube_pen;

struct tube_pen *tube_pen_create(const struct grid *grid);
void tube_pen_destroy(struct tube_pen *pen);

void tube_draw(struct tube_pen *pen, struct sprite *sprite, const struct stroke *stroke,
               const struct pose *pose);
