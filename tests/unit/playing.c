#include "playing.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>

#include "load/loader.h"

struct bundle *load_show(const char *config, struct bundle *previous)
{
    g_autofree char *path = NULL;
    close(g_file_open_tmp("crawld-XXXXXX.conf", &path, NULL));
    const char *pace = strstr(config, "crawl =") ? "" : "crawl = { speed = 30; gap = 3; };";
    g_autofree char *text = g_strconcat("timezone = \"UTC\";", pace, config, NULL);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(GError) error = NULL;
    struct load_request request = {.config_path = path, .previous = previous};
    struct bundle *bundle = loader_load(&request, &error);
    unlink(path);
    if (!bundle)
        fail_msg("%s", error->message);
    return bundle;
}

struct playing *play_bundle(struct bundle *bundle, const char *const *playlist, int64_t unix_start)
{
    struct playing *show = g_new0(struct playing, 1);
    show->bundle = bundle_ref(bundle);
    show->unix_start_ns = unix_start * NS_PER_SECOND;
    show->player = player_create(bundle, playlist, at(show, 0));
    scene_init(&show->scene);
    return show;
}

struct playing *play(const char *config)
{
    g_autoptr(bundle_t) bundle = load_show(config, NULL);
    return play_bundle(bundle, NULL, NOON);
}

void playing_destroy(struct playing *show)
{
    scene_finish(&show->scene);
    player_destroy(show->player);
    bundle_unref(show->bundle);
    g_free(show);
}

struct moment at(const struct playing *show, double seconds)
{
    int64_t ns = llround(seconds * NS_PER_SECOND);
    return (struct moment){START_NS + ns, show->unix_start_ns + ns};
}

void advance(struct playing *show, double seconds)
{
    player_advance(show->player, at(show, seconds));
}

void act(struct playing *show, enum action action, double seconds)
{
    assert_true(player_act(show->player, action, 0, at(show, seconds), NULL));
}

void reload(struct playing *show, const char *config, double seconds)
{
    g_autoptr(bundle_t) old = show->bundle;
    show->bundle = load_show(config, old);
    player_replace_bundle(show->player, show->bundle, at(show, seconds));
}

char *watch(struct playing *show, double from, double to)
{
    GString *played = g_string_new(NULL);
    const char *last = "";
    for (int tick = 0; from + tick / 10.0 < to; tick++) {
        advance(show, from + tick / 10.0);
        struct player_state state = player_describe(show->player);
        const char *label = state.message ? state.message->label : state.in_intro ? "*" : "-";
        if (!g_str_equal(label, last))
            g_string_append_printf(played, "%s%s", *last ? " " : "", label);
        last = label;
    }
    return g_string_free(played, false);
}

const struct scene *look_at(struct playing *show, double seconds)
{
    player_scene_at(show->player, at(show, seconds).ns, TALLNESS, &show->scene);
    return &show->scene;
}

double risen_of(const struct playing *show, int message)
{
    const struct message_part *part = &show->bundle->messages[message].parts[0];
    double risen = NAN;
    for (unsigned i = 0; i < show->scene.strips->len; i++) {
        const struct scene_strip *strip = &g_array_index(show->scene.strips, struct scene_strip, i);
        if (strip->sheet->id == part->sheet->id)
            risen = fmin(risen, strip->risen + part->top);
    }
    return risen;
}

const struct scene_flat *only_flat(const struct scene *scene)
{
    assert_int_equal(scene->flats->len, 1);
    return &g_array_index(scene->flats, struct scene_flat, 0);
}

void check_near(double got, double wanted, double tolerance, const char *file, int line)
{
    if (!(fabs(got - wanted) <= tolerance))
        fail_msg("%s:%d: %.15g is not within %g of %.15g", file, line, got, tolerance, wanted);
}

static bool close_to(double a, double b)
{
    return fabs(a - b) < 1e-7;
}

bool scenes_match(const struct scene *a, const struct scene *b)
{
    bool match = a->strips->len == b->strips->len && a->flats->len == b->flats->len &&
                 a->sky_ns == b->sky_ns && !a->logo.logo == !b->logo.logo &&
                 close_to(a->logo.spin.x, b->logo.spin.x) &&
                 close_to(a->logo.spin.y, b->logo.spin.y) &&
                 close_to(a->logo.docked, b->logo.docked);
    for (unsigned i = 0; match && i < a->strips->len; i++) {
        const struct scene_strip *one = &g_array_index(a->strips, struct scene_strip, i);
        const struct scene_strip *other = &g_array_index(b->strips, struct scene_strip, i);
        match = one->sheet->id == other->sheet->id && close_to(one->risen, other->risen) &&
                close_to(one->opacity, other->opacity);
    }
    for (unsigned i = 0; match && i < a->flats->len; i++) {
        const struct scene_flat *one = &g_array_index(a->flats, struct scene_flat, i);
        const struct scene_flat *other = &g_array_index(b->flats, struct scene_flat, i);
        match = one->sheet->id == other->sheet->id && close_to(one->scale, other->scale) &&
                close_to(one->opacity, other->opacity);
    }
    return match;
}
