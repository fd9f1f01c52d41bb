/* Text, perhaps under a picture, as large as fits a box of any shape. The text is set at several
 * widths beforehand, and the one that suits the box is chosen when it is painted. */
#pragma once

#include "page/picture.h"
#include "page/text.h"

/* The settings of the text from the widest down, the picture, and the colour of an opaque
 * ground. */
#define CARD_RECORD "(a" TEXT_RECORD "m" PICTURE_RECORD "mu)"

struct sheet *card_open(GVariant *record, const struct record_context *context);
