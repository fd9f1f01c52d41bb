#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/timex.h>
#include <unistd.h>

#include "base/error.h"
#include "base/log.h"
#include "cli/command.h"
#include "config/file.h"
#include "control/client.h"
#include "control/duration.h"
#include "control/metrics.h"
#include "control/picture.h"
#include "control/report.h"

#define DEFAULT_ALERT_TIME "1h"
/* The kernel lets its error bound grow to this once NTP stops; timedatectl asks the same. */
#define UNSYNCHRONIZED_ERROR_US 16000000

static struct {
    char *socket, *output, *connector, *duration;
    gboolean json, prometheus, dry_run, upright, clear;
} options;

static const GOptionEntry entries[] = {
    {"socket", 0, 0, G_OPTION_ARG_FILENAME, &options.socket,
     "The daemon's socket (default: " CONTROL_SYSTEM_SOCKET ")", "PATH"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &options.json, "status: print JSON", NULL},
    {"prometheus", 0, 0, G_OPTION_ARG_NONE, &options.prometheus, "status: print metrics", NULL},
    {"dry-run", 0, 0, G_OPTION_ARG_NONE, &options.dry_run, "reload: only say if it would work",
     NULL},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output, "screenshot: the PNG to write",
     "FILE"},
    {"screen", 0, 0, G_OPTION_ARG_STRING, &options.connector,
     "screenshot: which screen (default: the first)", "CONNECTOR"},
    {"upright", 0, 0, G_OPTION_ARG_NONE, &options.upright, "screenshot: undo display.rotate", NULL},
    {"for", 0, 0, G_OPTION_ARG_STRING, &options.duration,
     "alert: how long, like 10m or forever (default: " DEFAULT_ALERT_TIME ")", "DURATION"},
    {"clear", 0, 0, G_OPTION_ARG_NONE, &options.clear, "alert: end it", NULL},
    G_OPTION_ENTRY_NULL,
};

static const char summary[] =
    "Asks a running crawld.\n\n"
    "Verbs:\n"
    "  status              Say what plays; exit 1 if the sign is not healthy\n"
    "  reload              Read the config and its files again; exit 1 if they are rejected\n"
    "  screenshot -o FILE  Save what the screen shows\n"
    "  next, previous      Go to another message\n"
    "  pause, resume       Stop the show where it is, and let it go on\n"
    "  intro               Play the logo again\n"
    "  alert TEXT          Cover every screen with a notice; - reads standard input\n"
    "  screen on|off|auto  Override display.hours, or go back to them";

/* Takes `request`. Prints why, if the result is NULL. */
static json_t *ask(json_t *request, GBytes **pixels)
{
    g_autoptr(json_t) owned = request;
    g_autoptr(GError) error = NULL;
    json_t *reply = client_call(options.socket, owned, pixels, &error);
    if (!reply)
        log_problems(error->message);
    return reply;
}

static int tell(json_t *request)
{
    g_autoptr(json_t) reply = ask(request, NULL);
    return reply ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Asked here, since the service's sandbox forbids the call that both reads and sets the clock. */
static bool clock_is_synchronized(void)
{
    struct timex state = {0};
    return ntp_adjtime(&state) >= 0 && state.maxerror < UNSYNCHRONIZED_ERROR_US;
}

static int run_status(G_GNUC_UNUSED char **words)
{
    if (options.json && options.prometheus)
        return command_usage_error("give either --json or --prometheus");
    g_autoptr(json_t) status = ask(json_pack("{s:s}", "verb", "status"), NULL);
    json_object_set_new(json_object_get(status, "clock"), "synchronized",
                        json_boolean(clock_is_synchronized()));
    if (status && options.json) {
        json_dumpf(status, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else if (status || options.prometheus) {
        g_autofree char *text = options.prometheus ? metrics_format(status) : report_format(status);
        printf("%s", text);
    }
    return json_is_true(json_object_get(status, "healthy")) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_reload(G_GNUC_UNUSED char **words)
{
    g_autoptr(json_t) reply =
        ask(json_pack("{s:s, s:b}", "verb", "reload", "dry_run", options.dry_run), NULL);
    if (!reply)
        return EXIT_FAILURE;
    const json_t *warnings = json_object_get(reply, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        log_warning("%s", json_string_value(json_array_get(warnings, i)));
    printf("%s; content_hash %s\n", options.dry_run ? "Would be accepted" : "Reloaded",
           json_get_text(reply, "content_hash"));
    return EXIT_SUCCESS;
}

static int run_screenshot(G_GNUC_UNUSED char **words)
{
    g_autofree char *lower = g_ascii_strdown(options.output ? options.output : "", -1);
    if (!g_str_has_suffix(lower, ".png"))
        return command_usage_error("screenshot needs -o and a name that ends in .png");
    g_autoptr(GBytes) pixels = NULL;
    g_autoptr(json_t) reply = ask(
        json_pack("{s:s, s:s*}", "verb", "screenshot", "connector", options.connector), &pixels);
    if (!reply)
        return EXIT_FAILURE;
    g_autoptr(GError) error = NULL;
    return picture_save(reply, pixels, options.upright, options.output, &error)
               ? EXIT_SUCCESS
               : command_failure(error);
}

/* Reads one byte more than an alert may have, so that an endless stream is refused at once. */
static GBytes *read_alert(char **words)
{
    if (*words && (strcmp(*words, "-") != 0 || words[1])) {
        char *joined = g_strjoinv(" ", words);
        return g_bytes_new_take(joined, strlen(joined));
    }
    char typed[ALERT_MAX_BYTES + 1];
    return g_bytes_new(typed, fread(typed, 1, sizeof typed, stdin));
}

static char *decode_alert(GBytes *typed, GError **error)
{
    if (!alert_length_check(g_bytes_get_size(typed), error))
        return NULL;
    int bad_line;
    g_autofree char *text = file_decode_text(typed, NULL, &bad_line, NULL);
    if (!text) {
        fail(error, "the alert is not UTF-8 text; convert it, for example with iconv");
        return NULL;
    }
    return alert_text_check(g_strstrip(text), error) ? g_steal_pointer(&text) : NULL;
}

static int run_alert(char **words)
{
    char **given = words + 1;
    if (options.clear)
        return *given || options.duration ? command_usage_error("--clear takes no text or time")
                                          : tell(json_pack("{s:s}", "verb", "clear-alert"));
    if (!*given && isatty(STDIN_FILENO))
        return command_usage_error("alert needs a text, - for standard input, or --clear");
    g_autoptr(GError) error = NULL;
    int seconds;
    if (!duration_parse(options.duration ? options.duration : DEFAULT_ALERT_TIME, &seconds, &error))
        return command_usage_error("%s", error->message);
    g_autoptr(GBytes) typed = read_alert(given);
    g_autofree char *text = decode_alert(typed, &error);
    if (!text)
        return command_failure(error);
    return tell(json_pack("{s:s, s:s, s:i}", "verb", "alert", "text", text, "seconds", seconds));
}

static int run_screen(char **words)
{
    enum screen_power power;
    if (!words[1] || !screen_power_parse(words[1], &power, NULL))
        return command_usage_error("screen needs on, off or auto");
    return tell(json_pack("{s:s, s:s}", "verb", "screen", "power", words[1]));
}

static int run_action(char **words)
{
    return tell(json_pack("{s:s}", "verb", words[0]));
}

static const struct verb_entry {
    const char *name;
    int (*run)(char **words);
    unsigned most_arguments;
} verbs[] = {
    {"status", run_status, 0}, {"reload", run_reload, 0},   {"screenshot", run_screenshot, 0},
    {"next", run_action, 0},   {"previous", run_action, 0}, {"pause", run_action, 0},
    {"resume", run_action, 0}, {"intro", run_action, 0},    {"alert", run_alert, G_MAXINT},
    {"screen", run_screen, 1},
};

/* An option that belongs to another verb, or NULL. Its help begins with its verb. */
static const GOptionEntry *find_stray_option(const char *verb)
{
    g_autofree char *prefix = g_strconcat(verb, ":", NULL);
    for (const GOptionEntry *entry = entries + 1; entry->long_name; entry++) {
        bool given = entry->arg == G_OPTION_ARG_NONE ? *(gboolean *)entry->arg_data
                                                     : *(char **)entry->arg_data != NULL;
        if (given && !g_str_has_prefix(entry->description, prefix))
            return entry;
    }
    return NULL;
}

static int dispatch(char **words)
{
    if (!*words)
        return command_usage_error("a verb is needed, such as status");
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        if (strcmp(words[0], verbs[i].name) != 0)
            continue;
        const GOptionEntry *stray = find_stray_option(words[0]);
        if (stray)
            return command_usage_error("--%s does not go with %s", stray->long_name, words[0]);
        if (g_strv_length(words + 1) > verbs[i].most_arguments)
            return command_usage_error("unexpected argument \"%s\"",
                                       words[1 + verbs[i].most_arguments]);
        return verbs[i].run(words);
    }
    return command_usage_error("there is no verb \"%s\"; to check or render a config, use crawld",
                               words[0]);
}

int main(int argc, char **argv)
{
    g_set_prgname("crawlctl");
    command_parse(
        &(struct command_line){.arguments = "VERB", .summary = summary, .options = entries}, &argc,
        &argv);
    /* GLib leaves "--" in place when something that looks like an option follows it. */
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--") == 0) {
            memmove(argv + i, argv + i + 1, (argc - i) * sizeof *argv);
            break;
        }
    }
    int code = dispatch(argv + 1);
    if (fflush(stdout) == 0)
        return code;
    log_error("standard output: %s", g_strerror(errno));
    return EXIT_FAILURE;
}
