/* For tests of the loader and the painter: shows in a folder of their own, and painted sheets. */
#pragma once

#include "load/loader.h"

/* cmocka's setup and teardown; the state is the folder's path. */
int show_folder_create(void **state);
int show_folder_remove(void **state);

/* Returns its path. */
char *show_folder_write(const char *folder, const char *name, const char *text);
/* Fails the test if the show is rejected. `previous` may be NULL. */
struct bundle *show_folder_load(const char *folder, const char *config, struct bundle *previous);

struct painting {
    struct size size;
    int bytes; /* a pixel */
    ptrdiff_t pitch;
    uint8_t *pixels;
};

/* Paints bands of `band` rows, from the last to the first. A height of 0 is the sheet's own. */
struct painting painting_of(const struct sheet *sheet, struct size size, int band);
void painting_finish(struct painting *painting);

/* 0xAARRGGBB; for a tinted sheet, only the alpha. */
uint32_t painting_pixel(const struct painting *painting, int x, int y);
/* The pixels within `rows` that are more than half opaque; empty if there are none. */
struct rect painting_ink(const struct painting *painting, int first_row, int rows);

typedef struct painting painting_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(painting_t, painting_finish)
