#include "cli/run.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/log.h"
#include "cli/command.h"
#include "control/protocol.h"
#include "daemon/daemon.h"
#include "display/console.h"

/* The service's socket for whoever may make it, and else one of the user's own. */
static char *default_socket(void)
{
    g_autofree char *system_folder = g_path_get_dirname(CONTROL_SYSTEM_SOCKET);
    bool is_system = geteuid() == 0 || access(system_folder, W_OK) == 0;
    char *path = is_system ? g_strdup(CONTROL_SYSTEM_SOCKET) : control_user_socket();
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0750);
    return path;
}

static char *prepare_state_directory(const char *given)
{
    if (!given)
        return NULL;
    char *path = g_canonicalize_filename(given, NULL);
    if (g_mkdir_with_parents(path, 0750) != 0)
        log_warning("%s: %s; nothing will outlive a restart", path, g_strerror(errno));
    return path;
}

int run_command(int argc, char **argv)
{
    const char *config = NULL;
    g_autofree char *socket_path = NULL, *state = NULL, *headless = NULL;
    gboolean restore_console = FALSE;
    const GOptionEntry entries[] = {
        {"socket", 0, 0, G_OPTION_ARG_FILENAME, &socket_path,
         "Where crawlctl reaches it (default: " CONTROL_SYSTEM_SOCKET ")", "PATH"},
        {"state-dir", 0, 0, G_OPTION_ARG_FILENAME, &state,
         "Keep the last good show and any alert here (default: nowhere)", "FOLDER"},
        {"headless", 0, 0, G_OPTION_ARG_STRING, &headless, "Play on a display in memory",
         "WxH[@HZ]"},
        {"restore-console", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &restore_console, "", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .summary = "Plays the show in the foreground. SIGHUP reloads it; q or Ctrl-C quits.",
        .options = entries,
        .config_path = &config,
    };
    command_parse(&line, &argc, &argv);
    if (restore_console) {
        console_restore();
        return EXIT_SUCCESS;
    }
    struct mode_request mode = {0};
    if (headless && (!mode_request_parse(headless, &mode) || !mode.size.width))
        return command_usage_error("--headless is \"%s\"; expected a mode like 1920x1080@60",
                                   headless);

    /* A log that nobody reads any more is no reason to go dark. */
    signal(SIGPIPE, SIG_IGN);
#ifdef __GLIBC__
    /* Left to adapt, this rises to the size of a screenshot, which then stays resident. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
    if (!socket_path)
        socket_path = default_socket();
    g_autofree char *config_path = g_canonicalize_filename(config, NULL);
    g_autofree char *state_directory = prepare_state_directory(state);
    const struct daemon_options options = {
        .config_path = config_path,
        .socket_path = socket_path,
        .state_directory = state_directory,
        .headless = headless ? &mode : NULL,
    };
    g_autoptr(GError) error = NULL;
    return daemon_run(&options, &error) ? EXIT_SUCCESS : command_failure(error);
}
