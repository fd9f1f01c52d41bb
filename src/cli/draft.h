/* A file that takes its name only once it is whole. Until then it is a hidden neighbour, which is
 * removed on failure and on the signals that end a command. One at a time. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct draft {
    const char *path;
    char *hidden_path;
    int fd;
};

bool draft_init(struct draft *draft, const char *path, GError **error);
bool draft_publish(struct draft *draft, GError **error);
/* Discards it unless it was published. */
void draft_finish(struct draft *draft);
