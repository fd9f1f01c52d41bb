/* What an input event asks for. */
#pragma once

#include "base/action.h"
#include "base/view.h"
#include "config/settings.h"
#include "input/input.h"

/* "tap", "swipe-left" and so on, as the viewer sees it; NULL for a drag that is neither. */
const char *gesture_name(const struct press *touch, const struct view *view);

/* `view` is that of the screen that was touched, or NULL if there is none. */
enum action bindings_action(const struct input_settings *settings, const struct press *event,
                            const struct view *view, bool in_intro);

/* `q` or Ctrl-C, which count only when the daemon is run by hand. */
bool asks_to_quit(const struct press *event);
