/* Scene and view to pixels, storing only where the buffer differs. */
#pragma once

#include "base/band.h"
#include "base/view.h"
#include "show/scene.h"
#include "simd/kernels.h"

#define RENDERER_BUFFERS 2

struct renderer;

struct renderer *renderer_create(const struct view *view, const struct kernels *kernels);
void renderer_destroy(struct renderer *renderer);

/* Takes up a scene and asks `source` for its bands. False if it lacked any: then only another
 * call of this may follow. */
bool renderer_arrange(struct renderer *renderer, const struct scene *scene,
                      struct band_source source);

/* Draws that scene in the buffer numbered `slot`. False, and nothing is stored, if it looks the
 * same as the one drawn last. `damage`, if not NULL, gets the panel's rectangle that differs. */
bool renderer_draw(struct renderer *renderer, const struct surface *buffer, int slot,
                   struct rect *damage);

void renderer_forget_buffers(struct renderer *renderer);
