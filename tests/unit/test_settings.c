#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "config/schema.h"
#include "config/settings.h"
#include "config/value.h"

#define PATH "/show/crawld.conf"
#define HELLO "messages = ( { text = \"Hello\"; } );"

/* Its problems, one a line; empty if it is accepted. */
static char *problems_of(const char *text)
{
    g_autoptr(GPtrArray) problems = g_ptr_array_new_null_terminated(1, g_free, true);
    g_autoptr(settings_t) settings = settings_parse(text, PATH, problems);
    assert_true(!settings == (problems->len > 0));
    return g_strjoinv("\n", (char **)problems->pdata);
}

static struct settings *accepted(const char *text)
{
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    struct settings *settings = settings_parse(text, PATH, problems);
    if (!settings)
        fail_msg("%s\n%s", text, (char *)problems->pdata[0]);
    return settings;
}

static void assert_one_problem(const char *text, int line, const char *words)
{
    g_autofree char *problems = problems_of(text);
    g_autofree char *place = g_strdup_printf(PATH ":%d: ", line);
    if (!g_str_has_prefix(problems, place) || !strstr(problems, words) || strchr(problems, '\n'))
        fail_msg("%s\nwanted line %d and \"%s\", but got:\n%s", text, line, words, problems);
}

static void only_messages_are_required(void **state G_GNUC_UNUSED)
{
    g_autoptr(settings_t) settings = accepted(HELLO);
    assert_null(settings->display.device);
    assert_true(settings->display.defaults.enabled);
    assert_int_equal(settings->display.defaults.wall.column, 0);
    assert_string_equal(settings->intro.logo, "monogram");
    assert_int_equal(settings->crawl.look.color, 0xffd54e);
    assert_string_equal(settings->input.pause[0], "KEY_SPACE");
    assert_null(settings->input.intro[0]);
    assert_non_null(settings->timezone);
    const struct plane *plane = &settings->crawl.plane;
    assert_true((1 - plane->horizon) / plane->distance <= 1);
}

static void messages_and_screens_inherit_in_any_order(void **state G_GNUC_UNUSED)
{
    g_autoptr(settings_t) settings = accepted(
        "messages = ( { name = \"a\"; file = \"../a.txt\"; speed = 5; font = \"F.TTF\"; } );\n"
        "crawl = { speed = 9; size = 0.1; };\n"
        "display = { screens = ( { connector = \"DP-1\"; rotate = 90; messages = \"a\";\n"
        "  wall = { column = 2; }; } ); mode = \"800x600@59.94\"; wall = { columns = 2; }; };");
    const struct message_settings *message = settings->messages->pdata[0];
    assert_true(message->look.speed == 5 && message->look.size == 0.1);
    assert_string_equal(message->file, "/a.txt");
    assert_string_equal(message->look.font, "/show/F.TTF");
    const struct screen_settings *screen = settings_screen(settings, "dp-1");
    assert_int_equal(screen->rotate, 90);
    assert_int_equal(screen->mode.millihertz, 59940);
    assert_true(screen->wall.columns == 2 && screen->wall.column == 1);
    assert_string_equal(screen->messages[0], "a");
    assert_ptr_equal(settings_screen(settings, "DP-2"), &settings->display.defaults);
    assert_int_equal(settings_line(settings, "crawl.size"), 2);
    assert_int_equal(settings_line(settings, "crawl.font"), 0);
}

static void spellings_of_one_meaning_give_one_digest(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"crawl = { speed = 20.0; };", "crawl = { speed = 20; };"},
        {"crawl = { speed = 10; };", "crawl = { speed = 010; };"},
        {"crawl = { speed = 8; };", "crawl : { speed : 08L }"},
        {"sky = { stars = 200; };", "sky = { stars = 2e2, },"},
        {"crawl = { align = \"center\"; };", "crawl = { align = \" Centre \"; };"},
        {"intro = { dock = \"top-left\"; };", "intro = { dock = \"Top Left\"; };"},
        {"crawl = { color = \"#ffd700\"; };", "crawl = { color = \"Gold\"; };"},
        {"crawl = { color = \"#ffdd55\"; };", "crawl = { color = \"#FD5\"; };"},
        {"display = { mode = \"640x480@60\"; };", "display = { mode = \"640 × 480 @ 60Hz\"; };"},
        {"input = { next = \"KEY_N, tap\"; };", "input = { next = [\"n\", \"Tap\",]; };"},
        {"intro = { text = \"Caf\u00e9\"; };", "intro = { text = \"Ca\" \"fe\u0301\"; };"},
        {"watch = true;\n", "\xef\xbb\xbf# a\r\n\twatch\u00a0= TRUE; // b\r/* c */"},
    };
    g_autoptr(settings_t) plain = accepted(HELLO " # no final newline");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *clean_text = g_strconcat(cases[i][0], HELLO, NULL);
        g_autofree char *other_text = g_strconcat(cases[i][1], HELLO, NULL);
        g_autoptr(settings_t) clean = accepted(clean_text);
        g_autoptr(settings_t) other = accepted(other_text);
        assert_string_equal(clean->digest, other->digest);
        assert_string_not_equal(clean->digest, plain->digest);
    }
}

static void text_arrives_as_typed(void **state G_GNUC_UNUSED)
{
    g_autoptr(settings_t) settings = accepted(
        "messages = ( { text = \"a & <b> 5% $x #1 // /* @include\r\n\\\"q\\\" \\a\\_\\\\\\n"
        "“c”; }\"; }, );");
    const struct message_settings *message = settings->messages->pdata[0];
    assert_string_equal(message->text, "a & <b> 5% $x #1 // /* @include\n\"q\" \\a\\_\\\n“c”; }");
}

static void each_mistake_gets_its_line_and_cause(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"crawl = { sped = 3; };", "crawl.sped is not a setting; did you mean speed?"},
        {"crawl = { colour = \"red\"; };", "did you mean color?"},
        {"Crawl = { };", "did you mean crawl?"},
        {"display = { when = \"9-17\"; };", "did you mean hours?"},
        {"intro = { image = \"a.png\"; };", "did you mean logo?"},
        {"display = { hours = \"Mon-Sat 8-18, Sun closed\"; };", "leave out the days"},
        {"display = { }; display = { };", "merge them"},
        {"speed = 3;", "it belongs in crawl or messages"},
        {"display = { timezone = \"UTC\"; };", "it belongs outside every group"},
        {"sky = { moon = 1; };", "choose from stars, color, image"},
        {"crawl.speed = 3;", "inside its group"},
        {"crawl = { speed = -3; };", "crawl.speed is -3; expected a number from 1 to 600"},
        {"crawl = { speed = \"30\"; };", "without quotes"},
        {"crawl = { speed = 1e999; };", "is inf"},
        {"crawl = { gap = .; };", "is not a value"},
        {"sky = { stars = 4294967396; };", "is 4294967396"},
        {"sky = { stars = 2.7; };", "whole number"},
        {"crawl = { size = 0,05; };", "decimal comma"},
        {"crawl = { color = 0xFFD54E; };", "hexadecimal"},
        {"crawl = { color = #ffd54e; };", "put text in double quotes"},
        {"crawl = { color = “gold”; };", "curly quotes"},
        {"crawl = { color = \"gold”; };", "curly"},
        {"crawl = { color = \"gold; };", "no closing quote"},
        {"crawl = { color = 'gold'; };", "single quotes"},
        {"crawl = { color = \"glod\"; };", "a colour such as"},
        {"crawl = { align = center; };", "put text in double quotes"},
        {"crawl = { align = \"middle\"; };", "\"left\", \"center\" or \"right\""},
        {"crawl = { speed = 1; speed = 2; };", "keep one"},
        {"crawl = { speed = ; };", "a value is missing"},
        {"crawl = 5;", "settings in braces"},
        {"crawl = { ) };", "opened on line 2"},
        {"};", "closes nothing"},
        {"watch = yes;", "true or false"},
        {"version = 2;", "expected 1"},
        {"/* open", "never closed"},
        {"\"stray", "expected a setting"},
        {"@include \"/tmp\"", "file or folder"},
        {"a = ((((((((((1))))))))));", "nested too deeply"},
        {"intro = { text = \"a\\x00b\"; };", "\\x00 is not supported"},
        {"intro = { text = \"\\u00e9\"; };", "type the character itself"},
        {"intro = { text = \"\\xe9\"; };", "do not spell UTF-8"},
        {"intro = { text = \"caf\xe9\"; };", "Windows-1252"},
        {"intro = { text = \"A\"; logo = \"a.png\"; };", "keep one"},
        {"intro = { logo = \"C:\\new.png\"; };", "backslash"},
        {"sky = { image = \"~/a.png\"; };", "whole path"},
        {"display = { rotate = 45; };", "0, 90, 180 or 270"},
        {"display = { mode = \"1080p\"; };", "1920x1080"},
        {"display = { mode = \"0x0\"; };", "1920x1080"},
        {"display = { hours = \"9-5\"; };", "ambiguous"},
        {"display = { hours = []; };", "an empty list"},
        {"display = { hours = [\"sat\" \"sun\"]; };", "put a comma"},
        {"display = { wall = { column = 2; }; };", "outside a wall of 1 by 1"},
        {"display = { messages = [\"helo\"]; };", "did you mean \"hello\"?"},
        {"display = { screens = ( { rotate = 90; } ); };", "no connector"},
        {"display = { screens = ({ connector = \"a\"; }, { connector = \"A\"; }); };", "twice"},
        {"input = { next = [\"right\", \"rihgt\"]; };", "input.next has \"rihgt\""},
        {"timezone = \"Europe/Atlantis\";", "no such zone"},
        {"timezone = \"UTC+2\";", "Europe/Paris"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strconcat("# first\n", cases[i][0],
                        "\nmessages = ( { name = \"hello\"; text = \"a\"; } );", NULL);
        assert_one_problem(text, 2, cases[i][1]);
    }
}

static void each_mistake_in_a_message_gets_its_line_and_cause(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"{ }", "nothing to show"},
        {"{ txet = \"a\"; title = \"b\"; }", "did you mean text?"},
        {"{ text = \"a\"; file = \"b\"; }", "two messages"},
        {"{ text = \"a\"; speed = 5; duration = 5; }", "keep one"},
        {"{ text = \"a\"; } { text = \"b\"; }", "put a comma"},
        {"{ text = \"say \"hi\" twice\"; }", "quote inside a text"},
        {"{ text = \"a\"; from = \"01/03/2027\"; }", "ambiguous"},
        {"{ text = \"a\"; from = 2027-03-01; }", "double quotes"},
        {"{ text = \"a\"; from = \"2027-03-02\"; until = \"2027-03-01\"; }", "never play"},
        {"{ file = \"a\"; encoding = \"klingon\"; }", "windows-1252"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strconcat("messages = ( { text = \"two\nlines\"; },\n", cases[i][0], "\n);\n", NULL);
        assert_one_problem(text, 3, cases[i][1]);
    }
    assert_one_problem("", 1, "there is no message");
    assert_one_problem("\nmessages = ();", 2, "there is no message");
    assert_one_problem("\nmessages = { text = \"a\"; };", 2, "a list of groups");
    assert_one_problem("\nmessages = ( \"a\" );", 2, "a list of groups");
    assert_one_problem("\nmessages = (\n{ text = \"a\"; }\n", 2, "add )");
    assert_one_problem("\nmessages = ( { text = \"a\n\n", 2, "never closed");
}

static void every_problem_is_listed_in_the_order_of_the_file(void **state G_GNUC_UNUSED)
{
    g_autofree char *problems = problems_of("messages = ( { } );\ncrawl = { size = 0,05;\n"
                                            "speed = 0; };\nsky = { star = 1; };\nwatch = 1;");
    assert_true(g_regex_match_simple("^[^:]*:1: .*\n[^:]*:2: .*\n[^:]*:3: .*\n[^:]*:4: .*\n"
                                     "[^:]*:5: [^\n]*$",
                                     problems, 0, 0));
}

/* `%s` in `frame` stands for a setting in the table's group. */
static bool refuses(const char *frame, const struct setting *setting, const char *value)
{
    g_autofree char *line = g_strdup_printf("%s = %s;", setting->name, value);
    g_autoptr(GString) text = g_string_new(frame);
    g_string_replace(text, "%s", line, 1);
    g_autofree char *problems = problems_of(text->str);
    g_autofree char *complaint = g_strdup_printf("\\b%s (is|has) ", setting->name);
    return g_regex_match_simple(complaint, problems, 0, 0);
}

static bool refuses_number(const char *frame, const struct setting *setting, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return refuses(frame, setting, g_ascii_dtostr(text, sizeof text, number));
}

static void check_row(const char *frame, const struct setting *setting)
{
    enum value_form form = value_form(setting);
    assert_true(refuses(frame, setting, form == FORM_TRUTH ? "1" : "true"));
    assert_true(refuses(frame, setting, "{}"));
    if (setting->initial) {
        const char *quote = form <= FORM_NUMBER ? "" : "\"";
        g_autofree char *initial = g_strconcat(quote, setting->initial, quote, NULL);
        assert_false(refuses(frame, setting, initial));
    }
    if (form == FORM_NUMBER && setting->type != SETTING_ANGLE) {
        double step = setting->type == SETTING_REAL ? 1e-6 : 1;
        assert_false(refuses_number(frame, setting, setting->min));
        assert_false(refuses_number(frame, setting, setting->max));
        assert_true(refuses_number(frame, setting, setting->min - step));
        assert_true(refuses_number(frame, setting, setting->max + step));
    }
}

static int check_table(const char *frame, const struct setting *table)
{
    int rows = 0;
    for (; !schema_ends(table); table++) {
        if (!table->members) {
            check_row(frame, table);
            rows++;
            continue;
        }
        bool list = table->type == SETTING_LIST;
        g_autofree char *group = g_strconcat(table->name, list ? " = ({%s});" : " = {%s};", NULL);
        g_autoptr(GString) inner = g_string_new(frame);
        g_string_replace(inner, "%s", table->name ? group : "%s", 1);
        rows += check_table(inner->str, table->members);
    }
    return rows;
}

static void every_setting_takes_its_default_and_bounds_and_no_more(void **state G_GNUC_UNUSED)
{
    assert_true(check_table("%s", schema_root) > 80);
}

static char *many_messages(int count)
{
    GString *text = g_string_new("messages = (");
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "{ text = \"%d\"; },", i);
    return g_string_free(g_string_append(text, ");"), false);
}

static void message_limit_is_exact(void **state G_GNUC_UNUSED)
{
    g_autofree char *most = many_messages(SCHEMA_MAX_MESSAGES);
    g_autofree char *too_many = many_messages(SCHEMA_MAX_MESSAGES + 1);
    g_autoptr(settings_t) settings = accepted(most);
    assert_int_equal(settings->messages->len, SCHEMA_MAX_MESSAGES);
    assert_one_problem(too_many, 1, "the limit is 10000");
}

static void settings_saved_in_the_first_format_still_open(void **state G_GNUC_UNUSED)
{
    g_autoptr(GVariant) kept = g_variant_ref_sink(g_variant_new_parsed(
        "(@u 1, b'/gone/crawld.conf', 'messages = ( { file = \"a.txt\"; } );')"));
    g_autoptr(settings_t) settings = settings_restore(kept, NULL);
    assert_non_null(settings);
    const struct message_settings *message = settings->messages->pdata[0];
    assert_string_equal(message->file, "/gone/a.txt");
    g_autoptr(GVariant) again = g_variant_ref_sink(settings_save(settings));
    assert_true(g_variant_equal(kept, again));
}

static void damaged_saved_settings_are_refused(void **state G_GNUC_UNUSED)
{
    static const char *const cases[] = {"42", "(@u 2, b'/a', '" HELLO "')", "(@u 1, b'', 'x')"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GVariant) saved = g_variant_parse(NULL, cases[i], NULL, NULL, NULL);
        g_autoptr(GError) error = NULL;
        assert_null(settings_restore(saved, &error));
        assert_non_null(error);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_messages_are_required),
        cmocka_unit_test(messages_and_screens_inherit_in_any_order),
        cmocka_unit_test(spellings_of_one_meaning_give_one_digest),
        cmocka_unit_test(text_arrives_as_typed),
        cmocka_unit_test(each_mistake_gets_its_line_and_cause),
        cmocka_unit_test(each_mistake_in_a_message_gets_its_line_and_cause),
        cmocka_unit_test(every_problem_is_listed_in_the_order_of_the_file),
        cmocka_unit_test(every_setting_takes_its_default_and_bounds_and_no_more),
        cmocka_unit_test(message_limit_is_exact),
        cmocka_unit_test(settings_saved_in_the_first_format_still_open),
        cmocka_unit_test(damaged_saved_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
