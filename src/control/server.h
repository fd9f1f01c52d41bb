/* The daemon's end of the control socket, on the default main context. It never blocks. */
#pragma once

#include "control/protocol.h"

struct server;
/* A client that awaits its answer. */
struct call;

/* Must call call_reply() or call_refuse() once; only for a reload or a screenshot may that be
 * later. `request` is borrowed. */
typedef void (*request_handler)(const struct request *request, struct call *call, void *data);

/* Clients wait in the kernel's queue until server_start(). */
struct server *server_create(const char *path, request_handler handler, void *data, GError **error);
void server_start(struct server *server);
/* Accepts NULL. Calls that were handed out may still be answered. */
void server_destroy(struct server *server);

/* Takes `reply`, which is NULL for plain success. `pixels` may be NULL. Both end the call. */
void call_reply(struct call *call, json_t *reply, GBytes *pixels);
void call_refuse(struct call *call, const char *why);
