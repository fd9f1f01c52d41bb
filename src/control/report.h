/* The daemon's status, worded for a person. */
#pragma once

#include "control/protocol.h"

char *report_format(const json_t *status);
