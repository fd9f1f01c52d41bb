#include "daemon/terminal.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <termios.h>
#include <unistd.h>

struct terminal {
    struct termios original;
    unsigned source;
    GSourceFunc quit;
    void *data;
};

bool terminal_is_attached(void)
{
    int fd = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0)
        close(fd);
    return fd >= 0;
}

/* A background job that reads or sets its terminal is stopped. */
static bool is_in_foreground(void)
{
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

static gboolean on_typed(int fd, G_GNUC_UNUSED GIOCondition condition, void *data)
{
    struct terminal *terminal = data;
    char typed;
    if (!is_in_foreground() || read(fd, &typed, 1) != 1) {
        terminal->source = 0;
        return G_SOURCE_REMOVE;
    }
    if (g_ascii_tolower(typed) == 'q')
        terminal->quit(terminal->data);
    return G_SOURCE_CONTINUE;
}

struct terminal *terminal_create(GSourceFunc quit, void *data)
{
    struct termios mode;
    if (!is_in_foreground() || tcgetattr(STDIN_FILENO, &mode) != 0)
        return NULL;
    struct terminal *terminal = g_new(struct terminal, 1);
    *terminal = (struct terminal){.original = mode, .quit = quit, .data = data};
    mode.c_lflag &= ~(ICANON | ECHO);
    mode.c_cc[VMIN] = mode.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    terminal->source = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP, on_typed, terminal);
    return terminal;
}

void terminal_destroy(struct terminal *terminal)
{
    if (!terminal)
        return;
    g_clear_handle_id(&terminal->source, g_source_remove);
    if (is_in_foreground())
        tcsetattr(STDIN_FILENO, TCSANOW, &terminal->original);
    g_free(terminal);
}
