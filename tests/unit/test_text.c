#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>
#include <string.h>

#include "page/notice.h"
#include "sheets.h"

#define WIDTH 400
#define LINE 30 /* pixels, at that width and the size and spacing below */

static struct bundle *load_messages(void **state, const char *messages)
{
    g_autofree char *config = g_strdup_printf("intro = { logo = \"none\"; };\n"
                                              "crawl = { size = 0.05; spacing = 1.5; };\n"
                                              "messages = (%s);",
                                              messages);
    return show_folder_load(*state, config, NULL);
}

static const struct sheet *first_sheet(const struct bundle *bundle, size_t index)
{
    const struct message *message = &bundle->messages[index];
    return message->card ? message->card : message->parts[0].sheet;
}

static int line_count(const struct bundle *bundle, size_t index)
{
    return (int)lround(bundle->messages[index].length * WIDTH / LINE);
}

static struct rect line_ink(const struct bundle *bundle, size_t index, int line)
{
    g_auto(painting_t) painting =
        painting_of(first_sheet(bundle, index), (struct size){WIDTH, 0}, 64);
    int top = (int)lround(bundle->messages[index].parts[0].top * WIDTH);
    return painting_ink(&painting, line * LINE - top + 3, LINE - 6);
}

static char *repeated(const char *text, int times)
{
    GString *all = g_string_new(NULL);
    while (times--)
        g_string_append(all, text);
    return g_string_free(all, false);
}

static int largest_difference(const struct painting *a, const struct painting *b)
{
    int largest = 0;
    for (ptrdiff_t i = 0; i < a->pitch * a->size.height; i++)
        largest = MAX(largest, abs(a->pixels[i] - b->pixels[i]));
    return largest;
}

static void bands_in_any_order_join_into_the_whole_at_any_width(void **state)
{
    g_autoptr(bundle_t) bundle = load_messages(
        state, "{ text = \"Quaint jugs, fjords & glyphs: Åsa's façade\"; },"
               "{ text = \"<u>a</u> <span color='red'>red</span> 🌍\"; markup = true; },"
               "{ text = \"On a card\"; style = \"card\"; }");
    static const int widths[] = {1, 2, 37, 480, 1921, 16384};
    for (size_t i = 0; i < bundle->message_count; i++)
        for (size_t j = 0; j < G_N_ELEMENTS(widths); j++) {
            const struct sheet *sheet = first_sheet(bundle, i);
            struct size size = {widths[j], sheet->aspect == 0 ? 200 : 0};
            g_auto(painting_t) whole = painting_of(sheet, size, 20000);
            g_auto(painting_t) banded = painting_of(sheet, size, widths[j] > 2000 ? 256 : 7);
            /* Huge glyphs are rasterised band by band, and cairo then rounds their edges anew. */
            assert_in_range(largest_difference(&whole, &banded), 0, widths[j] > 2000 ? 24 : 0);
            assert_true(widths[j] < 480 || painting_ink(&whole, 0, 200 + widths[j] / 20).width > 0);
        }
}

static void only_several_colours_or_emoji_make_a_colour_sheet(void **state)
{
    g_autoptr(bundle_t) bundle =
        load_messages(state, "{ text = \"plain\"; color = \"#123456\"; },"
                             "{ text = \"<b>bold</b> <i>and</i> <u>more</u>\"; markup = true; },"
                             "{ text = \"<span color='#ff0000'>all red</span>\"; markup = true; },"
                             "{ text = \"<span color='#ff0000'>some</span> red\"; markup = true; },"
                             "{ text = \"🌍\"; }");
    static const enum sheet_kind kinds[] = {SHEET_TINTED, SHEET_TINTED, SHEET_TINTED, SHEET_COLOR,
                                            SHEET_COLOR};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        assert_int_equal(first_sheet(bundle, i)->kind, kinds[i]);
    assert_int_equal(first_sheet(bundle, 0)->color, 0x123456);
    assert_int_equal(first_sheet(bundle, 2)->color, 0xff0000);
}

static void lines_lie_as_align_says(void **state)
{
    g_autoptr(bundle_t) bundle = load_messages(
        state, "{ text = \"HH\"; align = \"left\"; }, { text = \"HH\"; align = \"center\"; },"
               "{ text = \"HH\"; align = \"right\"; },"
               "{ text = \"HH HH HH HH HH HH HH HH HH HH HH HH\\n\\nHH\"; align = \"justify\"; }");
    struct rect left = line_ink(bundle, 0, 0), centre = line_ink(bundle, 1, 0),
                right = line_ink(bundle, 2, 0);
    assert_in_range(left.x, 1, 5);
    assert_in_range(2 * centre.x + centre.width, WIDTH - 2, WIDTH + 2);
    assert_in_range(right.x + right.width, WIDTH - 5, WIDTH - 1);

    assert_int_equal(line_count(bundle, 3), 4);
    assert_in_range(line_ink(bundle, 3, 0).width, WIDTH - 10, WIDTH);
    assert_in_range(line_ink(bundle, 3, 1).width, 20, WIDTH / 2);
    assert_int_equal(line_ink(bundle, 3, 2).width, 0);
    assert_int_equal(line_ink(bundle, 3, 3).width, left.width);
}

/* Arabic letters that join make one run of ink along the baseline. */
static void arabic_is_joined_and_starts_on_the_right(void **state)
{
    g_autoptr(bundle_t) bundle = load_messages(state, "{ text = \"سببببب\"; }");
    g_auto(painting_t) painting = painting_of(first_sheet(bundle, 0), (struct size){1600, 0}, 64);
    struct rect ink = painting_ink(&painting, 0, painting.size.height);
    assert_in_range(ink.x + ink.width, 1570, 1600);
    for (int x = ink.x; x < ink.x + ink.width; x++) {
        int darkest = 0;
        for (int y = 0; y < painting.size.height; y++)
            darkest = MAX(darkest, (int)(painting_pixel(&painting, x, y) >> 24));
        assert_in_range(darkest, 128, 255);
    }
}

/* An override of direction lays the letters down in the order written, which gives the answer. */
static void hebrew_runs_leftward_and_its_digits_rightward(void **state)
{
    g_autoptr(bundle_t) bundle =
        load_messages(state, "{ text = \"אבג 123 דה\"; align = \"center\"; },"
                             "{ text = \"\u202dהד 123 גבא\u202c\"; align = \"center\"; },"
                             "{ text = \"\u202dהד 321 גבא\u202c\"; align = \"center\"; }");
    struct size size = {WIDTH, 30};
    g_auto(painting_t) natural = painting_of(first_sheet(bundle, 0), size, 64);
    g_auto(painting_t) right = painting_of(first_sheet(bundle, 1), size, 64);
    g_auto(painting_t) wrong = painting_of(first_sheet(bundle, 2), size, 64);
    assert_int_equal(largest_difference(&natural, &right), 0);
    assert_int_not_equal(largest_difference(&natural, &wrong), 0);
}

static void long_paragraph_keeps_its_direction_and_its_last_line(void **state)
{
    /* Every slice after the first begins with a Latin word, and no other letter is Hebrew. */
    g_autofree char *words = repeated("word ", 9000);
    g_autofree char *messages = g_strdup_printf(
        "{ text = \"אב %s\"; }, { text = \"%s\"; align = \"left\"; }, { text = \"%.1000s\"; }",
        words, words, words);
    g_autoptr(bundle_t) bundle = load_messages(state, messages);
    struct rect last = line_ink(bundle, 0, line_count(bundle, 0) - 1);
    assert_in_range(last.width, 20, WIDTH - 40);
    assert_in_range(last.x + last.width, WIDTH - 6, WIDTH);

    /* 200 words fit in one slice, and tell how many go on a line. */
    int across = (200 + line_count(bundle, 2) - 1) / line_count(bundle, 2);
    assert_int_equal(line_count(bundle, 1), (9000 + across - 1) / across);
}

static void scripts_without_spaces_and_long_words_wrap_inside_the_page(void **state)
{
    static const char *const units[] = {"W", "博物館", "ツアー", "พิพิธภัณฑ์", "संग्रहालय ", "🌍"};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autofree char *text = repeated(units[i], 40);
        g_autofree char *messages = g_strdup_printf("{ text = \"%s\"; }", text);
        g_autoptr(bundle_t) bundle = load_messages(state, messages);
        assert_null(bundle->warnings[0]);
        assert_in_range(line_count(bundle, 0), 2, 12);
        assert_true(fabs(bundle->messages[0].length * WIDTH / LINE - line_count(bundle, 0)) < 0.01);
        assert_in_range(line_ink(bundle, 0, 0).width, WIDTH * 3 / 4, WIDTH - 1);
    }
}

static void ink_that_overhangs_its_lines_is_not_clipped(void **state)
{
    g_autoptr(bundle_t) bundle = load_messages(
        state, "{ text = \"Ǻ̂̃j\"; spacing = 0.5; },"
               "{ text = \"<span size='500%'>Щ</span>\"; markup = true; size = 0.5; }");
    assert_true(bundle->messages[0].parts[0].top < 0);
    for (size_t i = 0; i < bundle->message_count; i++) {
        g_auto(painting_t) painting =
            painting_of(first_sheet(bundle, i), (struct size){WIDTH, 0}, 64);
        struct rect ink = painting_ink(&painting, 0, painting.size.height);
        assert_true(ink.y > 0 && ink.y + ink.height < painting.size.height);
    }
    /* That letter is three pages wide as asked for, and its whole shape is about square. */
    assert_true(first_sheet(bundle, 1)->aspect < 1);
}

static void card_fills_a_box_of_any_shape_without_touching_its_edges(void **state)
{
    g_autoptr(bundle_t) bundle = load_messages(
        state, "{ text = \"The lifts are out of order until noon, so please take the stairs at the "
               "far end of the hall\"; style = \"card\"; }");
    static const struct size sizes[] = {{640, 360}, {360, 640}, {1280, 200}, {400, 400}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_auto(painting_t) painting = painting_of(first_sheet(bundle, 0), sizes[i], 64);
        struct rect ink = painting_ink(&painting, 0, sizes[i].height);
        assert_true(ink.x > 8 && ink.x + ink.width < sizes[i].width - 8);
        assert_true(ink.y > 8 && ink.y + ink.height < sizes[i].height - 8);
        assert_true(ink.width > 0.5 * sizes[i].width && ink.height > 0.45 * sizes[i].height);
    }
}

static void card_keeps_the_lines_of_a_list_whole(void **state)
{
    g_autoptr(bundle_t) bundle =
        load_messages(state, "{ text = \"TEA\\nTHE TALL LATTE\\nMILK\"; style = \"card\"; }");
    g_auto(painting_t) painting = painting_of(first_sheet(bundle, 0), (struct size){200, 600}, 64);
    int lines = 0;
    for (int y = 1; y < 600; y++)
        lines += painting_ink(&painting, y, 1).width && !painting_ink(&painting, y - 1, 1).width;
    assert_int_equal(lines, 3);
}

static void notice_is_opaque_and_shrinks_to_hold_any_text(G_GNUC_UNUSED void **state)
{
    g_autofree char *lengthy = repeated("Leave by the <b>north</b> door & wait. ", 50);
    const char *texts[] = {"Fire drill", lengthy, "", " \n", "bad \xff byte"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(sheet_t) notice = notice_create(texts[i]);
        g_auto(painting_t) painting = painting_of(notice, (struct size){640, 360}, 64);
        uint32_t ground = painting_pixel(&painting, 0, 0);
        int written = 0;
        for (int y = 0; y < 360; y++)
            for (int x = 0; x < 640; x++) {
                uint32_t pixel = painting_pixel(&painting, x, y);
                assert_int_equal(pixel >> 24, 255);
                assert_true(pixel == ground || (MIN(x, 639 - x) > 10 && MIN(y, 359 - y) > 10));
                written += pixel != ground;
            }
        assert_true(written > 500);
    }
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bands_in_any_order_join_into_the_whole_at_any_width),
        cmocka_unit_test(only_several_colours_or_emoji_make_a_colour_sheet),
        cmocka_unit_test(lines_lie_as_align_says),
        cmocka_unit_test(arabic_is_joined_and_starts_on_the_right),
        cmocka_unit_test(hebrew_runs_leftward_and_its_digits_rightward),
        cmocka_unit_test(long_paragraph_keeps_its_direction_and_its_last_line),
        cmocka_unit_test(scripts_without_spaces_and_long_words_wrap_inside_the_page),
        cmocka_unit_test(ink_that_overhangs_its_lines_is_not_clipped),
        cmocka_unit_test(card_fills_a_box_of_any_shape_without_touching_its_edges),
        cmocka_unit_test(card_keeps_the_lines_of_a_list_whole),
        cmocka_unit_test(notice_is_opaque_and_shrinks_to_hold_any_text),
    };
    return cmocka_run_group_tests(tests, show_folder_create, show_folder_remove);
}
