/* The `intro` settings to a logo: the monogram, a name in tubes, a stroke file or a picture. */
#pragma once

#include "load/reading.h"

/* A floating LOGO_RECORD, or NULL for none. What is wrong goes to the reading. */
GVariant *intro_read(struct reading *reading);
