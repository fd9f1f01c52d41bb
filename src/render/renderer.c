#include "render/renderer.h"

#include "base/hash.h"
#include "render/composer.h"
#include "render/lettering.h"
#include "render/panel.h"
#include "render/sky.h"
#include "render/tube.h"

struct renderer {
    struct view view;
    struct grid grid;
    const struct scene *scene;
    struct layout layout;
    struct sprite stars, logo;
    struct tube_pen *tube_pen;
    struct lettering_pen *lettering_pen;
    struct composer composer;
    struct panel panel;
    struct footprint drawn[RENDERER_BUFFERS], next;
    int last_slot;
    cell_set *changes;
};

static struct grid grid_for(const struct view *view)
{
    struct rect visible = view->visible;
    struct grid grid = {.canvas = view->canvas, .area = {MAX(visible.x, 0), MAX(visible.y, 0)}};
    grid.area.width = MIN(visible.x + visible.width, view->canvas.width) - grid.area.x;
    grid.area.height = MIN(visible.y + visible.height, view->canvas.height) - grid.area.y;
    int cell = REMAP_UNIT;
    while (cell * 64 < grid.area.width)
        cell *= 2;
    grid.cell_shift = __builtin_ctz(cell);
    grid.padded_width = (grid.area.width + cell - 1) & -cell;
    return grid;
}

struct renderer *renderer_create(const struct view *view, const struct kernels *kernels)
{
    struct renderer *renderer = g_new0(struct renderer, 1);
    renderer->view = *view;
    renderer->grid = grid_for(view);
    const struct grid *grid = &renderer->grid;
    layout_init(&renderer->layout, grid);
    sprite_init(&renderer->stars, grid);
    sprite_init(&renderer->logo, grid);
    renderer->tube_pen = tube_pen_create(grid);
    renderer->lettering_pen = lettering_pen_create();
    composer_init(&renderer->composer, grid, kernels, &renderer->stars, &renderer->logo);
    panel_init(&renderer->panel, &renderer->view, grid, kernels);
    for (int slot = 0; slot < RENDERER_BUFFERS; slot++)
        footprint_init(&renderer->drawn[slot], grid);
    footprint_init(&renderer->next, grid);
    renderer->changes = g_new(cell_set, grid->area.height);
    return renderer;
}

void renderer_destroy(struct renderer *renderer)
{
    layout_finish(&renderer->layout);
    sprite_finish(&renderer->stars);
    sprite_finish(&renderer->logo);
    tube_pen_destroy(renderer->tube_pen);
    lettering_pen_destroy(renderer->lettering_pen);
    composer_finish(&renderer->composer);
    panel_finish(&renderer->panel);
    for (int slot = 0; slot < RENDERER_BUFFERS; slot++)
        footprint_finish(&renderer->drawn[slot]);
    footprint_finish(&renderer->next);
    g_free(renderer->changes);
    g_free(renderer);
}

void renderer_forget_buffers(struct renderer *renderer)
{
    for (int slot = 0; slot < RENDERER_BUFFERS; slot++)
        renderer->drawn[slot].known = false;
}

bool renderer_arrange(struct renderer *renderer, const struct scene *scene,
                      struct band_source source)
{
    renderer->scene = scene;
    return layout_arrange(&renderer->layout, scene, source);
}

static void draw_logo(struct renderer *renderer)
{
    const struct logo *logo = renderer->scene->logo.logo;
    if (!logo) {
        sprite_begin(&renderer->logo, 0);
        return;
    }
    struct pose pose = pose_of(renderer->scene, renderer->grid.canvas);
    uint64_t key = hash_add_real(hash_add_real(logo->id, pose.centre.x), pose.centre.y);
    key = hash_add_real(hash_add_real(key, pose.scale.x), pose.scale.y);
    if (!sprite_begin(&renderer->logo, key))
        return;

    bool from_behind = (pose.scale.x < 0) != (pose.scale.y < 0);
    for (int nearer = 0; nearer < 2; nearer++)
        for (size_t i = 0; i < logo->stroke_count; i++)
            if ((logo->strokes[i].front != from_behind) == nearer)
                tube_draw(renderer->tube_pen, &renderer->logo, &logo->strokes[i], &pose);
    for (size_t i = 0; i < logo->word_count; i++)
        lettering_draw(renderer->lettering_pen, &renderer->logo, &logo->words[i], &pose);
}

static void store_directly(struct renderer *renderer, const struct surface *buffer)
{
    struct target row = panel_first_row(&renderer->panel, buffer);
    for (int y = 0; y < renderer->grid.area.height; y++) {
        struct target there = {row.row + y * buffer->pitch / (ptrdiff_t)sizeof *row.row,
                               row.streamed};
        if (renderer->changes[y])
            composer_draw_row(&renderer->composer, y, renderer->changes[y], there);
    }
}

static void store_by_strips(struct renderer *renderer, const struct surface *buffer)
{
    int height = renderer->grid.area.height;
    for (struct span strip = {0}; strip.end < height;) {
        strip = panel_strip(&renderer->panel, strip.end);
        cell_set cells[PANEL_STRIP_LINES] = {0};
        for (int y = strip.start; y < strip.end; y++)
            cells[(y - strip.start) / LINE_PIXELS] |= renderer->changes[y];
        for (int y = strip.start; y < strip.end; y++) {
            cell_set wanted = cells[(y - strip.start) / LINE_PIXELS];
            if (wanted)
                composer_draw_row(&renderer->composer, y, wanted,
                                  panel_row(&renderer->panel, strip, y));
        }
        panel_store(&renderer->panel, buffer, strip, cells);
    }
}

static struct rect damage_since(struct renderer *renderer, const struct footprint *last)
{
    if (!last->known)
        return (struct rect){0, 0, renderer->view.panel.width, renderer->view.panel.height};
    footprint_compare(&renderer->grid, last, &renderer->next, renderer->changes);
    return panel_rect(&renderer->panel, footprint_bounds(&renderer->grid, renderer->changes));
}

bool renderer_draw(struct renderer *renderer, const struct surface *buffer, int slot,
                   struct rect *damage)
{
    sky_draw(&renderer->stars, renderer->scene);
    draw_logo(renderer);

    struct footprint *next = &renderer->next;
    next->known = true;
    memcpy(next->keys, renderer->layout.keys, sizeof next->keys);
    next->keys[TIER_BACKDROP] ^= renderer->scene->background_color;
    next->keys[TIER_SKY] ^= renderer->stars.key;
    next->keys[TIER_LOGO] ^= renderer->logo.key;
    const struct footprint *last = &renderer->drawn[renderer->last_slot];
    if (last->known && memcmp(last->keys, next->keys, sizeof next->keys) == 0)
        return false;

    composer_survey(&renderer->composer, &renderer->layout,
                    renderer->scene->background_color & 0xffffff, next);
    if (damage)
        *damage = damage_since(renderer, last);
    struct footprint stale = renderer->drawn[slot];
    if (!stale.known)
        panel_clear_margin(&renderer->panel, buffer);
    footprint_compare(&renderer->grid, &stale, next, renderer->changes);
    (panel_is_direct(&renderer->panel) ? store_directly : store_by_strips)(renderer, buffer);
    kernels_fence();

    renderer->drawn[slot] = *next;
    renderer->last_slot = slot;
    *next = stale;
    return true;
}
