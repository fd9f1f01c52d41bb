/* Opens either end of the control socket. */
#pragma once

#include <gio/gio.h>

/* Each wait on the result gives up after `timeout_seconds`. */
GSocket *socket_connect(const char *path, unsigned timeout_seconds, GError **error);

/* For the owner and group only. Replaces what a dead daemon left, and nothing else. */
GSocket *socket_listen(const char *path, GError **error);
