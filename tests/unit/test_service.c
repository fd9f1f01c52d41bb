#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <glib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "daemon/service.h"

struct pulse {
    bool alive;
    int times_asked;
};

static bool is_alive(void *data)
{
    struct pulse *pulse = data;
    pulse->times_asked++;
    return pulse->alive;
}

/* Binding to no name makes the kernel choose an abstract one. */
static int listen_as_systemd(void)
{
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t length = sizeof address;
    assert_int_equal(bind(fd, (struct sockaddr *)&address, sizeof address.sun_family), 0);
    assert_int_equal(getsockname(fd, (struct sockaddr *)&address, &length), 0);
    address.sun_path[0] = '@';
    g_setenv("NOTIFY_SOCKET", address.sun_path, true);
    return fd;
}

static int feeds_in_three_turns(int systemd, struct pulse *pulse, bool alive)
{
    *pulse = (struct pulse){.alive = alive};
    while (pulse->times_asked < 3)
        g_main_context_iteration(NULL, true);
    int feeds = 0;
    for (char text[64] = ""; recv(systemd, text, sizeof text - 1, 0) > 0;)
        feeds += strcmp(text, "WATCHDOG=1") == 0;
    return feeds;
}

static void watchdog_goes_hungry_while_frames_have_stopped(G_GNUC_UNUSED void **state)
{
    int systemd = listen_as_systemd();
    g_setenv("WATCHDOG_USEC", "8000", true);
    g_unsetenv("WATCHDOG_PID");
    struct pulse pulse;
    struct service *service = service_create(is_alive, &pulse);
    assert_int_equal(feeds_in_three_turns(systemd, &pulse, true), 3);
    assert_int_equal(feeds_in_three_turns(systemd, &pulse, false), 0);
    assert_int_equal(feeds_in_three_turns(systemd, &pulse, true), 3);
    service_destroy(service);
    close(systemd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(watchdog_goes_hungry_while_frames_have_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
