/* Every bound in the schema, alone and in seeded mixtures, is loaded and drawn. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "config/schema.h"
#include "config/value.h"
#include "load/loader.h"
#include "playing.h"
#include "stage/rehearsal.h"

#define TEN_YEARS (3650 * 86400.0)
#define MIXTURES 16

/* One bound of one numeric setting. `group` is "wall", "messages" or a group of the top level. */
struct extreme {
    const char *group, *name;
    double value;
};

static void collect(const struct setting *table, const char *group, GArray *extremes)
{
    for (; !schema_ends(table); table++) {
        /* A screen's own settings are the display's again. */
        if (table->members && g_strcmp0(table->name, "screens") != 0)
            collect(table->members, table->name ? table->name : group, extremes);
        else if (group && value_form(table) == FORM_NUMBER && table->max > 0)
            g_array_append_vals(extremes,
                                (struct extreme[]){{group, table->name, table->min},
                                                   {group, table->name, table->max}},
                                2);
    }
}

static GArray *all_extremes(void)
{
    GArray *extremes = g_array_new(false, false, sizeof(struct extreme));
    collect(schema_root, NULL, extremes);
    assert_true(extremes->len >= 50);
    return extremes;
}

static bool chooses(const GArray *chosen, const char *group, const char *name)
{
    for (unsigned i = 0; i < chosen->len; i++) {
        const struct extreme *extreme = &g_array_index(chosen, struct extreme, i);
        if (g_str_equal(extreme->group, group) && g_str_equal(extreme->name, name))
            return true;
    }
    return false;
}

static void fill(GString *config, const GArray *chosen, const char *group)
{
    g_autoptr(GString) settings = g_string_new(NULL);
    for (unsigned i = 0; i < chosen->len; i++) {
        const struct extreme *extreme = &g_array_index(chosen, struct extreme, i);
        if (g_str_equal(extreme->group, group))
            g_string_append_printf(settings, "%s = %g; ", extreme->name, extreme->value);
    }
    if (g_str_equal(group, "wall") && chooses(chosen, group, "column"))
        g_string_append(settings, "columns = 8; ");
    if (g_str_equal(group, "wall") && chooses(chosen, group, "row"))
        g_string_append(settings, "rows = 8; ");
    g_autofree char *slot = g_strdup_printf("<%s>", group);
    g_string_replace(config, slot, settings->str, 1);
}

static char *make_config(const GArray *chosen)
{
    static const char *const groups[] = {"display", "wall",  "intro",   "sky",
                                         "crawl",   "input", "messages"};
    GString *config = g_string_new(
        "display = { <display> wall = { <wall> }; }; intro = { <intro> dock = \"top-left\"; };"
        "sky = { <sky> }; crawl = { <crawl> }; input = { <input> };"
        "messages = ( { <messages> title = \"Title\"; text = \"The tour leaves at noon.\"; },"
        "{ opening = \"Once\"; banner = \"BIG\"; text = \"Card\"; style = \"card\"; } );");
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        fill(config, chosen, groups[i]);
    return g_string_free(config, false);
}

/* Text is the only thing in these shows that has much green and little blue. */
static bool shows_text(const struct surface *frame)
{
    for (int y = 0; y < frame->height; y++)
        for (const uint8_t *pixel = frame->pixels + y * frame->pitch;
             pixel < frame->pixels + y * frame->pitch + 4 * frame->width; pixel += 4)
            if (pixel[1] > pixel[0] + 4)
                return true;
    return false;
}

static struct view view_of(const struct playing *show, struct size size, int rotation)
{
    const struct screen_settings *screen = &show->bundle->settings->display.defaults;
    return view_make(size, rotation, PIXEL_XRGB8888, screen->margin, &screen->wall);
}

static void each_extreme_alone_still_draws_the_text(void **state G_GNUC_UNUSED)
{
    g_autoptr(GArray) extremes = all_extremes();
    for (unsigned i = 0; i < extremes->len; i++) {
        const struct extreme *extreme = &g_array_index(extremes, struct extreme, i);
        g_autoptr(GArray) chosen = g_array_new(false, false, sizeof *extreme);
        g_autofree char *config = make_config(g_array_append_vals(chosen, extreme, 1));
        g_autoptr(playing_t) show = play(config);
        struct view view = view_of(show, (struct size){320, 180}, 0);
        g_autoptr(rehearsal_t) rehearsal = rehearsal_create(show->player, &view, STAGE_PATIENT);
        rehearsal_frame(rehearsal, START_NS + player_intro_ns(show->player) / 3);

        /* This lands a few lines into the first message, whatever its speed. */
        act(show, ACTION_PAUSE, 0);
        act(show, ACTION_NEXT, 0);
        bool drawn = shows_text(rehearsal_frame(rehearsal, at(show, 1).ns));
        /* One tile of a wall may rightly be all sky. */
        if (!drawn && !g_str_equal(extreme->group, "wall"))
            fail_msg("no text with %s.%s = %g", extreme->group, extreme->name, extreme->value);
    }
}

static GArray *choose_mixture(const GArray *extremes, GRand *rand)
{
    GArray *chosen = g_array_new(false, false, sizeof(struct extreme));
    for (unsigned i = 0; i < extremes->len; i += 2) {
        const struct extreme *extreme =
            &g_array_index(extremes, struct extreme, i + g_rand_boolean(rand));
        bool clashes =
            g_str_equal(extreme->name, "column") || g_str_equal(extreme->name, "row") ||
            (g_str_equal(extreme->name, "duration") && g_str_equal(extreme->group, "messages") &&
             g_rand_boolean(rand)) ||
            (g_str_equal(extreme->name, "speed") && chooses(chosen, "messages", "duration"));
        if (!clashes && g_rand_boolean(rand))
            g_array_append_vals(chosen, extreme, 1);
    }
    return chosen;
}

static void assert_draws_as_if_fresh(struct playing *show, const struct view *view,
                                     struct rehearsal *rehearsal, double seconds)
{
    const struct surface *frame = rehearsal_frame(rehearsal, at(show, seconds).ns);
    g_autoptr(rehearsal_t) fresh = rehearsal_create(show->player, view, STAGE_PATIENT);
    const struct surface *whole = rehearsal_frame(fresh, at(show, seconds).ns);
    assert_true(memcmp(frame->pixels, whole->pixels, frame->pitch * frame->height) == 0);
}

/* The sanitizers watch the buffers' edges. CRAWLD_SEED picks other mixtures. */
static void mixed_extremes_draw_at_any_size_and_time(void **state G_GNUC_UNUSED)
{
    static const struct size sizes[] = {{1, 1}, {7680, 1}, {1, 4320}, {3, 7}, {333, 97}, {90, 160}};
    const char *seed = g_getenv("CRAWLD_SEED");
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed ? g_ascii_strtoull(seed, NULL, 10) : 1);
    g_autoptr(GArray) extremes = all_extremes();
    for (int round = 0; round < MIXTURES; round++) {
        g_autoptr(GArray) chosen = choose_mixture(extremes, rand);
        g_autofree char *config = make_config(chosen);
        struct size size = sizes[round % G_N_ELEMENTS(sizes)];
        if (seed)
            print_message("%dx%d %s\n", size.width, size.height, config);
        g_autoptr(playing_t) show = play(config);
        struct view view = view_of(show, size, 90 * g_rand_int_range(rand, 0, 4));
        g_autoptr(rehearsal_t) rehearsal = rehearsal_create(show->player, &view, STAGE_PATIENT);
        for (int moment = 0; moment < 3; moment++)
            assert_draws_as_if_fresh(show, &view, rehearsal, pow(TEN_YEARS, g_rand_double(rand)));
    }
}

static void largest_screen_draws_the_text_after_ten_years(void **state G_GNUC_UNUSED)
{
    g_autoptr(playing_t) show = play(ABC);
    struct view view = view_of(show, (struct size){7680, 4320}, 0);
    g_autoptr(rehearsal_t) rehearsal = rehearsal_create(show->player, &view, STAGE_PATIENT);
    assert_true(shows_text(rehearsal_frame(rehearsal, at(show, TEN_YEARS).ns)));
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_extreme_alone_still_draws_the_text),
        cmocka_unit_test(mixed_extremes_draw_at_any_size_and_time),
        cmocka_unit_test(largest_screen_draws_the_text_after_ten_years),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
