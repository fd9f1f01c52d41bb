/* The child's whole job: a config and every file that it names, to a manifest. */
#pragma once

#include "load/reading.h"

/* `order` is an ORDER_RECORD. Returns a floating MANIFEST_RECORD; an error lists every problem. */
GVariant *assemble_show(GVariant *order, const struct reporter *reporter, GError **error);
