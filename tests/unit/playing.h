/* A player on a really loaded show, for tests. Times are seconds since it started. */
#pragma once

#include "show/player.h"

#define START_NS (1234 * NS_PER_SECOND)
#define NOON INT64_C(1803902400) /* 2027-03-01 12:00 UTC, a Monday */
#define TALLNESS (9.0 / 16)

#define NO_INTRO "intro = { logo = \"none\"; };"
#define SAYS(word, more) "{ name = \"" word "\"; text = \"" word "\"; " more " }"
#define ABC "messages = (" SAYS("a", "") "," SAYS("b", "") "," SAYS("c", "") ");"

struct playing {
    struct bundle *bundle;
    struct player *player;
    struct scene scene;
    int64_t unix_start_ns; /* change it to step the wall clock */
};

/* In UTC, at a pace of 8 s for a message of one line. `previous` may be NULL. */
struct bundle *load_show(const char *config, struct bundle *previous);
struct playing *play_bundle(struct bundle *bundle, const char *const *playlist, int64_t unix_start);
struct playing *play(const char *config);
void playing_destroy(struct playing *show);

struct moment at(const struct playing *show, double seconds);
void advance(struct playing *show, double seconds);
void act(struct playing *show, enum action action, double seconds);
void reload(struct playing *show, const char *config, double seconds);
/* Advances through that time, and lists what played: labels, "*" for the intro, "-" for nothing. */
char *watch(struct playing *show, double from, double to);

const struct scene *look_at(struct playing *show, double seconds);
/* Of the top of a message's nearest showing in the scene looked at last; NAN if there is none. */
double risen_of(const struct playing *show, int message);
const struct scene_flat *only_flat(const struct scene *scene);

#define assert_near(got, wanted, tolerance) check_near(got, wanted, tolerance, __FILE__, __LINE__)
#define assert_same_scene(a, b) assert_true(scenes_match(a, b))
void check_near(double got, double wanted, double tolerance, const char *file, int line);
bool scenes_match(const struct scene *a, const struct scene *b);

typedef struct playing playing_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(playing_t, playing_destroy)
