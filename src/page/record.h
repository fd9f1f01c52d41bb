/* Sheets are made as records, which is how they leave the loader and how they are kept. A record
 * is a GVariant whose type says which kind of sheet it is; docs/formats.md lists them. */
#pragma once

#include "base/sheet.h"
#include "page/shapes.h"

/* What the records of one bundle refer to. */
struct record_context {
    GHashTable *pieces; /* names to pieces; may be NULL */
    struct shapes *shapes;
};

/* NULL if the record makes no sense. It is not trusted: whatever opens can be painted safely. */
struct sheet *record_open(GVariant *record, const struct record_context *context);

/* For numbers from a record; false for NaN. */
bool record_in_range(double value, double least, double most);
