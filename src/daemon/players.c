#include "daemon/players.h"

#include "base/error.h"
#include "page/notice.h"

struct entry {
    GStrv playlist;
    struct player *player;
};

struct players {
    struct bundle *bundle;
    struct sheet *notice;
    GPtrArray *entries;
    int64_t started_ns; /* 0 until the first frame */
    int64_t told_ns;    /* the latest time that a player has been given */
    int64_t drawn_ns;   /* the latest time that a frame has been drawn for */
    bool intro_skipped;
};

static void entry_destroy(void *data)
{
    struct entry *entry = data;
    player_destroy(entry->player);
    g_strfreev(entry->playlist);
    g_free(entry);
}

static bool same_playlist(const char *const *one, char **other)
{
    return one && other ? g_strv_equal(one, (const char *const *)other) : !one && !other;
}

static struct entry *find_entry(const struct players *players, const char *const *playlist)
{
    for (unsigned i = 0; i < players->entries->len; i++) {
        struct entry *entry = players->entries->pdata[i];
        if (same_playlist(playlist, entry->playlist))
            return entry;
    }
    return NULL;
}

static struct moment moved_to(struct moment moment, int64_t ns)
{
    return (struct moment){.ns = ns, .unix_ns = moment.unix_ns + (ns - moment.ns)};
}

/* Now, or `earliest_ns` if that is later, and never before a time given out already. */
static struct moment tell_time(struct players *players, int64_t earliest_ns)
{
    struct moment now = clock_now();
    players->told_ns = MAX(players->told_ns, MAX(now.ns, earliest_ns));
    return moved_to(now, players->told_ns);
}

/* Frames are drawn ahead of time. A change dated before the last of them would step back. */
static struct moment time_for_change(struct players *players)
{
    return tell_time(players, players->drawn_ns);
}

/* A latecomer joins as if it had been there from the start, so the intro does not replay. */
static struct entry *add_entry(struct players *players, const char *const *playlist,
                               struct moment now)
{
    if (!players->started_ns)
        players->started_ns = now.ns;
    struct entry *entry = g_new(struct entry, 1);
    entry->playlist = g_strdupv((char **)playlist);
    entry->player = player_create(players->bundle, (const char *const *)entry->playlist,
                                  moved_to(now, players->started_ns));
    player_set_alert(entry->player, players->notice);
    if (players->intro_skipped)
        player_act(entry->player, ACTION_SKIP_INTRO, 0, now, NULL);
    g_ptr_array_add(players->entries, entry);
    return entry;
}

const struct player *players_for_frame(struct players *players, const char *const *playlist,
                                       int64_t when_ns)
{
    struct moment now = tell_time(players, 0);
    struct entry *entry = find_entry(players, playlist);
    if (!entry)
        entry = add_entry(players, playlist, now);
    player_advance(entry->player, now);
    players->drawn_ns = MAX(players->drawn_ns, when_ns);
    return entry->player;
}

static bool is_wanted(const struct display_settings *display, const char *const *playlist)
{
    for (unsigned i = 0; i < display->screens->len; i++) {
        const struct screen_settings *screen = display->screens->pdata[i];
        if (same_playlist(playlist, screen->messages))
            return true;
    }
    return same_playlist(playlist, display->defaults.messages);
}

void players_replace_bundle(struct players *players, struct bundle *bundle)
{
    g_autoptr(bundle_t) old = players->bundle;
    players->bundle = bundle_ref(bundle);
    struct moment now = time_for_change(players);
    for (unsigned i = players->entries->len; i-- > 0;) {
        struct entry *entry = players->entries->pdata[i];
        if (is_wanted(&bundle->settings->display, (const char *const *)entry->playlist))
            player_replace_bundle(entry->player, bundle, now);
        else
            g_ptr_array_remove_index(players->entries, i);
    }
}

void players_restart(struct players *players, struct bundle *bundle)
{
    g_ptr_array_set_size(players->entries, 0);
    players->started_ns = 0;
    players->intro_skipped = false;
    players_replace_bundle(players, bundle);
}

bool players_act(struct players *players, enum action action, int64_t pause_ns, GError **error)
{
    if (!players->entries->len)
        return fail(error, "no screen has started the show yet; see `crawlctl status`");
    players->intro_skipped |= action == ACTION_SKIP_INTRO;
    struct moment now = time_for_change(players);
    g_autoptr(GError) refusal = NULL;
    bool done = false;
    for (unsigned i = 0; i < players->entries->len; i++) {
        struct entry *entry = players->entries->pdata[i];
        done |= player_act(entry->player, action, pause_ns, now, refusal ? NULL : &refusal);
    }
    if (!done)
        g_propagate_error(error, g_steal_pointer(&refusal));
    return done;
}

void players_set_alert(struct players *players, const char *text)
{
    g_autoptr(sheet_t) old = players->notice;
    players->notice = text ? notice_create(text) : NULL;
    for (unsigned i = 0; i < players->entries->len; i++) {
        struct entry *entry = players->entries->pdata[i];
        player_set_alert(entry->player, players->notice);
    }
}

struct player_state players_describe(struct players *players, const char *const *playlist)
{
    struct entry *entry = find_entry(players, playlist);
    if (!entry)
        return (struct player_state){0};
    player_advance(entry->player, tell_time(players, 0));
    return player_describe(entry->player);
}

struct players *players_create(struct bundle *bundle)
{
    struct players *players = g_new0(struct players, 1);
    players->bundle = bundle_ref(bundle);
    players->entries = g_ptr_array_new_with_free_func(entry_destroy);
    return players;
}

void players_destroy(struct players *players)
{
    if (!players)
        return;
    g_ptr_array_unref(players->entries);
    sheet_unref(players->notice);
    bundle_unref(players->bundle);
    g_free(players);
}
