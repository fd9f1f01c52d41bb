/* Opens input devices for libinput, which never grabs them itself. */
#pragma once

#include <libevdev/libevdev.h>
#include <libinput.h>
#include <stdbool.h>

extern const struct libinput_interface grabbing_interface;

/* Whether this is the case's own power button or lid, which logind must go on hearing. */
bool is_case_button(const struct libevdev *device);
