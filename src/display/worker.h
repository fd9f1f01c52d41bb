/* A thread for calls that may block, so that the main loop need not. One job at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef void (*worker_step)(void *data);

struct worker;

struct worker *worker_create(const char *name, void *data);
/* It must be idle. May be called from its own `done`. Accepts NULL. */
void worker_destroy(struct worker *worker);

/* Runs `work` on the thread, and then `done` from the default main context. */
void worker_run(struct worker *worker, worker_step work, worker_step done);
bool worker_is_busy(const struct worker *worker);

/* For shutting down: waits for the job, if any, and never calls its `done`. False if it is still
 * running at `deadline_ns`; then the worker and all that the job uses must be left as they are. */
bool worker_settle(struct worker *worker, int64_t deadline_ns);
