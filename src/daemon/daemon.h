/* The running sign. Everything here happens on one thread, in GLib's default main context. */
#pragma once

#include "config/settings.h"

struct daemon_options {
    const char *config_path; /* absolute */
    const char *socket_path;
    const char *state_directory;         /* or NULL */
    const struct mode_request *headless; /* NULL for real screens */
};

/* Plays until it is told to stop. Fails only if it cannot start. */
bool daemon_run(const struct daemon_options *options, GError **error);
