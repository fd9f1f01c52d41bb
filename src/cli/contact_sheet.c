#include "cli/contact_sheet.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/png_file.h"
#include "cli/caption.h"

#define GAP 8
#define GROUND_LEVEL 0x30
#define FEWEST_FRAMES 12
#define MOST_PIXELS 32e6

struct grid {
    int columns, rows;
    struct size cell; /* a frame, its caption, and the gap before them */
};

static struct grid plan_grid(const struct reel *reel)
{
    const struct surface *frame = projector_frame(reel->projector, reel->from_ns);
    struct size cell = {frame->width + GAP, frame->height + CAPTION_HEIGHT + GAP};
    double wanted = (double)(reel->to_ns - reel->from_ns) / NS_PER_SECOND * reel->fps;
    double room = fmin(400, MOST_PIXELS / cell.width / cell.height);
    double count = fmin(fmax(wanted, FEWEST_FRAMES), fmax(room, 1));
    /* About as wide for its height as a desktop's screen. */
    double columns = fmax(1, round(fmin(count, sqrt(count * 1.6 * cell.height / cell.width))));

    return (struct grid){(int)columns, (int)ceil(count / columns), cell};
}

static void place_frame(const struct surface *sheet, int x, int y, const struct surface *frame,
                        int64_t when_ns)
{
    g_autofree char *time = caption_time(when_ns);
    uint8_t *corner = sheet->pixels + y * sheet->pitch + (ptrdiff_t)x * 4;

    for (int row = 0; row < frame->height; row++)
        memcpy(corner + row * sheet->pitch, frame->pixels + row * frame->pitch, frame->pitch);
    caption_draw(sheet, (struct rect){x, y + frame->height, frame->width, CAPTION_HEIGHT},
                 GROUND_LEVEL * 0x010101, time);
}

bool contact_sheet_write(const struct reel *reel, const char *path, GError **error)
{
    struct grid grid = plan_grid(reel);
    int count = grid.columns * grid.rows;
    int width = grid.columns * grid.cell.width + GAP, height = grid.rows * grid.cell.height + GAP;
    g_autofree uint8_t *pixels = g_malloc_n((size_t)width * height, 4);
    struct surface sheet = {pixels, width, height, (ptrdiff_t)width * 4};
    int64_t step_ns = (reel->to_ns - reel->from_ns) / count;

    memset(pixels, GROUND_LEVEL, sheet.pitch * height);
    for (int i = 0; i < count; i++) {
        /* The middle of each step: the very start of a show is an empty sky. */
        int64_t when_ns = reel->from_ns + i * step_ns + step_ns / 2;

        place_frame(&sheet, GAP + i % grid.columns * grid.cell.width,
                    GAP + i / grid.columns * grid.cell.height,
                    projector_frame(reel->projector, when_ns), when_ns);
    }
    return png_file_write(path, &sheet, error);
}
