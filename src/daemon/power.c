#include "daemon/power.h"

#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "config/hours.h"

#define SECONDS_PER_MINUTE 60

bool screens_should_be_on(const struct settings *settings, enum screen_power order, bool alert,
                          int64_t unix_seconds)
{
    if (alert || order != SCREEN_AUTO)
        return alert || order == SCREEN_ON;
    return hours_clock_is_wrong(unix_seconds) ||
           hours_contain(settings->display.hours, settings->timezone, unix_seconds);
}

struct minute_timer {
    GSource source;
    int fd;
};

/* Setting the timer also clears its readiness, so it need not be read. */
static void arm(const struct minute_timer *timer)
{
    time_t minute = clock_now().unix_ns / NS_PER_SECOND / SECONDS_PER_MINUTE;
    struct itimerspec next = {.it_value.tv_sec = (minute + 1) * SECONDS_PER_MINUTE};
    timerfd_settime(timer->fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &next, NULL);
}

static gboolean dispatch(GSource *source, GSourceFunc callback, void *data)
{
    arm((struct minute_timer *)source);
    return callback(data);
}

static void finalize(GSource *source)
{
    close(((struct minute_timer *)source)->fd);
}

unsigned minute_timer_add(GSourceFunc callback, void *data)
{
    static GSourceFuncs functions = {.dispatch = dispatch, .finalize = finalize};
    g_autoptr(GSource) source = g_source_new(&functions, sizeof(struct minute_timer));
    struct minute_timer *timer = (struct minute_timer *)source;
    timer->fd = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
    arm(timer);
    g_source_add_unix_fd(source, timer->fd, G_IO_IN);
    g_source_set_callback(source, callback, data, NULL);
    return g_source_attach(source, NULL);
}
