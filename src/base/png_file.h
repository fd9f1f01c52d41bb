#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/surface.h"

/* Writes XRGB8888 pixels as an opaque PNG. The file appears whole or not at all. */
bool png_file_write(const char *path, const struct surface *picture, GError **error);
