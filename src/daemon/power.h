/* Decides whether the screens are on: by an alert, else by `crawlctl screen`, else by the hours. */
#pragma once

#include "config/settings.h"
#include "control/protocol.h"

bool screens_should_be_on(const struct settings *settings, enum screen_power order, bool alert,
                          int64_t unix_seconds);

/* Calls back as each minute of the wall clock begins, and whenever that clock is set. Returns the
 * id of a source on the default main context. */
unsigned minute_timer_add(GSourceFunc callback, void *data);
