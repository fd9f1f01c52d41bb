#include "cli/command.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/view.h"

#define DEFAULT_CONFIG "/etc/crawld/crawld.conf"
#define MOST_SECONDS 1e9

static void parse_or_exit(const struct command_line *line, const GOptionEntry *shared, int *argc,
                          char ***argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new(line->arguments);
    g_autoptr(GError) error = NULL;

    g_option_context_set_summary(context, line->summary);
    g_option_context_set_description(context, line->epilogue);
    if (line->options)
        g_option_context_add_main_entries(context, line->options, NULL);
    g_option_context_add_main_entries(context, shared, NULL);
    if (!g_option_context_parse(context, argc, argv, &error))
        exit(command_usage_error("%s", error->message));
}

void command_parse(const struct command_line *line, int *argc, char ***argv)
{
    static char *config_path;
    gboolean version = FALSE;
    const GOptionEntry shared[] = {
        {"config", 'c', 0, G_OPTION_ARG_FILENAME, &config_path,
         "The config file (default: " DEFAULT_CONFIG ")", "FILE"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
        G_OPTION_ENTRY_NULL,
    };

    /* Arguments and messages are UTF-8, like every file that we read, whatever the locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    parse_or_exit(line, line->config_path ? shared : shared + 1, argc, argv);
    if (version) {
        printf("%.*s " CRAWLD_VERSION "\n", (int)strcspn(g_get_prgname(), " "), g_get_prgname());
        exit(EXIT_SUCCESS);
    }
    if (!line->arguments && *argc > 1)
        exit(command_usage_error("unexpected argument \"%s\"%s", (*argv)[1],
                                 line->config_path ? "; a config file goes after -c" : ""));
    if (line->config_path)
        *line->config_path = config_path ? config_path : DEFAULT_CONFIG;
}

int command_usage_error(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\nTry \"%s --help\".\n", g_get_prgname(), message, g_get_prgname());
    return EXIT_USAGE;
}

int command_failure(const GError *error)
{
    fprintf(stderr, "%s\n", error->message);
    return EXIT_FAILURE;
}

static bool parse_side(const char *text, int *side)
{
    guint64 value = 0;
    bool valid = g_ascii_string_to_unsigned(text, 10, 1, VIEW_MAX_SIDE, &value, NULL);

    *side = (int)value;
    return valid;
}

bool command_parse_size(const char *text, struct size *size, GError **error)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);

    if (g_strv_length(sides) == 2 && parse_side(sides[0], &size->width) &&
        parse_side(sides[1], &size->height))
        return true;
    return fail(error, "\"%s\" is not a size; write it like 1920x1080, each side from 1 to %d",
                text, VIEW_MAX_SIDE);
}

bool command_parse_number(const char *option, const char *text, double least, double most,
                          double *number, GError **error)
{
    char *end;

    *number = g_ascii_strtod(text, &end);
    if (end != text && !*end && *number >= least && *number <= most)
        return true;
    return fail(error, "%s is \"%s\"; expected a number from %g to %.0f, such as 12.5", option,
                text, least, most);
}

bool command_parse_seconds(const char *option, const char *text, int64_t *ns, GError **error)
{
    double seconds;

    if (!command_parse_number(option, text, 0, MOST_SECONDS, &seconds, error))
        return false;
    *ns = llround(seconds * NS_PER_SECOND);
    return true;
}
