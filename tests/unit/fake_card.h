/* Takes libdrm's place with a card whose wiring a test chooses. Virtual cards have one CRTC for
 * each connector and no colour tables, and refuse nothing; real ones differ in all three. */
#pragma once

#include <stdint.h>

#define FAKE_HEADS 2

/* Object ids; add the index. */
enum {
    FAKE_CONNECTOR = 10,
    FAKE_CRTC = 20,
    FAKE_PRIMARY = 30,
    FAKE_OVERLAY = 40,
    FAKE_OBJECTS = 50,
};

extern struct fake_card {
    uint32_t possible_crtcs[FAKE_HEADS]; /* of each connector */
    int refusal;                         /* the errno of every atomic commit, or 0 */
} fake_card;

/* Resets the card, and returns a descriptor that stands for it. */
int fake_card_open(void);
/* Every object has every property that the card knows. */
uint64_t *fake_property(uint32_t object, const char *name);
