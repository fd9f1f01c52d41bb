#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <glib/gstdio.h>
#include <png.h>

#include "control/duration.h"
#include "control/picture.h"
#include "daemon/alert.h"

static void durations_are_read_as_people_type_them(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *text;
        int seconds;
    } cases[] = {{"90s", 90},       {"10m", 600},   {" 10 Min ", 600},
                 {"1h30m", 5400},   {"2d", 172800}, {"1.5 hours", 5400},
                 {"1 h 5 s", 3605}, {"Forever", 0}, {"366d", 31622400}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int seconds = -1;
        assert_true(duration_parse(cases[i].text, &seconds, NULL));
        assert_int_equal(seconds, cases[i].seconds);
    }
}

static void doubtful_durations_are_refused(G_GNUC_UNUSED void **state)
{
    static const char *const cases[] = {"",    "0",   "-5m",     "1h30", "1:30", "1,5h",
                                        "m",   "1e3", "nan",     "367d", "0.1s", "1..h",
                                        "5ms", "5 5", "1 month", "5"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int seconds;
        if (duration_parse(cases[i], &seconds, NULL))
            fail_msg("\"%s\" was accepted", cases[i]);
    }
}

static void durations_are_written_in_their_two_largest_units(G_GNUC_UNUSED void **state)
{
    static const struct {
        int seconds;
        const char *text;
    } cases[] = {{0, "0 s"}, {59, "59 s"}, {61, "1 min 1 s"}, {3600, "1 h"}, {273661, "3 d 4 h"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = duration_format(cases[i].seconds);
        assert_string_equal(text, cases[i].text);
    }
}

static bool parses(const char *json)
{
    struct request request;
    bool parsed = request_parse(&request, json, strlen(json), NULL);
    request_finish(&request);
    return parsed;
}

static void daemon_checks_requests_for_itself(G_GNUC_UNUSED void **state)
{
    assert_true(parses("{\"verb\": \"alert\", \"text\": \"a\", \"seconds\": 31622400}"));
    assert_false(parses("{\"verb\": \"alert\", \"text\": \"a\", \"seconds\": 31622401}"));
    assert_false(parses("{\"verb\": \"alert\", \"text\": \"a\", \"seconds\": 4294967297}"));
    assert_false(parses("{\"verb\": \"alert\", \"text\": \"a\", \"seconds\": -1}"));
    assert_false(parses("{\"verb\": \"alert\", \"text\": \" \\u200b\"}"));
    assert_false(parses("{\"verb\": \"alert\", \"text\": \"a\\u0000b\"}"));
    assert_false(parses("{\"verb\": \"screen\"}"));
    /* Ignoring a misspelt dry_run would put the files live. */
    assert_false(parses("{\"verb\": \"reload\", \"dryrun\": true}"));
}

/* -1 if it does not come back. */
static int restored_seconds(const char *saved, int64_t now)
{
    int seconds = 0;
    g_autofree char *text = alert_restore(saved, strlen(saved), now, &seconds);
    return text ? seconds : -1;
}

static void saved_alert_keeps_its_time_whatever_the_clock_says(G_GNUC_UNUSED void **state)
{
    const char *minute = "{\"version\": 1, \"text\": \"a\", \"raised\": 1000, \"seconds\": 60}";
    assert_int_equal(restored_seconds(minute, 1059), 1);
    assert_int_equal(restored_seconds(minute, 1060), -1);
    assert_int_equal(restored_seconds(minute, 0), 60);
    const char *lasting = "{\"version\": 1, \"text\": \"a\", \"raised\": 1000, \"seconds\": 0}";
    assert_int_equal(restored_seconds(lasting, INT64_MAX), 0);
    assert_int_equal(restored_seconds("{\"version\": 1, \"text\": \"a\", \"rai", 1000), -1);
}

static void screenshot_of_a_16_bit_screen_has_full_range_colors(G_GNUC_UNUSED void **state)
{
    const uint16_t rows[2][3] = {{0xf800, 0x07e0, 0x1234}, {0x001f, 0x8410, 0x1234}};
    struct view view = view_make((struct size){2, 2}, 0, PIXEL_RGB565, 0, NULL);
    g_autoptr(json_t) description = picture_describe(&view, sizeof rows[0]);
    g_autoptr(GBytes) pixels = g_bytes_new(rows, sizeof rows);
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_true(picture_save(description, pixels, false, path, NULL));

    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t got[12];
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_int_equal(PNG_IMAGE_SIZE(image), sizeof got);
    assert_true(png_image_finish_read(&image, NULL, got, 0, NULL));
    assert_memory_equal(got, ((uint8_t[]){255, 0, 0, 0, 255, 0, 0, 0, 255, 132, 130, 132}), 12);

    g_autoptr(GBytes) cut_short = g_bytes_new(rows, sizeof rows - 1);
    assert_false(picture_save(description, cut_short, false, path, NULL));
    g_unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(durations_are_read_as_people_type_them),
        cmocka_unit_test(doubtful_durations_are_refused),
        cmocka_unit_test(durations_are_written_in_their_two_largest_units),
        cmocka_unit_test(daemon_checks_requests_for_itself),
        cmocka_unit_test(saved_alert_keeps_its_time_whatever_the_clock_says),
        cmocka_unit_test(screenshot_of_a_16_bit_screen_has_full_range_colors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
