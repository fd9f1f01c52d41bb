#include "sheets.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "page/painter.h"

int show_folder_create(void **state)
{
    *state = g_dir_make_tmp("crawld-show-XXXXXX", NULL);
    return *state == NULL;
}

int show_folder_remove(void **state)
{
    g_autofree char *path = *state;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_unlink(file);
    }
    return g_rmdir(path);
}

char *show_folder_write(const char *folder, const char *name, const char *text)
{
    char *path = g_build_filename(folder, name, NULL);
    g_assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
    return path;
}

struct bundle *show_folder_load(const char *folder, const char *config, struct bundle *previous)
{
    g_autofree char *path = show_folder_write(folder, "crawld.conf", config);
    g_autoptr(GError) error = NULL;
    struct bundle *bundle =
        loader_load(&(struct load_request){.config_path = path, .previous = previous}, &error);
    g_assert_no_error(error);
    return bundle;
}

struct painting painting_of(const struct sheet *sheet, struct size size, int band)
{
    if (size.height == 0)
        size.height = (int)ceil(sheet->aspect * size.width - 1e-9);
    struct painting painting = {.size = size, .bytes = sheet->kind == SHEET_TINTED ? 1 : 4};
    painting.pitch = ((ptrdiff_t)size.width * painting.bytes + 3) & ~3;
    painting.pixels = g_malloc0(painting.pitch * size.height);
    struct painter *painter = painter_create();
    for (int top = (size.height - 1) / band * band; top >= 0; top -= band) {
        struct surface rows = {painting.pixels + top * painting.pitch, size.width,
                               MIN(band, size.height - top), painting.pitch};
        painter_paint(painter, sheet, size, top, &rows);
    }
    painter_destroy(painter);
    return painting;
}

void painting_finish(struct painting *painting)
{
    g_free(painting->pixels);
}

uint32_t painting_pixel(const struct painting *painting, int x, int y)
{
    const uint8_t *at = painting->pixels + y * painting->pitch + (ptrdiff_t)x * painting->bytes;
    uint32_t pixel = (uint32_t)*at << 24;
    if (painting->bytes == 4)
        memcpy(&pixel, at, sizeof pixel);
    return pixel;
}

struct rect painting_ink(const struct painting *painting, int first_row, int rows)
{
    int left = G_MAXINT, top = G_MAXINT, right = -1, bottom = -1;
    for (int y = MAX(first_row, 0); y < MIN(first_row + rows, painting->size.height); y++)
        for (int x = 0; x < painting->size.width; x++)
            if (painting_pixel(painting, x, y) >> 24 > 127) {
                left = MIN(left, x);
                right = MAX(right, x);
                top = MIN(top, y);
                bottom = y;
            }
    return right < 0 ? (struct rect){0}
                     : (struct rect){left, top, right - left + 1, bottom - top + 1};
}
