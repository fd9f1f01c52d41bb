/* Finds the display devices, and keeps open those that we may drive. Every call may block. */
#pragma once

#include "display/survey.h"

enum devices_purpose {
    DEVICES_TO_DRIVE,
    DEVICES_TO_LIST, /* also the screens of a card that another program controls */
};

struct devices;

struct devices *devices_create(enum devices_purpose purpose);
/* A device closes once its screens have been let go too. Accepts NULL. */
void devices_destroy(struct devices *devices);

/* Probes `path` or, if that is NULL, every KMS card, or failing those every framebuffer. */
struct survey *devices_survey(struct devices *devices, const char *path);
