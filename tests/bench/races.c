/* `make bench`: the shipped code beside its peers. docs/performance.md explains the tables. */
#include "races.h"

#include <glib/gstdio.h>
#include <stdio.h>

#include "cli/command.h"
#include "load/loader.h"

static bool is_wanted(const char *only, const char *race)
{
    return !only || g_str_equal(only, race);
}

static void remove_folder(const char *folder)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    struct content content = {.seed = 1};
    const char *sizes = "480x320,1366x768,1920x1080,1080x1920,3840x2160";
    const char *only = NULL;
    gboolean quick = false;
    const GOptionEntry options[] = {
        {"sizes", 0, 0, G_OPTION_ARG_STRING, &sizes, "Canvas sizes", "WxH,..."},
        {"only", 0, 0, G_OPTION_ARG_STRING, &only, "One race", "classic|default|logo"},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &quick, "Leave out the slower peers", NULL},
        {"seed", 0, 0, G_OPTION_ARG_INT, &content.seed, "Chooses the text", "N"},
        {"font", 0, 0, G_OPTION_ARG_STRING, &content.font, "The text's font", "NAME"},
        {"crawl", 0, 0, G_OPTION_ARG_STRING, &content.crawl, "In place of the default geometry",
         "SETTINGS"},
        {0},
    };
    command_parse(
        &(struct command_line){.summary = "Times crawld beside its peers.", .options = options},
        &argc, &argv);
    setlinebuf(stdout);
    printf("Processor time for a frame, in milliseconds; kernels: %s\n", stage_kernel_name());

    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("crawld-bench-XXXXXX", &error);
    g_assert_no_error(error);
    content.folder = folder;
    g_auto(GStrv) names = g_strsplit(sizes, ",", -1);
    struct size size;
    for (char **name = names; *name && command_parse_size(*name, &size, &error); name++) {
        if (is_wanted(only, "classic"))
            race_crawl(&content, size, true, quick);
        if (is_wanted(only, "default"))
            race_crawl(&content, size, false, quick);
        if (is_wanted(only, "logo"))
            race_logo(&content, size);
    }
    remove_folder(folder);
    return error ? command_failure(error) : 0;
}
