/* A screenshot on the wire: the screen's own pixels, which the client converts and writes. */
#pragma once

#include "base/view.h"
#include "control/protocol.h"

/* The answer that goes before the pixels. */
json_t *picture_describe(const struct view *view, ptrdiff_t pitch);

/* Writes a PNG: as it is scanned out or, if `upright`, as the viewer sees it. */
bool picture_save(json_t *description, GBytes *pixels, bool upright, const char *path,
                  GError **error);
