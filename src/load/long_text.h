/* Sets the body of a crawl, or takes a long one that has not changed from the load before. */
#pragma once

#include "load/reading.h"
#include "page/compose.h"

/* As compose_page(), but the caller owns the record. */
GVariant *long_text_compose(struct reading *reading, const struct composer *composer,
                            struct passage *body, struct extent *extent);
