/* One reading of a show's files, in the child: what was read, what was wrong, and its digest. */
#pragma once

#include <sys/types.h>

#include "config/settings.h"
#include "page/import.h"
#include "page/typesetter.h"

#define READING_MAX_TEXT (16 << 20)
#define READING_MAX_FILE (256 << 20)

struct reporter {
    struct pack_sink sink;
    /* Says what is read next, so that a crash or a hang can be put down to it. */
    void (*step)(void *data, const char *path, const char *place, const char *key);
};

struct reading {
    const struct reporter *reporter;
    struct pack_sink sink;
    const struct settings *settings;
    struct typesetter *typesetter;
    GChecksum *hash;
    GPtrArray *problems, *warnings;
    GHashTable *sources, *pieces, *fonts;
    GHashTable *stamps, *records, *old_stamps, *old_records, *passed_over;
    GString *font_digests; /* of the font files so far */
    char *font_stamp;      /* from fonts_stamp(); NULL until it is needed */
    unsigned culprits_met; /* of `passed_over` */
    size_t text_bytes;
    uid_t owner; /* of the config */

    /* What is being read now. */
    int line;
    bool dropped; /* it lies in a `folder`, where other people put files */
};

/* `order` is an ORDER_RECORD. */
void reading_init(struct reading *reading, const struct settings *settings, GVariant *order,
                  const struct reporter *reporter);
void reading_finish(struct reading *reading);

/* Both put the config's name and the current line in front. */
void reading_complain(struct reading *reading, const GError *error);
void reading_warn(struct reading *reading, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Warns of the characters that no font had since the last call; `path` may be NULL. */
void reading_warn_of_missing(struct reading *reading, const char *path);

/* Adds to the content hash. NULL counts as "". */
void reading_hash(struct reading *reading, const char *text);

/* A crash or a hang from now on is put down to `path`. */
void reading_announce(struct reading *reading, const char *path);
/* Call before touching `path`. Fails if that has already crashed or hung an attempt, or if it
 * leads through someone else's link. */
bool reading_approach(struct reading *reading, const char *path, GError **error);

/* Errors from these start with the path. */
char *reading_text(struct reading *reading, const char *path, const char *encoding, size_t limit,
                   GError **error);
/* A PICTURE_RECORD that the reading owns. Adds the file to the content hash. */
GVariant *reading_picture(struct reading *reading, const char *path, enum picture_use use,
                          GError **error);
/* `name` is a family or an absolute path. The reading owns the result. */
const PangoFontDescription *reading_font(struct reading *reading, const char *name, GError **error);

/* What this load or the one before made by `recipe`, or NULL. The reading owns it. */
GVariant *reading_recall(struct reading *reading, const char *recipe);
void reading_remember(struct reading *reading, const char *recipe, GVariant *record);

/* A floating MEMORY_RECORD, for the next load. */
GVariant *reading_memory(const struct reading *reading);
/* A floating array of the sources or of the pieces, in order. */
GVariant *reading_list(GHashTable *set, bool of_paths);
