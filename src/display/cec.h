/* Wakes televisions and sends them to standby, over every HDMI-CEC adapter that there is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct cec;

struct cec *cec_create(void);
/* Waits for a message under way, until `deadline_ns`. Accepts NULL. */
void cec_destroy(struct cec *cec, int64_t deadline_ns);

/* Returns at once; the bus is slow, so a thread does the sending. The last wish wins. */
void cec_set_power(struct cec *cec, bool on);
