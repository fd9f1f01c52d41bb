/* Fills struct settings from libconfig's tree, by the schema. */
#pragma once

#include <libconfig.h>

#include "config/problems.h"
#include "config/settings.h"
#include "config/value.h"

struct reader {
    struct settings *settings;
    const struct value_context *context;
    struct problems *problems;
    GHashTable *lines; /* gains "crawl.font" and the like, for the settings outside lists */
};

void reader_read(const struct reader *reader, const config_setting_t *root);

/* Where `name` stands in `group`, or else the group itself. */
int reader_line(const config_setting_t *group, const char *name);
