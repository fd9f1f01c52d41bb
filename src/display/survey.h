/* What screens there are at one moment, and what keeps us from the others. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "display/screen.h"

struct sighting {
    struct screen *screen; /* the same for as long as its device stays open */
    uint32_t id;           /* the connector's, as hotplug events name it */
    GArray *modes;         /* of struct mode; empty if nothing is connected */
    int orientation;       /* degrees clockwise that the picture needs to be upright */
    bool unidentified;     /* its EDID may yet come, with no event to say so */
    bool owned;            /* by another program; such are only sighted for a listing */
    bool stale;            /* connected, but it may be black until the mode is set again */
};

struct survey {
    GArray *sightings;    /* of struct sighting */
    GPtrArray *obstacles; /* of GError in SCREEN_ERROR; never empty if nothing is connected */
    GPtrArray *unfit;     /* the same, for devices that were passed over for good */
};

struct survey *survey_create(void);
/* Accepts NULL. May block, as it may let go of screens. */
void survey_destroy(struct survey *survey);

/* Takes a reference. The result, with no modes yet, is borrowed until the next is added. */
struct sighting *survey_add(struct survey *survey, struct screen *screen);
bool survey_has_connection(const struct survey *survey);
/* NULL if that screen is not in it. */
const struct sighting *survey_find(const struct survey *survey, const struct screen *screen);
