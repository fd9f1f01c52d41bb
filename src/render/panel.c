#include "render/panel.h"

#include <string.h>

#define CACHE_LINE 64
#define TURN_ROWS (PANEL_STRIP_LINES * LINE_PIXELS)

static bool same_format(struct pixel_format a, struct pixel_format b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static bool is_turned(const struct panel *panel)
{
    return panel->view->rotation % 180 != 0;
}

void panel_init(struct panel *panel, const struct view *view, const struct grid *grid,
                const struct kernels *kernels)
{
    /* An odd number of cache lines, so that a column of the strip spreads over the cache's sets. */
    ptrdiff_t pitch = grid->padded_width | LINE_PIXELS;
    size_t size = (view->rotation % 180 ? TURN_ROWS : 1) * pitch * sizeof(uint32_t);
    *panel = (struct panel){
        .view = view,
        .grid = grid,
        .kernels = kernels,
        .native = same_format(view->format, PIXEL_XRGB8888),
        .strip = g_aligned_alloc0(1, size, CACHE_LINE),
        .spare = g_aligned_alloc0(1, size, CACHE_LINE),
        .strip_pitch = pitch,
    };
    panel->area = panel_rect(panel, (struct rect){0, 0, grid->area.width, grid->area.height});
}

void panel_finish(struct panel *panel)
{
    g_aligned_free(panel->strip);
    g_aligned_free(panel->spare);
}

struct rect panel_rect(const struct panel *panel, struct rect in_area)
{
    struct rect visible = panel->view->visible;
    struct rect rect = in_area;
    rect.x += panel->grid->area.x - visible.x;
    rect.y += panel->grid->area.y - visible.y;
    struct size size = {visible.width, visible.height};
    for (int turned = 0; turned < panel->view->rotation; turned += 90) {
        rect = (struct rect){size.height - rect.y - rect.height, rect.x, rect.height, rect.width};
        size = (struct size){size.height, size.width};
    }
    return rect;
}

static struct rect place_of(const struct panel *panel, struct span run, struct span rows)
{
    int count = MIN(run.end, panel->grid->area.width) - run.start;
    return panel_rect(panel, (struct rect){run.start, rows.start, count, rows.end - rows.start});
}

static uint8_t *pixel_at(const struct panel *panel, const struct surface *buffer, int x, int y)
{
    return buffer->pixels + y * buffer->pitch + (ptrdiff_t)x * panel->view->format.bytes;
}

void panel_clear_margin(const struct panel *panel, const struct surface *buffer)
{
    struct size size = panel->view->panel;
    struct rect area = panel->grid->area;
    if (area.width * area.height == size.width * size.height)
        return;
    for (int y = 0; y < size.height; y++)
        memset(pixel_at(panel, buffer, 0, y), 0, (size_t)size.width * panel->view->format.bytes);
}

struct span panel_strip(const struct panel *panel, int y)
{
    if (!is_turned(panel))
        return (struct span){y, y + 1};
    /* Whole cache lines of the panel, or else the part of one at either edge. */
    int column = panel_rect(panel, (struct rect){0, y, 1, 1}).x % LINE_PIXELS;
    int in_line = panel->view->rotation == 90 ? column + 1 : LINE_PIXELS - column;
    int rows = MIN(in_line < LINE_PIXELS ? in_line : TURN_ROWS, panel->grid->area.height - y);
    return (struct span){y, y + (rows > LINE_PIXELS ? rows & -LINE_PIXELS : rows)};
}

bool panel_is_direct(const struct panel *panel)
{
    return panel->native && panel->view->rotation == 0;
}

/* Nothing here reads a frame again, so it should not push the page out of the cache. */
static struct target target_at(const struct panel *panel, const struct surface *buffer, int x,
                               int y)
{
    uint8_t *pixel = pixel_at(panel, buffer, x, y);
    bool aligned = ((uintptr_t)pixel | (uintptr_t)buffer->pitch) % CACHE_LINE == 0;
    return (struct target){(uint32_t *)pixel, aligned};
}

struct target panel_first_row(const struct panel *panel, const struct surface *buffer)
{
    return target_at(panel, buffer, panel->area.x, panel->area.y);
}

struct target panel_row(const struct panel *panel, struct span strip, int y)
{
    /* In the order of the panel's columns. */
    int row = panel->view->rotation == 90 ? strip.end - 1 - y : y - strip.start;
    return (struct target){.row = panel->strip + row * panel->strip_pitch};
}

/* Ordered dither stands still, so it does not shimmer, and leaves black black. */
static uint32_t dither_at(struct pixel_channel channel, int x, int y)
{
    static const uint8_t bayer[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    return (uint32_t)bayer[y & 3][x & 3] << 4 >> channel.bits;
}

static uint32_t pack_channel(struct pixel_channel channel, uint32_t level, int x, int y)
{
    level = MIN((level & 255) + dither_at(channel, x, y), 255);
    /* Repeating the byte fills a channel of more than eight bits. */
    return level * 257 >> (16 - channel.bits) << channel.shift;
}

/* Stores pixels from (x, y) on in the panel's format. */
static void convert(const struct panel *panel, const struct surface *buffer, int x, int y,
                    const uint32_t *pixels, int count)
{
    struct pixel_format format = panel->view->format;
    int done = 0;
    if (panel->native) {
        memcpy(pixel_at(panel, buffer, x, y), pixels, count * sizeof *pixels);
        return;
    }
    if (same_format(format, PIXEL_RGB565)) {
        uint32_t dither[PIXEL_UNIT];
        for (int i = 0; i < PIXEL_UNIT; i++)
            dither[i] =
                dither_at(format.red, x + i, y) * 0x10001 | dither_at(format.green, x + i, y) << 8;
        done = count & -PACK_UNIT;
        bool streamed = !is_turned(panel) && target_at(panel, buffer, x, y).streamed;
        panel->kernels->pack_565((uint16_t *)pixel_at(panel, buffer, x, y), streamed, pixels,
                                 dither, done);
    }
    for (int i = done; i < count; i++) {
        uint32_t packed = pack_channel(format.red, pixels[i] >> 16, x + i, y) |
                          pack_channel(format.green, pixels[i] >> 8, x + i, y) |
                          pack_channel(format.blue, pixels[i], x + i, y);
        uint8_t *out = pixel_at(panel, buffer, x + i, y);
        for (int byte = 0; byte < format.bytes; byte++)
            out[byte] = (uint8_t)(packed >> 8 * byte);
    }
}

/* In these, `run` is whole cells, and `place` is the part of it that is on the panel. */
static void store_upside_down(const struct panel *panel, const struct surface *buffer,
                              struct span run, struct rect place)
{
    int count = run.end - run.start;
    bool whole = panel->native && count == place.width;
    struct target spare = {.row = panel->spare};
    panel->kernels->reverse(whole ? target_at(panel, buffer, place.x, place.y) : spare,
                            panel->strip + run.start, count);
    if (!whole)
        convert(panel, buffer, place.x, place.y, spare.row + count - place.width, place.width);
}

static void store_turned(const struct panel *panel, const struct surface *buffer,
                         const uint32_t *rows, struct span run, struct rect place)
{
    int direction = panel->view->rotation == 90 ? 1 : -1;
    int first_y = direction > 0 ? place.y : place.y + place.height - 1;
    const uint32_t *pixels = rows + run.start;
    int done = 0;
    if (panel->native && place.width % LINE_PIXELS == 0) {
        done = place.height & -TURN_UNIT;
        panel->kernels->turn(target_at(panel, buffer, place.x, first_y),
                             direction * buffer->pitch / (ptrdiff_t)sizeof *pixels, pixels,
                             panel->strip_pitch, done, place.width);
    }
    if (done == place.height)
        return;
    panel->kernels->turn((struct target){.row = panel->spare}, TURN_ROWS, pixels + done,
                         panel->strip_pitch, run.end - run.start - done,
                         (place.width + LINE_PIXELS - 1) & -LINE_PIXELS);
    for (ptrdiff_t i = done; i < place.height; i++)
        convert(panel, buffer, place.x, first_y + direction * (int)i,
                panel->spare + (i - done) * TURN_ROWS, place.width);
}

/* Each cell goes in as few stretches of neighbouring lines as it can. */
static void store_strip(const struct panel *panel, const struct surface *buffer, struct span strip,
                        const cell_set cells[PANEL_STRIP_LINES])
{
    for (int first = 0; first < PANEL_STRIP_LINES; first++) {
        cell_set open = cells[first] & ~(first ? cells[first - 1] : 0);
        for (int end = first + 1; open; end++) {
            cell_set ending = open & ~(end < PANEL_STRIP_LINES ? cells[end] : 0);
            open &= ~ending;
            struct span rows = {strip.start + first * LINE_PIXELS,
                                MIN(strip.start + end * LINE_PIXELS, strip.end)};
            int leftmost = panel->view->rotation == 90 ? rows.end - 1 : rows.start;
            for (struct span run; cells_take_run(panel->grid, &ending, &run);)
                store_turned(panel, buffer, panel_row(panel, strip, leftmost).row, run,
                             place_of(panel, run, rows));
        }
    }
}

void panel_store(const struct panel *panel, const struct surface *buffer, struct span strip,
                 const cell_set cells[PANEL_STRIP_LINES])
{
    if (is_turned(panel)) {
        store_strip(panel, buffer, strip, cells);
        return;
    }
    cell_set left = cells[0];
    for (struct span run; cells_take_run(panel->grid, &left, &run);) {
        struct rect place = place_of(panel, run, strip);
        if (panel->view->rotation)
            store_upside_down(panel, buffer, run, place);
        else
            convert(panel, buffer, place.x, place.y, panel->strip + run.start, place.width);
    }
}
