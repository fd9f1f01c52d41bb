/* Reads a show in a child process with a time and memory cap, so that a file that hangs or
 * crashes a parser is only a rejected load. An error's message has one problem a line. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

#include "load/bundle.h"

struct load_request {
    const char *config_path;
    const char *state_directory; /* where the last good show is kept; NULL for nowhere */
    bool keep;                   /* make this the last good show if it is accepted */
    struct bundle *previous;     /* or NULL; its unchanged pieces are not decoded again */
};

/* Every program that loads calls this first in main(). It returns unless this is the child. */
void loader_serve_if_child(int argc, char **argv);

/* Never blocks the calling thread. The request is copied. */
void loader_load_async(const struct load_request *request, GCancellable *cancellable,
                       GAsyncReadyCallback done, void *data);
struct bundle *loader_load_finish(GAsyncResult *result, GError **error);

/* The same, for commands that can wait. */
struct bundle *loader_load(const struct load_request *request, GError **error);

/* The last good show. */
struct bundle *loader_open_kept(const char *state_directory, GError **error);

/* A show of one plain card, for when there is nothing else to play. */
struct bundle *loader_placeholder(const char *text);
