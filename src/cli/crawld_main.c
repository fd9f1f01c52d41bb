#include <stdlib.h>
#include <string.h>

#include "cli/bench.h"
#include "cli/check.h"
#include "cli/command.h"
#include "cli/outputs.h"
#include "cli/render.h"
#include "cli/run.h"
#include "load/loader.h"

static const struct subcommand {
    const char *name;
    int (*main)(int argc, char **argv);
    const char *summary;
} subcommands[] = {
    {"run", run_command, "Play the show on this machine's screens (the default)"},
    {"check", check_command, "List a config's problems, or its running order"},
    {"render", render_command, "Write the show as a picture, an animation or a video"},
    {"outputs", outputs_command, "List cards, connectors, modes and input devices"},
    {"bench", bench_command, "Measure which sizes and rates this board can hold"},
};

/* For an option that is about the program as a whole. */
static void answer_option(int argc, char **argv)
{
    g_autoptr(GString) summary =
        g_string_new("Plays a logo and a text crawl on a sign.\n\nCommands:");

    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        g_string_append_printf(summary, "\n  %-9s %s", subcommands[i].name, subcommands[i].summary);
    const struct command_line line = {
        .arguments = "[COMMAND]",
        .summary = summary->str,
        .epilogue = "\"crawld COMMAND --help\" lists a command's options.",
    };
    command_parse(&line, &argc, &argv);
}

static int start(const char *name, int argc, char **argv)
{
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        if (strcmp(name, subcommands[i].name) == 0) {
            g_autofree char *title = g_strconcat("crawld ", name, NULL);

            g_set_prgname(title);
            return subcommands[i].main(argc, argv);
        }
    }
    return command_usage_error("there is no command \"%s\"; for a running sign's status, reload or "
                               "alert, use crawlctl",
                               name);
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    g_set_prgname("crawld");
    if (argc > 1 && argv[1][0] != '-')
        return start(argv[1], argc - 1, argv + 1);
    if (argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        answer_option(argc, argv);
    return start("run", argc, argv);
}
