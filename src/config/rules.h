#pragma once

#include "config/reader.h"

/* Reports settings that are each right but do not go together. */
void rules_check(const struct reader *reader, const config_setting_t *root);
