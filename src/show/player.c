#include "show/player.h"

#include <stdlib.h>

#include "base/error.h"
#include "show/blend.h"
#include "show/compose.h"
#include "show/ease.h"
#include "show/handover.h"
#include "show/pose.h"

#define FADE_NS (600 * NS_PER_MS)
/* Time for new bands to be painted before a fade needs them. A reload may bring more, and nobody
 * has just pressed a key for it. */
#define FADE_DELAY_NS (100 * NS_PER_MS)
#define RELOAD_DELAY_NS (250 * NS_PER_MS)
#define MAX_TAKES 4
/* After so long without an advance the screen was off, and there is nothing to fade from. */
#define ASLEEP_NS (5 * NS_PER_SECOND)
/* The two clocks are read one after the other, so their difference jitters. */
#define CLOCK_JITTER_NS NS_PER_MS
#define CLOCK_STEP_NS (100 * NS_PER_MS)
#define SAME_PLACE 1e-6

/* A track, when it was made, and when it begins to fade in over the one before it. */
struct take {
    struct track *track;
    int64_t made_ns, since_ns;
};

struct player {
    GHashTable *playlist;
    struct take takes[MAX_TAKES]; /* the last is the show; any before it are fading out */
    int take_count;
    struct moment now;
    int64_t paused_ns; /* in pauses that are over */
    int64_t pause_start_ns, pause_end_ns;
    int64_t sky_origin_ns;
    struct sheet *alert;
};

static struct track *live_track(const struct player *player)
{
    return player->takes[player->take_count - 1].track;
}

static struct bundle *live_bundle(const struct player *player)
{
    return order_bundle(live_track(player)->order);
}

static int64_t show_clock(const struct player *player, int64_t when_ns)
{
    int64_t pausing_ns =
        CLAMP(when_ns, player->pause_start_ns, player->pause_end_ns) - player->pause_start_ns;
    return when_ns - player->paused_ns - pausing_ns;
}

static int64_t show_now(const struct player *player)
{
    return show_clock(player, player->now.ns);
}

static bool is_paused(const struct player *player)
{
    return player->now.ns < player->pause_end_ns;
}

/* Ends any pause, and starts one of `length_ns`. */
static void set_pause(struct player *player, int64_t length_ns)
{
    player->paused_ns = player->now.ns - show_now(player);
    player->pause_start_ns = player->now.ns;
    player->pause_end_ns = player->now.ns + length_ns;
}

static void drop_oldest_take(struct player *player)
{
    track_destroy(player->takes[0].track);
    player->take_count--;
    for (int i = 0; i < player->take_count; i++)
        player->takes[i] = player->takes[i + 1];
}

static void fade_to(struct player *player, struct track *track)
{
    if (player->take_count == MAX_TAKES)
        drop_oldest_take(player);
    player->takes[player->take_count++] =
        (struct take){track, player->now.ns, player->now.ns + FADE_DELAY_NS};
}

static struct order *order_now(const struct player *player, struct bundle *bundle)
{
    return order_create(bundle, player->playlist, player->now.unix_ns / NS_PER_SECOND);
}

static int64_t unix_origin(const struct player *player)
{
    return show_now(player) - player->now.unix_ns;
}

static struct track *track_in_step(struct player *player, struct order *order)
{
    set_pause(player, 0);
    player->sky_origin_ns = unix_origin(player);
    return track_create_since(order, unix_origin(player));
}

static struct track *track_from_top(const struct player *player, struct order *order)
{
    const struct bundle *bundle = order_bundle(order);
    if (!bundle->logo)
        return track_create_at(order, NULL, 0, show_now(player));
    struct cue intro = cue_make(bundle, ACT_NONE, ACT_INTRO, order_act(order, 0));
    return track_create(order, NULL, intro, 0, 0, show_now(player));
}

static struct track *track_onward(struct player *player, struct order *order, int64_t unseen_ns)
{
    if (order_bundle(order)->settings->sync)
        return track_in_step(player, order);
    return handover(live_track(player), order, show_now(player), (double)unseen_ns / NS_PER_SECOND);
}

struct player *player_create(struct bundle *bundle, const char *const *playlist, struct moment now)
{
    struct player *player = g_new0(struct player, 1);
    player->now = now;
    player->sky_origin_ns = player->pause_start_ns = player->pause_end_ns = now.ns;
    player->playlist = order_make_playlist(playlist);
    g_autoptr(order_t) order = order_now(player, bundle);
    fade_to(player,
            bundle->settings->sync ? track_in_step(player, order) : track_from_top(player, order));
    return player;
}

void player_destroy(struct player *player)
{
    if (!player)
        return;
    while (player->take_count > 0)
        drop_oldest_take(player);
    g_clear_pointer(&player->playlist, g_hash_table_unref);
    sheet_unref(player->alert);
    g_free(player);
}

static void follow_hours(struct player *player, struct moment before)
{
    /* Hours change on the minute. */
    int64_t minute_ns = 60 * NS_PER_SECOND;
    struct track *old = live_track(player);
    if (player->now.unix_ns / minute_ns == before.unix_ns / minute_ns ||
        order_holds_at(old->order, player->now.unix_ns / NS_PER_SECOND))
        return;
    g_autoptr(order_t) order = order_now(player, live_bundle(player));
    fade_to(player, track_onward(player, order, show_now(player) - show_clock(player, before.ns)));
    track_end(old, show_now(player));
    while (player->now.ns - before.ns > ASLEEP_NS && player->take_count > 1)
        drop_oldest_take(player);
}

static void follow_wall_clock(struct player *player)
{
    struct track *track = live_track(player);
    int64_t error_ns = llabs(unix_origin(player) - track->origin_ns);
    if (error_ns > CLOCK_STEP_NS)
        fade_to(player, track_in_step(player, track->order));
    else if (error_ns > CLOCK_JITTER_NS)
        track->origin_ns = player->sky_origin_ns = unix_origin(player);
}

void player_advance(struct player *player, struct moment now)
{
    struct moment before = player->now;
    /* A caller that is a little behind another must not turn the show back. */
    int64_t behind_ns = MAX(before.ns - now.ns, 0);
    player->now = (struct moment){now.ns + behind_ns, now.unix_ns + behind_ns};
    while (player->take_count > 1 && player->now.ns - player->takes[1].since_ns >= FADE_NS)
        drop_oldest_take(player);
    follow_hours(player, before);
    if (live_bundle(player)->settings->sync)
        follow_wall_clock(player);
}

void player_replace_bundle(struct player *player, struct bundle *bundle, struct moment now)
{
    player_advance(player, now);
    g_autoptr(order_t) order = order_now(player, bundle);
    fade_to(player, track_onward(player, order, 0));
    player->takes[player->take_count - 1].since_ns = player->now.ns + RELOAD_DELAY_NS;
}

static bool step_through(struct player *player, int step, GError **error)
{
    struct order *order = live_track(player)->order;
    struct cue cue = track_locate(live_track(player), show_now(player)).cue;
    if (cue.act == ACT_IDLE)
        return fail(error, "no message is due now; crawld check shows their hours");
    int64_t slot = 0;
    if (cue.act >= 0 && step > 0)
        slot = order_slot_from(order, cue.pass, cue.act + 1);
    else if (cue.act >= 0)
        slot = order_slot_from(order, cue.pass, cue.act) - 1;
    struct track *track =
        track_create_at(order, NULL, order_message_slot(order, slot, step), show_now(player));
    track->start.elapsed = cue_landing(order_bundle(order), &track->start.cue);
    fade_to(player, track);
    return true;
}

static bool replay_intro(struct player *player, GError **error)
{
    if (!live_bundle(player)->logo)
        return fail(error, "the show has no intro; set intro.logo or intro.text");
    set_pause(player, 0);
    fade_to(player, track_from_top(player, live_track(player)->order));
    return true;
}

static void skip_intro(struct player *player)
{
    if (!player_describe(player).in_intro)
        return;
    set_pause(player, 0);
    fade_to(player, track_create_at(live_track(player)->order, NULL, 0, show_now(player)));
}

bool player_act(struct player *player, enum action action, int64_t pause_ns, struct moment now,
                GError **error)
{
    player_advance(player, now);
    if (action == ACTION_NONE || action == ACTION_QUIT)
        return true;
    if (live_bundle(player)->settings->sync)
        return action == ACTION_SKIP_INTRO || action == ACTION_RESUME ||
               fail(error, "the show follows the wall clock, to stay in step with other signs; set "
                           "sync = false to steer it");
    switch (action) {
    case ACTION_NEXT:
    case ACTION_PREVIOUS:
        return step_through(player, action == ACTION_NEXT ? 1 : -1, error);
    case ACTION_INTRO:
        return replay_intro(player, error);
    case ACTION_SKIP_INTRO:
        skip_intro(player);
        return true;
    default:
        if (action == ACTION_RESUME || (action == ACTION_TOGGLE_PAUSE && is_paused(player)))
            set_pause(player, 0);
        else
            set_pause(player, pause_ns > 0 ? pause_ns : INT64_MAX / 2);
        return true;
    }
}

void player_set_alert(struct player *player, struct sheet *notice)
{
    struct sheet *old = player->alert;
    player->alert = notice ? sheet_ref(notice) : NULL;
    sheet_unref(old);
}

static void compose_takes(const struct player *player, int64_t when_ns, double tallness,
                          struct scene *scene)
{
    int first = player->take_count - 1;
    while (first > 0 && when_ns - player->takes[first].since_ns < FADE_NS)
        first--;
    int64_t show_ns = show_clock(player, when_ns);
    double speed = compose_scene(player->takes[first].track, show_ns, tallness, scene);
    for (const struct take *take = &player->takes[first + 1];
         take < player->takes + player->take_count; take++) {
        struct blend_mark mark = blend_mark(scene);
        double old_speed = speed;
        speed = compose_scene(take->track, show_ns, tallness, scene);
        /* An edited speed lets the same text drift apart in the two; it is still one text. */
        double drift = fabs(speed - old_speed) * (double)(when_ns - take->made_ns) / NS_PER_SECOND;
        double share = ease((double)(when_ns - take->since_ns) / FADE_NS);
        blend_scene(scene, &mark, share, SAME_PLACE + 1.01 * fmax(drift, 0));
    }
}

bool player_has_alert(const struct player *player)
{
    return player->alert != NULL;
}

void player_scene_at(const struct player *player, int64_t when_ns, double tallness,
                     struct scene *scene)
{
    if (!player->alert) {
        player_show_at(player, when_ns, tallness, scene);
        return;
    }
    scene_clear(scene);
    struct scene_flat alert = {.sheet = player->alert, .box = 1, .scale = 1, .opacity = 1};
    g_array_append_val(scene->flats, alert);
}

void player_show_at(const struct player *player, int64_t when_ns, double tallness,
                    struct scene *scene)
{
    scene_clear(scene);
    compose_takes(player, when_ns, tallness, scene);
    /* The sky moves in whole seconds, so that a still picture stays the same scene in between. */
    if (scene->stars > 0 || scene->logo.logo) {
        int64_t sky_ns = MAX(show_clock(player, when_ns) - player->sky_origin_ns, 0);
        scene->sky_ns = sky_ns - sky_ns % NS_PER_SECOND;
    }
}

struct player_state player_describe(const struct player *player)
{
    const struct track *track = live_track(player);
    struct place place = track_locate(track, show_now(player));
    int next = place.cue.after;
    if (next == ACT_INTRO)
        next = order_act(track->order, 0);
    return (struct player_state){
        .message = cue_message(live_bundle(player), place.cue.act),
        .next = cue_message(live_bundle(player), next),
        .in_intro = place.cue.act == ACT_INTRO,
        .paused = is_paused(player),
    };
}

static int64_t to_ns(double seconds)
{
    return llround(fmin(seconds, 1e9) * NS_PER_SECOND);
}

int64_t player_intro_ns(const struct player *player)
{
    const struct bundle *bundle = live_bundle(player);
    return bundle->settings->sync ? 0 : to_ns(pose_intro_seconds(bundle));
}

int64_t player_pass_ns(const struct player *player)
{
    return to_ns(order_pass_seconds(live_track(player)->order));
}
