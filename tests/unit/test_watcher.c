#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <gio/gio.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "daemon/watcher.h"

#define QUIET_MS 20

static char *folder;
static struct watcher *watcher;
static int stirs, settles;

static void shell(const char *script)
{
    const char *argv[] = {"/bin/sh", "-ec", script, NULL};
    int status = -1;
    g_spawn_sync(folder, (char **)argv, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL);
    assert_int_equal(status, 0);
}

static void on_stirred(G_GNUC_UNUSED void *data)
{
    stirs++;
}

static void on_settled(G_GNUC_UNUSED void *data)
{
    settles++;
}

static int set_up(G_GNUC_UNUSED void **state)
{
    folder = g_dir_make_tmp(NULL, NULL);
    shell("mkdir -p v1/drop v2 other; touch v1/a v2/a other/real v1/drop/old; ln -s v1 now;"
          "ln -s ../other/real v1/link");
    watcher = watcher_create(QUIET_MS, on_stirred, on_settled, NULL);
    return 0;
}

static int tear_down(G_GNUC_UNUSED void **state)
{
    watcher_destroy(watcher);
    shell("rm -r \"$PWD\"");
    g_free(folder);
    return 0;
}

static void run_pending(void)
{
    while (g_main_context_iteration(NULL, false))
        continue;
}

static gboolean give_up(G_GNUC_UNUSED void *data)
{
    fail_msg("no change was reported");
    return G_SOURCE_REMOVE;
}

static void await_settling(void)
{
    unsigned deadline = g_timeout_add_seconds(20, give_up, NULL);
    while (!settles)
        g_main_context_iteration(NULL, true);
    g_source_remove(deadline);
    stirs = settles = 0;
}

/* Returns once the watches are in place: a new path, read long ago, is then reported. */
static void follow(const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *marker = g_strdup_printf("%s/marker%u", folder, g_random_int());
    assert_true(g_file_set_contents_full(marker, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    watcher_follow(watcher, (const char *[]){path, marker, NULL}, 0);
    await_settling();
}

static void every_way_of_changing_a_path_is_noticed(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"v1/a", "echo in place > v1/a"},
        {"v1/a", "echo renamed > v1/.a.tmp; mv v1/.a.tmp v1/a"},
        {"v1/a", "chmod 600 v1/a"},
        {"v1/link", "echo target > other/real"},
        {"now/link", "rm other/real"},
        {"v1/drop", "touch v1/drop/new"},
        {"v1/drop", "echo more >> v1/drop/old"},
        {"v1/drop", "rm v1/drop/old"},
        {"v1/missing/b", "mkdir v1/missing"},
        {"now/a", "ln -s v2 next; mv -T next now"},
        {"v2/a", "mv v2 v3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        follow(cases[i][0]);
        shell(cases[i][1]);
        await_settling();
    }
}

static void other_files_and_reading_are_not_changes(G_GNUC_UNUSED void **state)
{
    follow("v2/a");
    follow("v1/drop");
    shell("echo > v2/a; echo > v1/a; echo > v1/drop/.swap; cat v1/drop/old; ls v1/drop >/dev/null");
    run_pending();
    assert_int_equal(stirs, 0);
}

static void file_left_open_by_its_writer_is_given_longer(G_GNUC_UNUSED void **state)
{
    follow("v1/a");
    g_autofree char *path = g_build_filename(folder, "v1/a", NULL);
    int64_t began = clock_now_ns();
    FILE *upload = fopen(path, "w");
    await_settling();
    assert_true(clock_now_ns() - began >= 10 * NS_PER_MS * QUIET_MS);
    assert_int_equal(fclose(upload), 0);
}

static void loop_of_links_is_survived(G_GNUC_UNUSED void **state)
{
    shell("ln -s b/x a; ln -s a/y b");
    follow("a/z");
    shell("rm b");
    await_settling();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_way_of_changing_a_path_is_noticed, set_up, tear_down),
        cmocka_unit_test_setup_teardown(other_files_and_reading_are_not_changes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(file_left_open_by_its_writer_is_given_longer, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(loop_of_links_is_survived, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
