/* Fills the logo's lettering with FreeType's rasteriser. */
#pragma once

#include "base/logo.h"
#include "render/pose.h"
#include "render/sprite.h"

struct lettering_pen;

struct lettering_pen *lettering_pen_create(void);
void lettering_pen_destroy(struct lettering_pen *pen);

void lettering_draw(struct lettering_pen *pen, struct sprite *sprite, const struct lettering *word,
                    const struct pose *pose);
