#include "daemon/service.h"

#include <inttypes.h>
#include <systemd/sd-daemon.h>

#include "base/log.h"

/* A large show can take longer to load than systemd allows a start, and a stand-in is playing. */
#define LONGEST_START_SECONDS 30
#define FEEDS_PER_TIMEOUT 4

struct service {
    bool (*is_alive)(void *data);
    void *data;
    unsigned watchdog_timer, start_timer;
    bool loading;
    char *status;
    struct fault stall;
};

bool service_is_managed(void)
{
    return g_getenv("NOTIFY_SOCKET") != NULL;
}

static gboolean feed_watchdog(void *data)
{
    struct service *service = data;
    if (service->is_alive(service->data)) {
        fault_clear(&service->stall);
        sd_notify(false, "WATCHDOG=1");
    } else {
        fault_raise(&service->stall, "frames have stopped; the watchdog will restart the service");
    }
    return G_SOURCE_CONTINUE;
}

static gboolean on_slow_start(void *data)
{
    struct service *service = data;
    service->start_timer = 0;
    sd_notify(false, "READY=1");
    return G_SOURCE_REMOVE;
}

struct service *service_create(bool (*is_alive)(void *data), void *data)
{
    struct service *service = g_new(struct service, 1);
    *service = (struct service){.is_alive = is_alive, .data = data, .loading = true};
    service->start_timer = g_timeout_add_seconds(LONGEST_START_SECONDS, on_slow_start, service);
    uint64_t timeout_us;
    if (sd_watchdog_enabled(false, &timeout_us) > 0)
        service->watchdog_timer =
            g_timeout_add(timeout_us / 1000 / FEEDS_PER_TIMEOUT, feed_watchdog, service);
    return service;
}

void service_destroy(struct service *service)
{
    if (!service)
        return;
    sd_notify(false, "STOPPING=1\nSTATUS=");
    g_clear_handle_id(&service->watchdog_timer, g_source_remove);
    g_clear_handle_id(&service->start_timer, g_source_remove);
    fault_clear(&service->stall);
    g_free(service->status);
    g_free(service);
}

void service_update(struct service *service, bool loading, const char *status)
{
    /* A line break in a file's name would start an assignment of its own. */
    g_autofree char *line = log_escape(status);
    if (g_strcmp0(line, service->status) != 0) {
        sd_notifyf(false, "STATUS=%s", line);
        g_free(service->status);
        service->status = g_steal_pointer(&line);
    }
    if (loading == service->loading)
        return;
    service->loading = loading;
    g_clear_handle_id(&service->start_timer, g_source_remove);
    if (loading)
        sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%" PRId64, g_get_monotonic_time());
    else
        sd_notify(false, "READY=1");
}
