/* How the sign is doing. docs/operating.md lists the fields, which fleets depend on. */
#pragma once

#include "daemon/sign.h"

json_t *status_to_json(const struct sign *sign);

/* One line for `systemctl status`: the state and, if it is not "playing", why. */
char *status_summary(const struct sign *sign);
