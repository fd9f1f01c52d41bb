#include "control/socket.h"

#include <errno.h>
#include <gio/gunixsocketaddress.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/error.h"

static GSocket *open_socket(const char *path, GError **error)
{
    /* GIO would cut the path short in silence. */
    size_t limit = sizeof((struct sockaddr_un){0}.sun_path) - 1;
    if (!*path || strlen(path) > limit) {
        fail(error, "a socket's path must be 1 to %zu bytes long", limit);
        return NULL;
    }
    return g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_DEFAULT,
                        error);
}

GSocket *socket_connect(const char *path, unsigned timeout_seconds, GError **error)
{
    g_autoptr(GSocket) socket = open_socket(path, error);
    if (!socket)
        return NULL;
    g_socket_set_timeout(socket, timeout_seconds);
    g_autoptr(GSocketAddress) address = g_unix_socket_address_new(path);
    return g_socket_connect(socket, address, NULL, error) ? g_steal_pointer(&socket) : NULL;
}

static bool remove_stale_socket(const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return fail(error, "it exists and is not a socket");
    g_autoptr(GError) why = NULL;
    g_autoptr(GSocket) live = socket_connect(path, 1, &why);
    if (!g_error_matches(why, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
        return fail(error, "another crawld is running there");
    return unlink(path) == 0 || fail(error, "%s", g_strerror(errno));
}

GSocket *socket_listen(const char *path, GError **error)
{
    g_autoptr(GSocket) socket = open_socket(path, error);
    if (!socket || !remove_stale_socket(path, error))
        return NULL;
    g_autoptr(GSocketAddress) address = g_unix_socket_address_new(path);
    if (!g_socket_bind(socket, address, false, error))
        return NULL;
    /* Nobody can connect before listen(), so the umask's mode is never in force. */
    if (chmod(path, 0660) != 0) {
        fail(error, "%s", g_strerror(errno));
        return NULL;
    }
    g_socket_set_listen_backlog(socket, SOMAXCONN);
    g_socket_set_blocking(socket, false);
    return g_socket_listen(socket, error) ? g_steal_pointer(&socket) : NULL;
}
