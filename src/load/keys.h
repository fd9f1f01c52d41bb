/* Tells which message of a new show is which of the old, so that the player keeps its place. */
#pragma once

#include "load/bundle.h"

/* `previous` may be NULL. No two keys come out the same. */
void keys_assign(struct bundle *bundle, const struct bundle *previous);
