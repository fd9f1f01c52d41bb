#include "control/server.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"
#include "control/socket.h"

#define PATIENCE_SECONDS 10
#define ACCEPT_RETRY_MS 200
/* Frames come first. */
#define CLIENT_PRIORITY (G_PRIORITY_DEFAULT + 10)

/* Each kind of wait has a queue of its own, so that no crowd can keep out an alert. */
enum wait {
    WAIT_FOR_REQUEST,
    WAIT_FOR_VERDICT,
    WAIT_FOR_PIXELS,
    WAIT_TO_SEND,
    WAIT_TO_SEND_PIXELS,
    WAIT_KINDS,
};

/* Where it is the client that is slow, a newcomer displaces the oldest. Otherwise it is refused. */
static const unsigned most_waiting[WAIT_KINDS] = {
    [WAIT_FOR_REQUEST] = 64, [WAIT_FOR_VERDICT] = 64,   [WAIT_FOR_PIXELS] = 4,
    [WAIT_TO_SEND] = 16,     [WAIT_TO_SEND_PIXELS] = 4,
};

struct server {
    char *path;
    GSocket *socket;
    unsigned source;
    struct fault fault;
    request_handler handler;
    void *data;
    GQueue calls[WAIT_KINDS]; /* oldest first */
};

struct call {
    struct server *server; /* NULL once it has gone */
    enum wait wait;
    GSocket *socket;
    unsigned source; /* 0 while the handler has the call */
    GByteArray *request;
    GQueue unsent; /* of GBytes */
};

static unsigned watch_socket(GSocket *socket, GIOCondition condition, GSocketSourceFunc ready,
                             void *data)
{
    g_autoptr(GSource) source = g_socket_create_source(socket, condition, NULL);
    g_source_set_priority(source, CLIENT_PRIORITY);
    g_source_set_callback(source, G_SOURCE_FUNC(ready), data, NULL);
    return g_source_attach(source, NULL);
}

static void call_destroy(struct call *call)
{
    if (call->server)
        g_queue_remove(&call->server->calls[call->wait], call);
    g_clear_handle_id(&call->source, g_source_remove);
    g_object_unref(call->socket);
    g_byte_array_unref(call->request);
    g_queue_clear_full(&call->unsent, (GDestroyNotify)g_bytes_unref);
    g_free(call);
}

static bool is_full(const struct server *server, enum wait wait)
{
    return server->calls[wait].length >= most_waiting[wait];
}

static void enqueue(struct call *call, enum wait wait)
{
    struct server *server = call->server;
    g_queue_remove(&server->calls[call->wait], call);
    if (is_full(server, wait))
        call_destroy(g_queue_peek_head(&server->calls[wait]));
    call->wait = wait;
    g_queue_push_tail(&server->calls[wait], call);
}

static bool would_block(const GError *error)
{
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK);
}

/* Sends what the socket takes at once, and tells whether to come back with more. */
static bool send_some(struct call *call)
{
    g_autoptr(GBytes) part = g_queue_pop_head(&call->unsent);
    g_autoptr(GError) error = NULL;
    size_t size = g_bytes_get_size(part);
    ssize_t sent = g_socket_send(call->socket, g_bytes_get_data(part, NULL), size, NULL, &error);
    if (sent < 0 && !would_block(error))
        return false;
    size_t done = MAX(sent, 0);
    if (done < size)
        g_queue_push_head(&call->unsent, g_bytes_new_from_bytes(part, done, size - done));
    return !g_queue_is_empty(&call->unsent);
}

static gboolean on_writable(G_GNUC_UNUSED GSocket *socket, G_GNUC_UNUSED GIOCondition condition,
                            void *data)
{
    if (!send_some(data))
        call_destroy(data);
    return G_SOURCE_CONTINUE;
}

void call_reply(struct call *call, json_t *reply, GBytes *pixels)
{
    g_autoptr(json_t) answer = reply ? reply : json_object();
    char *text = json_dumps(answer, JSON_COMPACT | JSON_REAL_PRECISION(6));
    size_t length = strlen(text);
    text[length] = '\n';
    g_queue_push_tail(&call->unsent, g_bytes_new_with_free_func(text, length + 1, free, text));
    if (pixels)
        g_queue_push_tail(&call->unsent, g_bytes_ref(pixels));

    if (!send_some(call) || !call->server) {
        call_destroy(call);
        return;
    }
    enqueue(call, pixels ? WAIT_TO_SEND_PIXELS : WAIT_TO_SEND);
    call->source = watch_socket(call->socket, G_IO_OUT, on_writable, call);
}

void call_refuse(struct call *call, const char *why)
{
    call_reply(call, json_pack("{s:o}", "error", json_text(why)), NULL);
}

static void hand_over(struct call *call, const struct request *request)
{
    struct server *server = call->server;
    if (request->verb == VERB_RELOAD || request->verb == VERB_SCREENSHOT) {
        enum wait wait = request->verb == VERB_RELOAD ? WAIT_FOR_VERDICT : WAIT_FOR_PIXELS;
        if (is_full(server, wait)) {
            call_refuse(call, "too many such commands are waiting already; try again");
            return;
        }
        enqueue(call, wait);
    }
    server->handler(request, call, server->data);
}

static void handle_request(struct call *call)
{
    g_clear_handle_id(&call->source, g_source_remove);
    struct request request;
    g_autoptr(GError) error = NULL;
    const char *bytes = call->request->len ? (const char *)call->request->data : "";
    if (request_parse(&request, bytes, call->request->len, &error))
        hand_over(call, &request);
    else
        call_refuse(call, error->message);
    request_finish(&request);
}

static gboolean on_readable(GSocket *socket, G_GNUC_UNUSED GIOCondition condition, void *data)
{
    struct call *call = data;
    char chunk[4096];
    g_autoptr(GError) error = NULL;
    ssize_t got = 0;
    while (call->request->len <= CONTROL_MAX_REQUEST_BYTES &&
           (got = g_socket_receive(socket, chunk, sizeof chunk, NULL, &error)) > 0)
        g_byte_array_append(call->request, (const uint8_t *)chunk, (unsigned)got);
    if (got >= 0)
        handle_request(call);
    else if (!would_block(error))
        call_destroy(call);
    return G_SOURCE_CONTINUE;
}

static void admit(struct server *server, GSocket *socket)
{
    struct call *call = g_new0(struct call, 1);
    call->socket = socket;
    call->request = g_byte_array_new();
    g_socket_set_blocking(socket, false);
    g_socket_set_timeout(socket, PATIENCE_SECONDS);
    call->server = server;
    call->source = watch_socket(socket, G_IO_IN, on_readable, call);
    enqueue(call, WAIT_FOR_REQUEST);
}

static gboolean retry_accepting(void *server)
{
    server_start(server);
    return G_SOURCE_REMOVE;
}

static gboolean on_client(GSocket *socket, G_GNUC_UNUSED GIOCondition condition, void *data)
{
    struct server *server = data;
    g_autoptr(GError) error = NULL;
    GSocket *client = g_socket_accept(socket, NULL, &error);
    if (client) {
        fault_clear(&server->fault);
        admit(server, client);
    } else if (!would_block(error)) {
        /* Out of descriptors, say. The socket stays readable, so trying at once would spin. */
        fault_raise(&server->fault, "%s: %s", server->path, error->message);
        server->source = g_timeout_add(ACCEPT_RETRY_MS, retry_accepting, server);
        return G_SOURCE_REMOVE;
    }
    return G_SOURCE_CONTINUE;
}

void server_start(struct server *server)
{
    server->source = watch_socket(server->socket, G_IO_IN, on_client, server);
}

struct server *server_create(const char *path, request_handler handler, void *data, GError **error)
{
    GSocket *socket = socket_listen(path, error);
    if (!socket) {
        g_prefix_error(error, "cannot listen on %s: ", path);
        return NULL;
    }
    struct server *server = g_new(struct server, 1);
    *server =
        (struct server){.path = g_strdup(path), .socket = socket, .handler = handler, .data = data};
    return server;
}

void server_destroy(struct server *server)
{
    if (!server)
        return;
    for (int wait = 0; wait < WAIT_KINDS; wait++) {
        for (struct call *call; (call = g_queue_pop_head(&server->calls[wait]));) {
            call->server = NULL;
            if (call->source)
                call_destroy(call);
        }
    }
    g_clear_handle_id(&server->source, g_source_remove);
    unlink(server->path);
    g_object_unref(server->socket);
    fault_clear(&server->fault);
    g_free(server->path);
    g_free(server);
}
