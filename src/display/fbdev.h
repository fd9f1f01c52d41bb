/* A framebuffer device as a screen, in the mode that it already has. Every call may block. */
#pragma once

#include "display/survey.h"

/* Takes over `fd`. */
struct screen *fbdev_create(int fd, const char *path);
/* Adds its sighting. */
bool fbdev_probe(struct screen *screen, struct survey *survey, GError **error);
