/* Tells when files have changed and then been left alone, so that none is read half saved. It
 * runs on the default main context, and never waits for a disk there. */
#pragma once

#include <stdint.h>

#define WATCHER_QUIET_MS 2000

struct watcher;

typedef void (*watcher_callback)(void *data);

/* `stirred`, which may be NULL, is called at each change; `settled` after `quiet_ms` with none. */
struct watcher *watcher_create(unsigned quiet_ms, watcher_callback stirred,
                               watcher_callback settled, void *data);
/* Accepts NULL. */
void watcher_destroy(struct watcher *watcher);

/* Replaces what is watched: absolute paths of files and folders, which need not exist. One that
 * changed after `read_at_unix_ns` counts at once, unless it was being watched then. */
void watcher_follow(struct watcher *watcher, const char *const *paths, int64_t read_at_unix_ns);
