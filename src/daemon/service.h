/* What systemd is told. Without systemd, all of it does nothing. */
#pragma once

#include <stdbool.h>

struct service;

bool service_is_managed(void);

/* The watchdog is fed from the default main context, while `is_alive` says so. */
struct service *service_create(bool (*is_alive)(void *data), void *data);
/* Accepts NULL. Says that the daemon is stopping. */
void service_destroy(struct service *service);

/* Sends whatever has changed. The service is ready once the first load is over. */
void service_update(struct service *service, bool loading, const char *status);
