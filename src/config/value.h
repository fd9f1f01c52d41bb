/* Checks one value against its row of the schema, and stores it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "config/schema.h"

/* What values need of the settings that they are part of, which own all that they point to. */
struct value_context {
    char *directory;
    GPtrArray *memory, *hours;
};

enum value_form {
    FORM_TRUTH,
    FORM_NUMBER,
    FORM_TEXT,
    FORM_TEXTS, /* one text, or a list of them */
};

enum value_form value_form(const struct setting *setting);

/* These return false for a value that is not what the setting expects. They set `error` too only
 * where there is more to say than that. */
bool value_store_number(const struct setting *setting, double number, void *field);
bool value_store_text(const struct setting *setting, const char *text, void *field,
                      const struct value_context *context, GError **error);
/* Empties a field of FORM_TEXTS; value_store_text() then adds to it. */
void value_begin_texts(const struct setting *setting, void *field,
                       const struct value_context *context);

void value_store_default(const struct setting *setting, void *field,
                         const struct value_context *context);

/* Adds a stored value to a digest, in a form that is the same on every machine. */
void value_digest(const struct setting *setting, const void *field, GChecksum *digest);
