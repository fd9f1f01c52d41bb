#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "load/store.h"
#include "sheets.h"

/* Written by the first release. It must open in every later one, so it is never made again. */
#define FORMAT_1 "tests/unit/kept-show-1"
#define SEED 11

static struct bundle *load_messages(void **state, const char *messages, struct bundle *previous)
{
    g_autofree char *config =
        g_strdup_printf("intro = { logo = \"none\"; }; messages = (%s);", messages);
    return show_folder_load(*state, config, previous);
}

static void keys_follow_messages_that_are_reworded_moved_or_added_to(void **state)
{
    g_free(show_folder_write(*state, "feed.txt", "rain"));
    g_autoptr(bundle_t) old = load_messages(state,
                                            "{ text = \"one\"; }, { text = \"two\"; },"
                                            "{ title = \"T\"; text = \"three\"; },"
                                            "{ file = \"feed.txt\"; }, { text = \"one\"; }",
                                            NULL);
    g_free(show_folder_write(*state, "feed.txt", "sun"));
    g_autoptr(bundle_t) next =
        load_messages(state,
                      "{ file = \"feed.txt\"; }, { text = \"new\"; }, { text = \"one\"; },"
                      "{ text = \"two, reworded\"; }, { text = \"one\"; },"
                      "{ title = \"T\"; text = \"four\"; }",
                      old);
    static const int were[] = {3, -1, 0, 1, 4, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(were); i++)
        for (int j = 0; j < (int)old->message_count; j++)
            assert_int_equal(next->messages[i].key == old->messages[j].key, were[i] == j);
    assert_int_equal(next->messages[2].content, old->messages[0].content);
    assert_int_equal(next->messages[2].parts[0].sheet->id, old->messages[0].parts[0].sheet->id);
    assert_int_not_equal(next->messages[0].content, old->messages[3].content);
}

static uint32_t middle_of(const struct sheet *sheet)
{
    g_auto(painting_t) painting = painting_of(sheet, (struct size){64, 32}, 64);
    return painting_pixel(&painting, 32, 16);
}

static void show_kept_in_format_1_opens_and_paints(G_GNUC_UNUSED void **state)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(bundle_t) bundle = loader_open_kept(FORMAT_1, &error);
    assert_string_equal(error ? error->message : "", "");
    assert_int_equal(bundle->message_count, 3);
    assert_int_equal(bundle->settings->sky.stars, 7);
    assert_int_equal(bundle->logo->stroke_count, 1);
    assert_int_equal(bundle->logo->word_count, 1);
    assert_int_equal(middle_of(bundle->backdrop), 0xff404040);

    const struct message *crawl = &bundle->messages[0];
    assert_string_equal(crawl->label, "Title");
    assert_int_equal(crawl->part_count, 3);
    assert_int_equal(middle_of(crawl->parts[1].sheet), 0xff0080ff);
    const struct sheet *texts[] = {crawl->opening, crawl->banner, crawl->parts[0].sheet,
                                   crawl->parts[2].sheet, bundle->messages[1].card};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_auto(painting_t) painting = painting_of(texts[i], (struct size){640, 360}, 64);
        assert_true(painting_ink(&painting, 0, 360).width > 30);
    }
    uint32_t photo = middle_of(bundle->messages[2].card);
    assert_true((photo >> 16 & 0xff) > 240 && (photo & 0xff) < 16);
}

static void paint_a_little(const struct sheet *sheet)
{
    if (sheet)
        g_free(painting_of(sheet, (struct size){48, 16}, 16).pixels);
}

/* The checksum keeps such damage out of a kept show, but a confused child could send it. */
static void damaged_manifest_is_refused_or_safe_to_paint(G_GNUC_UNUSED void **state)
{
    g_autoptr(GVariant) sound = store_read_kept(FORMAT_1, NULL);
    g_autoptr(store_t) store = store_create(FORMAT_1, NULL);
    g_autoptr(GHashTable) pieces = store_pieces_for(store, sound);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int size = (int)g_variant_get_size(sound), opened = 0, rounds = 300;
    for (int round = 0; round < rounds; round++) {
        uint8_t *data = g_memdup2(g_variant_get_data(sound), size);
        for (int i = 0; i < 3; i++)
            data[g_rand_int_range(random, 0, size)] = g_rand_int(random);
        g_autoptr(GVariant) manifest = g_variant_ref_sink(g_variant_new_from_data(
            G_VARIANT_TYPE(MANIFEST_RECORD), data, size, false, g_free, data));
        g_autoptr(GError) error = NULL;
        g_autoptr(bundle_t) bundle = bundle_open(manifest, pieces, NULL, &error);
        assert_true(!bundle != !error);
        opened += bundle != NULL;
        for (size_t i = 0; bundle && i < bundle->message_count; i++) {
            const struct message *message = &bundle->messages[i];
            paint_a_little(message->banner);
            paint_a_little(message->card);
            for (size_t j = 0; j < message->part_count; j++)
                paint_a_little(message->parts[j].sheet);
        }
    }
    assert_in_range(opened, 1, rounds - 1);
}

static void placeholder_is_one_card_that_shows_its_text(G_GNUC_UNUSED void **state)
{
    g_autoptr(bundle_t) bundle = loader_placeholder("See \"journalctl\" & <mend> it");
    assert_int_equal(bundle->message_count, 1);
    assert_null(bundle->logo);
    g_auto(painting_t) painting =
        painting_of(bundle->messages[0].card, (struct size){320, 180}, 64);
    int bright = 0;
    for (int y = 0; y < 180; y++)
        for (int x = 0; x < 320; x++)
            bright += (painting_pixel(&painting, x, y) & 0xff) > 160;
    assert_in_range(bright, 1000, 20000);
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_follow_messages_that_are_reworded_moved_or_added_to),
        cmocka_unit_test(show_kept_in_format_1_opens_and_paints),
        cmocka_unit_test(damaged_manifest_is_refused_or_safe_to_paint),
        cmocka_unit_test(placeholder_is_one_card_that_shows_its_text),
    };
    return cmocka_run_group_tests(tests, show_folder_create, show_folder_remove);
}
