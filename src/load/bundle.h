/* An accepted show: immutable, reference counted, and all that playback reads. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/logo.h"
#include "base/sheet.h"
#include "config/settings.h"

struct message_part {
    struct sheet *sheet;
    double top; /* in page widths below the message's top; negative where ink overhangs */
};

/* One item of the running order. A `folder` gives one for each file. */
struct message {
    uint64_t key;     /* which message this is; stays the same when its wording is edited */
    uint64_t content; /* changes whenever its pixels do */
    char *label;      /* for people: its name, title, file name or first words */
    char *identity;   /* its name or file, which the key follows; "" if it has neither */
    const struct message_settings *settings;
    struct sheet *opening, *banner; /* shown flat before it; each may be NULL */
    struct sheet *card;             /* set for a card, which has no parts */
    struct message_part *parts;     /* a lone opening or banner has none either */
    size_t part_count;
    double length; /* of the parts together, in page widths, without the gap */
};

struct bundle {
    struct settings *settings;
    struct message *messages;
    size_t message_count;
    struct logo *logo;      /* NULL for none */
    struct sheet *backdrop; /* NULL for none; covers the box that it is given */
    char *content_hash;
    GStrv sources;  /* every file and folder that was read */
    GStrv warnings; /* what was skipped or cannot be shown properly, and why */
};

struct bundle *bundle_ref(struct bundle *bundle);
/* Accepts NULL. */
void bundle_unref(struct bundle *bundle);

typedef struct bundle bundle_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bundle_t, bundle_unref)
