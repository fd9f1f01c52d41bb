#pragma once

#include "base/sheet.h"

/* An alert: plain UTF-8 text, as large as fits, on an opaque ground that fills its box. Cheap
 * enough for the frame thread, as the text is only laid out when it is painted. */
struct sheet *notice_create(const char *text);

/* The same in quiet colours, for when the sign has no show. */
struct sheet *notice_create_plain(const char *text);
