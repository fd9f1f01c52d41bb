#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdio.h>
#include <unistd.h>

#include "base/log.h"

#define THREADS 4
#define LINES_EACH 5000

static int real_stderr;
static FILE *logged;

static int capture(G_GNUC_UNUSED void **state)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    real_stderr = dup(STDERR_FILENO);
    dup2(ends[1], STDERR_FILENO);
    close(ends[1]);
    logged = fdopen(ends[0], "r");
    return 0;
}

static int release(G_GNUC_UNUSED void **state)
{
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    return fclose(logged);
}

static const char *next_line(void)
{
    static char line[200];
    assert_non_null(fgets(line, sizeof line, logged));
    return line;
}

static void text_cannot_forge_a_line_or_steer_a_terminal(G_GNUC_UNUSED void **state)
{
    log_warning("%s", "café\n<2>\x1b[2J\xc2\x9b\xff %s");
    assert_string_equal(next_line(), "warning: café\\x0a<2>\\x1b[2J\\x9b\xef\xbf\xbd %s\n");
}

static void each_problem_gets_its_own_line(G_GNUC_UNUSED void **state)
{
    log_problems("one\ntwo\n");
    log_info("end");
    assert_string_equal(next_line(), "error: one\n");
    assert_string_equal(next_line(), "error: two\n");
    assert_string_equal(next_line(), "end\n");
}

static void lasting_fault_is_logged_once_each_time_it_begins(G_GNUC_UNUSED void **state)
{
    struct fault fault = {0};
    for (int i = 0; i < 100; i++)
        fault_raise(&fault, "fault %d", i / 50);
    fault_clear(&fault);
    fault_raise(&fault, "fault 1");
    fault_clear(&fault);
    log_info("end");
    assert_string_equal(next_line(), "warning: fault 0\n");
    assert_string_equal(next_line(), "warning: fault 1\n");
    assert_string_equal(next_line(), "warning: fault 1\n");
    assert_string_equal(next_line(), "end\n");
}

static void *chatter(G_GNUC_UNUSED void *data)
{
    for (int i = 0; i < LINES_EACH; i++)
        log_info("far more lines than a pipe and the backlog hold together");
    return NULL;
}

static void stalled_reader_blocks_nobody_and_every_line_is_accounted_for(G_GNUC_UNUSED void **state)
{
    log_start_background();
    GThread *threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = g_thread_new("chatter", chatter, NULL);
    for (int i = 0; i < THREADS; i++)
        g_thread_join(threads[i]);

    int64_t written = 0, dropped = 0;
    while (written + dropped < (int64_t)THREADS * LINES_EACH) {
        const char *line = next_line();
        if (g_str_has_prefix(line, "warning: "))
            dropped += g_ascii_strtoll(line + strlen("warning: "), NULL, 10);
        else
            written++;
    }
    log_stop_background();
    assert_true(dropped > 0);
    assert_int_equal(written + dropped, THREADS * LINES_EACH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(text_cannot_forge_a_line_or_steer_a_terminal, capture,
                                        release),
        cmocka_unit_test_setup_teardown(each_problem_gets_its_own_line, capture, release),
        cmocka_unit_test_setup_teardown(lasting_fault_is_logged_once_each_time_it_begins, capture,
                                        release),
        cmocka_unit_test_setup_teardown(
            stalled_reader_blocks_nobody_and_every_line_is_accounted_for, capture, release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
