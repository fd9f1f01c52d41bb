#pragma once

#include "cli/reel.h"

/* One PNG with a grid of frames spread evenly over the reel, each with its time. There are as many
 * as the reel's rate gives, within what one picture can hold. */
bool contact_sheet_write(const struct reel *reel, const char *path, GError **error);
