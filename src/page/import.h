/* Picture files to records: upright, scaled down to what a screen can show, and packed. */
#pragma once

#include "page/pack.h"

enum picture_use {
    PICTURE_RIDES,  /* as wide as the page, and any length */
    PICTURE_FITS,   /* inside a screen */
    PICTURE_COVERS, /* all of a screen */
    PICTURE_LOGO,
};

/* Returns a floating record. A JPEG that is scaled down is stored as JPEG again, and so is any
 * JPEG if `thrifty`; everything else is stored without loss. */
GVariant *import_picture(GBytes *file, enum picture_use use, bool thrifty,
                         const struct pack_sink *sink, GError **error);
