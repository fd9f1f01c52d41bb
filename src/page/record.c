#include "page/record.h"

#include "page/card.h"
#include "page/picture.h"
#include "page/text.h"

struct sheet *record_open(GVariant *record, const struct record_context *context)
{
    if (g_variant_is_of_type(record, G_VARIANT_TYPE(TEXT_RECORD)))
        return text_open(record, context);
    if (g_variant_is_of_type(record, G_VARIANT_TYPE(PICTURE_RECORD)))
        return picture_open(record, context);
    if (g_variant_is_of_type(record, G_VARIANT_TYPE(CARD_RECORD)))
        return card_open(record, context);
    return NULL;
}

bool record_in_range(double value, double least, double most)
{
    return value >= least && value <= most;
}
