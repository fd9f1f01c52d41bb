/* Makes bands: by painting a sheet, or by halving another band. */
#pragma once

#include <stdbool.h>

#include "base/band.h"

/* Blank; see band_find_ink(). */
struct band *band_create(int width, enum sheet_kind kind);
/* Accepts NULL. */
void band_destroy(struct band *band);

/* Fills in `ink` from the bytes. */
void band_find_ink(struct band *band);

/* Uses a painter that belongs to the calling thread. */
struct band *band_paint(const struct band_request *request);

/* A copy with half the rows, or else half the width. */
struct band *band_halve(const struct band *finer, bool down);

/* Takes a band as painted, and gives it after all its halvings. */
struct band *band_shrink(struct band *band, halvings halved);
