#pragma once

#include "config/reader.h"

/* Reports settings that are each right but do not go together, and fills in the defaults that
 * depend on another setting. */
void rules_check(const struct reader *reader, const config_setting_t *root);
