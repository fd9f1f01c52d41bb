/* Keys, clicks and touches from libinput, with hotplug. Devices are opened on a thread of their
 * own, and grabbed, so that no key reaches the console, SysRq or logind. */
#pragma once

#include <stdbool.h>

#include "base/geometry.h"

struct input;

/* A key or button went down, or a finger left the screen. */
struct press {
    unsigned key;          /* an evdev code; 0 for a touch */
    bool control;          /* a Ctrl key was held */
    struct point from, to; /* of a touch, from 0 to 1 across the panel as it is scanned out */
    char connector[32];    /* the screen that udev's WL_OUTPUT gives the device, or "" */
};

/* Called on the default main context. */
typedef void (*input_handler)(const struct press *event, void *data);

/* Holds no device until it is told to. */
struct input *input_create(input_handler handler, void *data);
/* Accepts NULL. */
void input_destroy(struct input *input);

/* Takes the devices, or lets go of them for whoever else has the display. */
void input_hold(struct input *input, bool held);
