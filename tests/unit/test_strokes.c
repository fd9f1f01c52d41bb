#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>
#include <string.h>

#include "load/outline.h"
#include "sheets.h"

static struct bundle *load_intro(void **state, const char *intro)
{
    g_autofree char *config =
        g_strdup_printf("intro = { %s }; messages = ({ text = \"a\"; });", intro);
    return show_folder_load(*state, config, NULL);
}

static bool is_at(struct point point, double x, double y)
{
    return hypot(point.x - x, point.y - y) < 1e-6;
}

static const struct stroke *stroke_from(const struct logo *logo, struct point from, struct point to)
{
    for (const struct stroke *stroke = logo->strokes; stroke < logo->strokes + logo->stroke_count;
         stroke++)
        if (is_at(stroke->path.points[0], from.x, from.y) &&
            is_at(stroke->path.points[stroke->path.count - 1], to.x, to.y))
            return stroke;
    fail_msg("no stroke from %g,%g to %g,%g", from.x, from.y, to.x, to.y);
    return NULL;
}

static void monogram_is_three_strokes_with_their_mirrors(void **state)
{
    static const struct point ends[][2] = {
        {{-200, 0}, {-200, -200}},   {{0, 0}, {0, -200}},     {{200, 0}, {200, 200}},
        {{0, 0}, {0, 200}},          {{-70, -40}, {-70, 40}}, {{-170, -170}, {-91, -131}},
        {{-30, -170}, {-109, -131}}, {{170, 170}, {91, 131}}, {{30, 170}, {109, 131}},
    };
    g_autoptr(bundle_t) bundle = load_intro(state, "");
    assert_int_equal(bundle->logo->stroke_count, G_N_ELEMENTS(ends));
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        const struct stroke *stroke = stroke_from(bundle->logo, ends[i][0], ends[i][1]);
        assert_int_equal(stroke->color, i < 4 ? 0x7f00ff : 0xff0000);
        assert_int_equal(stroke->front, i >= 4);
    }
}

static double nearest_stroke(const struct logo *logo, struct point point)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < logo->stroke_count; i++) {
        const struct point *p = logo->strokes[i].path.points;
        for (int step = 0; step <= 200; step++) {
            double t = step / 200.0, s = 1 - t;
            double x =
                s * s * (s * p[0].x + 3 * t * p[1].x) + t * t * (3 * s * p[2].x + t * p[3].x);
            double y =
                s * s * (s * p[0].y + 3 * t * p[1].y) + t * t * (3 * s * p[2].y + t * p[3].y);
            nearest = fmin(nearest, hypot(x - point.x, y - point.y));
        }
    }
    return nearest;
}

static void monogram_lettering_is_in_place_and_clears_the_strokes(void **state)
{
    static const struct {
        double x, y;
        uint32_t color;
    } words[] = {{-54, -130, 0x7f00ff}, {146, 120, 0x7f00ff}, {90, -15, 0xaa0000}};
    g_autoptr(bundle_t) bundle = load_intro(state, "");
    const struct logo *logo = bundle->logo;
    assert_int_equal(logo->word_count, G_N_ELEMENTS(words));
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        const struct lettering *word = &logo->words[i];
        struct point least, most;
        outline_bounds(word->contours, word->contour_count, &least, &most);
        assert_true(is_at(least, words[i].x, words[i].y) && most.x <= logo->reach.x);
        assert_int_equal(word->color, words[i].color);
        for (size_t j = 0; j < word->contour_count; j++)
            for (size_t k = 0; k < word->contours[j].count; k += 3)
                assert_true(nearest_stroke(logo, word->contours[j].points[k]) > 5.5);
    }
}

static void name_becomes_closed_tubes_in_two_layers(void **state)
{
    g_autoptr(bundle_t) bundle =
        load_intro(state, "text = \"ACME\"; color = \"#010203\"; accent = \"#040506\";");
    const struct logo *logo = bundle->logo;
    assert_int_equal(logo->stroke_count, 2 * 5); /* the A has two contours */
    for (size_t i = 0; i < logo->stroke_count; i++) {
        const struct stroke *stroke = &logo->strokes[i];
        assert_memory_equal(stroke->path.points, &stroke->path.points[stroke->path.count - 1],
                            sizeof(struct point));
        assert_int_equal(stroke->color, stroke->front ? 0x010203 : 0x040506);
    }
    assert_true(logo->reach.x > 3 * logo->reach.y);
}

static void stroke_file_is_the_same_however_it_is_typed(void **state)
{
    static const char *const texts[] = {
        "strokes 1\ncolor #ffd700\nweight 2\nline 10,0 10,50\nturn 90 180\nmirror y 100\n",
        "\xef\xbb\xbf# Mine\r\n\r\nStrokes\t1 \r\n  COLOUR Gold\r\nweight 2.0\r\n"
        "Line 10, 0\t+10,50.0\r\nturn 90  180\r\nmirror Y 100",
    };
    uint64_t ids[G_N_ELEMENTS(texts)];
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_free(show_folder_write(*state, "own.strokes", texts[i]));
        g_autoptr(bundle_t) bundle = load_intro(state, "logo = \"own.strokes\";");
        ids[i] = bundle->logo->id;
        assert_int_equal(bundle->logo->stroke_count, 6);
        const struct stroke *turned =
            stroke_from(bundle->logo, (struct point){0, 190}, (struct point){-50, 190});
        assert_true(turned->weight == 2 && turned->color == 0xffd700);
    }
    assert_int_equal(ids[0], ids[1]);
}

static void bad_stroke_file_names_its_line_and_the_remedy(void **state)
{
    g_autofree char *config =
        show_folder_write(*state, "crawld.conf",
                          "intro = { logo = \"own.strokes\"; }; messages = ({text = \"a\";});");
    static const char *const cases[][2] = {
        {"line 0,0 1,1", ":1: a stroke file starts with"},
        {"strokes 2", ":1: this is stroke format \"2\""},
        {"strokes 1\n\ncurve 0,0 1,1 2,2", ":3: a stroke has 3 points"},
        {"strokes 1\nline 0 0 1 1", ":2: expected a point"},
        {"strokes 1\nline 0,0 nan,1", ":2: this reaches beyond"},
        {"strokes 1\nweight 1,5", "a decimal point"},
        {"strokes 1\nmirror x 0", ":2: there is nothing to copy"},
        {"strokes 1\ncircle 3", ":2: \"circle\" is unknown"},
        {"strokes 1\nlayer back # far", ":2: \"# far\" is left over"},
        {"strokes 1\nfont Nonesuch\nlettering 0,0 9 1 a", ":3: no font family \"Nonesuch\""},
        {"strokes 1\nline 0,0 1,1\nturn 1 2 3 4 5 6 7 8 9\nturn 1 2 3 4 5 6 7 8 9\n"
         "turn 1 2 3 4 5 6 7 8 9\nturn 1 2",
         ":6: the logo has more than 2000 paths"},
        {"strokes 1", ":1: nothing is drawn"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_free(show_folder_write(*state, "own.strokes", cases[i][0]));
        g_autoptr(GError) error = NULL;
        assert_null(loader_load(&(struct load_request){.config_path = config}, &error));
        if (!strstr(error->message, cases[i][1]) || !strstr(error->message, "own.strokes:"))
            fail_msg("%s", error->message);
    }
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(monogram_is_three_strokes_with_their_mirrors),
        cmocka_unit_test(monogram_lettering_is_in_place_and_clears_the_strokes),
        cmocka_unit_test(name_becomes_closed_tubes_in_two_layers),
        cmocka_unit_test(stroke_file_is_the_same_however_it_is_typed),
        cmocka_unit_test(bad_stroke_file_names_its_line_and_the_remedy),
    };
    return cmocka_run_group_tests(tests, show_folder_create, show_folder_remove);
}
