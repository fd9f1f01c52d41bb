/* Tells, from the default main context, when the display hardware may have changed. */
#pragma once

#include <stdint.h>

enum hotplug_kind {
    HOTPLUG_DEVICE, /* a card or framebuffer came, went or changed */
    HOTPLUG_CABLE,  /* a connector's state changed, and may have changed back since */
    HOTPLUG_CEC,    /* an adapter came or went */
    HOTPLUG_RESUME, /* from suspend */
};

struct hotplug_event {
    enum hotplug_kind kind;
    const char *device; /* for a cable: the card's node */
    uint32_t connector; /* for a cable: its id, or 0 where the driver does not say */
};

typedef void (*hotplug_handler)(void *data, const struct hotplug_event *event);

struct hotplug;

struct hotplug *hotplug_create(hotplug_handler handler, void *data);
/* Accepts NULL. */
void hotplug_destroy(struct hotplug *hotplug);
