/* crawlctl's end of the control socket. */
#pragma once

#include "control/protocol.h"

/* Sends `request` and waits for the answer; a refusal is an error. `path` is NULL for the usual
 * socket. `pixels`, if not NULL, gets whatever follows the answer. */
json_t *client_call(const char *path, const json_t *request, GBytes **pixels, GError **error);
