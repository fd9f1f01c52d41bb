#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <glib/gstdio.h>
#include <unistd.h>

#include "base/sandbox.h"

static void only_paths_inside_a_listed_folder_are_hidden(G_GNUC_UNUSED void **state)
{
    g_unsetenv("CRAWLD_HIDDEN");
    assert_string_equal(sandbox_hint("/away/a"), "");
    g_setenv("CRAWLD_HIDDEN", "/gone:/away", true);
    assert_non_null(strstr(sandbox_hint("/away/a"), "sandbox"));
    assert_non_null(strstr(sandbox_hint("/etc/../gone/a"), "sandbox"));
    assert_string_equal(sandbox_hint("/awayday/a"), "");
}

static void links_are_followed_into_hidden_folders_but_not_round_loops(G_GNUC_UNUSED void **state)
{
    g_setenv("CRAWLD_HIDDEN", "/away", true);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *link = g_build_filename(folder, "link", NULL);
    g_autofree char *file = g_build_filename(link, "a.txt", NULL);
    assert_int_equal(symlink("/away/pi", link), 0);
    assert_non_null(strstr(sandbox_hint(file), "sandbox"));
    g_unlink(link);
    assert_int_equal(symlink("link", link), 0);
    assert_string_equal(sandbox_hint(file), "");
    g_unlink(link);
    g_rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_paths_inside_a_listed_folder_are_hidden),
        cmocka_unit_test(links_are_followed_into_hidden_folders_but_not_round_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
