#include "control/client.h"

#include <stdlib.h>

#include "base/error.h"
#include "control/socket.h"

#define ANSWER_SECONDS 10
/* A reload may wait for the load before it, and each may run to the loader's time cap. */
#define RELOAD_SECONDS 600
#define CHUNK_BYTES 262144

/* The user's own daemon if one is running, and otherwise the service. */
static char *usual_socket(void)
{
    g_autofree char *own = control_user_socket();
    g_autoptr(GSocket) live = socket_connect(own, 1, NULL);
    return live ? g_steal_pointer(&own) : g_strdup(CONTROL_SYSTEM_SOCKET);
}

static GByteArray *exchange(const char *path, const json_t *request, GError **error)
{
    bool is_reload = g_strcmp0(json_get_text(request, "verb"), "reload") == 0;
    g_autoptr(GSocket) socket =
        socket_connect(path, is_reload ? RELOAD_SECONDS : ANSWER_SECONDS, error);
    if (!socket)
        return NULL;

    g_autoptr(GSocketConnection) connection = g_socket_connection_factory_create_connection(socket);
    char *text = json_dumps(request, JSON_COMPACT);
    bool sent = g_output_stream_write_all(g_io_stream_get_output_stream(G_IO_STREAM(connection)),
                                          text, strlen(text), NULL, NULL, error);
    free(text);
    if (!sent || !g_socket_shutdown(socket, false, true, error))
        return NULL;

    g_autoptr(GByteArray) answer = g_byte_array_new();
    for (ssize_t got = 1; got > 0;) {
        unsigned length = answer->len;
        g_byte_array_set_size(answer, length + CHUNK_BYTES);
        got = g_socket_receive(socket, (char *)answer->data + length, CHUNK_BYTES, NULL, error);
        if (got < 0)
            return NULL;
        g_byte_array_set_size(answer, length + (unsigned)got);
    }
    return g_steal_pointer(&answer);
}

static void explain(const char *path, const GError *why, GError **error)
{
    if (g_error_matches(why, G_IO_ERROR, G_IO_ERROR_NOT_FOUND) ||
        g_error_matches(why, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
        fail(error, "%s: crawld is not running; see `systemctl status crawld`", path);
    else if (g_error_matches(why, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
        fail(error, "%s: permission denied; use sudo, or join the group crawld", path);
    else if (g_error_matches(why, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
        fail(error, "%s: crawld does not answer; see `journalctl -u crawld`", path);
    else
        fail(error, "%s: %s", path, why->message);
}

json_t *client_call(const char *path, const json_t *request, GBytes **pixels, GError **error)
{
    g_autofree char *chosen = path ? g_strdup(path) : usual_socket();
    g_autoptr(GError) why = NULL;
    GByteArray *received = exchange(chosen, request, &why);
    if (!received) {
        explain(chosen, why, error);
        return NULL;
    }

    g_autoptr(GBytes) answer = g_byte_array_free_to_bytes(received);
    size_t size;
    const char *bytes = g_bytes_get_data(answer, &size);
    const char *end = memchr(bytes, '\n', size);
    size_t line = end ? end + 1 - bytes : 0;
    g_autoptr(json_t) reply = json_loadb(bytes, line, 0, NULL);
    if (!json_is_object(reply)) {
        fail(error, "%s: crawld hung up without an answer; see `journalctl -u crawld`", chosen);
        return NULL;
    }
    if (json_get_text(reply, "error")) {
        fail(error, "%s", json_get_text(reply, "error"));
        return NULL;
    }
    if (pixels)
        *pixels = g_bytes_new_from_bytes(answer, line, size - line);
    return g_steal_pointer(&reply);
}
