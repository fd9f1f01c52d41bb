/* The last step: takes rows as the viewer sees them to the panel's own orientation and format.
 * The buffer may be write-combined, so it is written in whole cache lines and never read. */
#pragma once

#include "base/view.h"
#include "render/cells.h"
#include "simd/kernels.h"

/* Each turned column lands in another page of memory, so it pays to write several lines of it. */
#define PANEL_STRIP_LINES 4

struct panel {
    const struct view *view;
    const struct grid *grid;
    const struct kernels *kernels;
    bool native;      /* its pixels are the renderer's own */
    struct rect area; /* where the grid's area lies on it */
    uint32_t *strip, *spare;
    ptrdiff_t strip_pitch;
};

void panel_init(struct panel *panel, const struct view *view, const struct grid *grid,
                const struct kernels *kernels);
void panel_finish(struct panel *panel);

/* Where a rectangle of the grid's area lies on the panel. */
struct rect panel_rect(const struct panel *panel, struct rect in_area);

/* Blacks out the margin, if there is one. */
void panel_clear_margin(const struct panel *panel, const struct surface *buffer);

/* Rows that need no conversion are drawn straight into the buffer; others go by strips. */
bool panel_is_direct(const struct panel *panel);
struct target panel_first_row(const struct panel *panel, const struct surface *buffer);

/* The rows from `y` on that are stored together: one, or on a turned panel several. */
struct span panel_strip(const struct panel *panel, int y);

/* Where row `y` of a strip is to be drawn. */
struct target panel_row(const struct panel *panel, struct span strip, int y);

/* Brings the strip to the buffer. `cells` says which, for each LINE_PIXELS rows of it. */
void panel_store(const struct panel *panel, const struct surface *buffer, struct span strip,
                 const cell_set cells[PANEL_STRIP_LINES]);
