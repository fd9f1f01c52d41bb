/* Keeps loading a show as its files are edited. It runs on the default main context. */
#pragma once

#include "load/bundle.h"

struct follower;

/* After a load. `bundle` is the last that was accepted, or NULL if none has been. `problems` has
 * what rejected this load or else its warnings, one a line, and may be empty. Both are borrowed. */
typedef void (*follower_callback)(struct bundle *bundle, const char *problems, void *data);

struct follower *follower_create(const char *config_path, follower_callback loaded, void *data);
void follower_destroy(struct follower *follower);
