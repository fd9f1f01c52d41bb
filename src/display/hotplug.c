#include "display/hotplug.h"

#include <errno.h>
#include <glib-unix.h>
#include <libudev.h>
#include <sys/timerfd.h>

#include "base/clock.h"
#include "base/log.h"

/* Two clocks cannot be read at one instant; a gap that grows by less is no suspend. */
#define LEAST_SUSPEND_NS (100 * NS_PER_MS)

struct hotplug {
    hotplug_handler handler;
    void *data;
    struct udev *udev;
    struct udev_monitor *monitor;
    guint monitor_watch, clock_watch;
    int clock_fd;
    int64_t suspended_ns;
};

static struct hotplug_event read_event(struct udev_device *device)
{
    if (g_strcmp0(udev_device_get_subsystem(device), "cec") == 0)
        return (struct hotplug_event){.kind = HOTPLUG_CEC};
    /* An event that names a property is about that alone, such as content protection. */
    if (!udev_device_get_property_value(device, "HOTPLUG") ||
        udev_device_get_property_value(device, "PROPERTY"))
        return (struct hotplug_event){.kind = HOTPLUG_DEVICE};
    const char *connector = udev_device_get_property_value(device, "CONNECTOR");
    return (struct hotplug_event){
        .kind = HOTPLUG_CABLE,
        .device = udev_device_get_devnode(device),
        .connector = connector ? g_ascii_strtoull(connector, NULL, 10) : 0,
    };
}

static gboolean on_udev(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition, void *data)
{
    struct hotplug *hotplug = data;
    struct udev_device *device = udev_monitor_receive_device(hotplug->monitor);
    /* With no device, the queue may have overflowed, and anything may have happened. */
    struct hotplug_event event = device ? read_event(device) : (struct hotplug_event){0};
    hotplug->handler(hotplug->data, &event);
    udev_device_unref(device);
    return G_SOURCE_CONTINUE;
}

static void watch_udev(struct hotplug *hotplug)
{
    static const char *const subsystems[] = {"drm", "graphics", "cec"};
    hotplug->udev = udev_new();
    hotplug->monitor = udev_monitor_new_from_netlink(hotplug->udev, "udev");
    for (size_t i = 0; hotplug->monitor && i < G_N_ELEMENTS(subsystems); i++)
        udev_monitor_filter_add_match_subsystem_devtype(hotplug->monitor, subsystems[i], NULL);
    if (!hotplug->monitor || udev_monitor_enable_receiving(hotplug->monitor) < 0) {
        log_warning("cannot listen to udev, so replugged screens may go unnoticed: %s",
                    g_strerror(errno));
        return;
    }
    hotplug->monitor_watch =
        g_unix_fd_add(udev_monitor_get_fd(hotplug->monitor), G_IO_IN, on_udev, hotplug);
}

static int64_t total_suspended_ns(void)
{
    struct timespec since_boot;
    clock_gettime(CLOCK_BOOTTIME, &since_boot);
    return since_boot.tv_sec * NS_PER_SECOND + since_boot.tv_nsec - clock_now_ns();
}

/* The timer never expires, but the kernel cancels it when the wall clock jumps, as on resume. */
static void arm_clock(const struct hotplug *hotplug)
{
    struct itimerspec never = {.it_value.tv_sec = G_MAXLONG};
    timerfd_settime(hotplug->clock_fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL);
}

static gboolean on_clock(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition, void *data)
{
    struct hotplug *hotplug = data;
    arm_clock(hotplug);
    int64_t before_ns = hotplug->suspended_ns;
    hotplug->suspended_ns = total_suspended_ns();
    if (hotplug->suspended_ns - before_ns > LEAST_SUSPEND_NS)
        hotplug->handler(hotplug->data, &(struct hotplug_event){.kind = HOTPLUG_RESUME});
    return G_SOURCE_CONTINUE;
}

struct hotplug *hotplug_create(hotplug_handler handler, void *data)
{
    struct hotplug *hotplug = g_new(struct hotplug, 1);
    *hotplug = (struct hotplug){
        .handler = handler,
        .data = data,
        .clock_fd = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK),
        .suspended_ns = total_suspended_ns(),
    };
    watch_udev(hotplug);
    if (hotplug->clock_fd >= 0) {
        arm_clock(hotplug);
        hotplug->clock_watch = g_unix_fd_add(hotplug->clock_fd, G_IO_IN, on_clock, hotplug);
    }
    return hotplug;
}

void hotplug_destroy(struct hotplug *hotplug)
{
    if (!hotplug)
        return;
    g_clear_handle_id(&hotplug->monitor_watch, g_source_remove);
    g_clear_handle_id(&hotplug->clock_watch, g_source_remove);
    if (hotplug->clock_fd >= 0)
        close(hotplug->clock_fd);
    udev_monitor_unref(hotplug->monitor);
    udev_unref(hotplug->udev);
    g_free(hotplug);
}
