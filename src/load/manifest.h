/* The bundle as one GVariant: what the child hands over and what is kept. docs/formats.md
 * describes it. A change to it, or to any record in it, needs a new MANIFEST_VERSION and a way to
 * open the old one. */
#pragma once

#include "load/bundle.h"
#include "load/drawing.h"
#include "page/shapes.h"
#include "page/text.h"

#define MANIFEST_VERSION 1

/* The number of its entry in the settings, identity, label, opening, banner, card, the parts with
 * their tops, and length. */
#define MESSAGE_RECORD "(ussmvmvmva(vd)d)"

/* What lets the next load pass over unchanged pictures and long texts: file stamps to digests (or,
 * with a digest, to the reason why the file broke the loader), and recipes to records. */
#define MEMORY_RECORD "(a{ss}a{sv})"

/* A remembered text: its record, its extent, and the shapes that it uses. */
#define LONG_TEXT_RECORD "(" TEXT_RECORD "(dd)a" SHAPE_RECORD ")"

#define MANIFEST_RECORD                                                                            \
    "(vsaayas" SHAPES_RECORD "a" MESSAGE_RECORD "m" LOGO_RECORD "mvas" MEMORY_RECORD ")"

enum manifest_field {
    MANIFEST_SETTINGS,
    MANIFEST_HASH,
    MANIFEST_SOURCES,
    MANIFEST_WARNINGS,
    MANIFEST_SHAPES,
    MANIFEST_MESSAGES,
    MANIFEST_LOGO,
    MANIFEST_BACKDROP,
    MANIFEST_PIECES,
    MANIFEST_MEMORY,
};

/* Nothing in `manifest` is trusted. `pieces` maps the names that it lists to pieces. Messages
 * take their keys from `previous`, which may be NULL. */
struct bundle *bundle_open(GVariant *manifest, GHashTable *pieces, const struct bundle *previous,
                           GError **error);

/* A bundle of one card and no manifest. Takes over both arguments. */
struct bundle *bundle_of_card(struct settings *settings, struct sheet *card, const char *label);

/* Each may be NULL. */
GVariant *bundle_manifest(const struct bundle *bundle);
GHashTable *bundle_pieces(const struct bundle *bundle);

/* The names of the pieces that a manifest needs. */
GStrv manifest_piece_names(GVariant *manifest);
/* The piece that a record of the memory needs, or "". */
const char *memory_piece_name(GVariant *record);
