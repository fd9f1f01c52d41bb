/* The daemon's status in Prometheus's text format. */
#pragma once

#include "control/protocol.h"

/* `status` is NULL if the daemon could not be reached. */
char *metrics_format(const json_t *status);
