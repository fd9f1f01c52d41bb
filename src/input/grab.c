#include "input/grab.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/log.h"

/* A board's infrared receiver is built in and has a power key too, among dozens of others. */
#define MAX_CASE_KEYS 8

static bool is_built_in(const struct libevdev *device)
{
    /* Several drivers for power-management chips leave the bus unset. */
    int bus = libevdev_get_id_bustype(device);
    return bus == 0 || bus == BUS_HOST || bus == BUS_I2C || bus == BUS_SPI;
}

bool is_case_button(const struct libevdev *device)
{
    int keys = 0;
    for (unsigned code = 0; code <= KEY_MAX; code++)
        keys += libevdev_has_event_code(device, EV_KEY, code);
    return is_built_in(device) && keys <= MAX_CASE_KEYS &&
           (libevdev_has_event_code(device, EV_KEY, KEY_POWER) ||
            libevdev_has_event_code(device, EV_SW, SW_LID));
}

static int open_device(const char *path, int flags, G_GNUC_UNUSED void *data)
{
    int fd = open(path, flags | O_CLOEXEC);
    if (fd < 0) {
        int cause = errno;
        log_warning("%s: %s%s", path, g_strerror(cause),
                    cause == EACCES ? "; reading keys and touches needs the group input" : "");
        return -cause;
    }
    struct libevdev *device = NULL;
    if (libevdev_new_from_fd(fd, &device) == 0 && !is_case_button(device) &&
        libevdev_grab(device, LIBEVDEV_GRAB) != 0)
        log_warning("%s: another program has taken \"%s\" for itself", path,
                    libevdev_get_name(device));
    libevdev_free(device);
    return fd;
}

static void close_device(int fd, G_GNUC_UNUSED void *data)
{
    close(fd);
}

const struct libinput_interface grabbing_interface = {
    .open_restricted = open_device,
    .close_restricted = close_device,
};
