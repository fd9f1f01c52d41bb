#include "show/handover.h"

#include <math.h>

/* How far back to look for a surviving neighbour of a removed message. */
#define MAX_NEIGHBORS 16

struct change {
    const struct track *old;
    const struct bundle *from, *to;
    struct order *order;
    struct place place;
    bool unseen;
    int64_t now_ns;
};

/* Same pixels count for more than the same key, which an inserted message may have taken over. */
static int likeness(const struct message *a, const struct message *b)
{
    return 2 * (a->content == b->content) + (a->key == b->key);
}

/* Searches outward from where it was, as most edits move it little. */
static int find_message(const struct bundle *from, const struct bundle *to, int act)
{
    int count = (int)to->message_count;
    int found = ACT_NONE;
    int best = 0;
    for (int step = 0; step <= 2 * MAX(act, count) && best < 3; step++) {
        int candidate = step % 2 ? act + (step + 1) / 2 : act - step / 2;
        if (candidate < 0 || candidate >= count)
            continue;
        int score = likeness(&from->messages[act], &to->messages[candidate]);
        if (score > best) {
            best = score;
            found = candidate;
        }
    }
    return found;
}

static int carry_act(const struct change *change, int act)
{
    if (act < 0)
        return act;
    int found = change->from == change->to ? act : find_message(change->from, change->to, act);
    if (found < 0 || !order_lists(change->order, found))
        return ACT_NONE;
    /* A card has no last line to wait for, and may be set to stay for hours. */
    bool may_finish = !change->unseen && !change->to->messages[found].card;
    return may_finish || order_plays(change->order, found) ? found : ACT_NONE;
}

static struct cue make_space(double extent)
{
    return (struct cue){.act = ACT_NONE, .crawls = true, .extent = extent};
}

/* A message that shrank or went keeps its space, so that those above it do not stir. */
static struct cue carry_passed(const struct change *change, const struct cue *old)
{
    int act = carry_act(change, old->act);
    if (act < 0 || change->to->messages[act].card)
        return make_space(old->extent);
    struct cue cue = cue_make(change->to, ACT_NONE, act, ACT_NONE);
    cue.extent = fmax(cue.extent, old->extent);
    return cue;
}

static GArray *carry_behind(const struct change *change)
{
    int64_t last = change->place.index;
    int64_t first = last;
    for (struct cue below = change->place.cue; first > MAX(last - TRACK_MAX_BEHIND, 0); first--) {
        struct cue above = track_cue(change->old, first - 1);
        if (!cue_joins(&above, &below))
            break;
        below = above;
    }
    GArray *behind = g_array_new(false, false, sizeof(struct cue));
    for (int64_t index = first; index < last; index++) {
        struct cue old = track_cue(change->old, index);
        struct cue cue = carry_passed(change, &old);
        g_array_append_val(behind, cue);
    }
    return behind;
}

/* Where a removed message would stand in the new bundle. */
static int find_successor(const struct change *change, int act)
{
    for (int earlier = act - 1; earlier >= MAX(act - MAX_NEIGHBORS, 0); earlier--) {
        int found = find_message(change->from, change->to, earlier);
        if (found >= 0)
            return found + 1;
    }
    return act > MAX_NEIGHBORS ? act : 0;
}

static struct track *go_on_without(const struct change *change)
{
    const struct cue *old = &change->place.cue;
    GArray *behind = carry_behind(change);
    if (old->crawls && old->tail == 0) {
        struct cue space = make_space(cue_risen(old, change->place.elapsed));
        g_array_append_val(behind, space);
    } else {
        g_array_set_size(behind, 0);
    }
    int64_t slot = order_slot_from(change->order, old->pass, find_successor(change, old->act));
    return track_create_at(change->order, behind, slot, change->now_ns);
}

static bool is_resized(const struct change *change, const struct cue *cue)
{
    const struct look *old = &change->from->messages[change->place.cue.act].settings->look;
    const struct look *look = &change->to->messages[cue->act].settings->look;
    return old->size != look->size || old->spacing != look->spacing;
}

static double carry_elapsed(const struct change *change, struct cue *cue)
{
    const struct place *place = &change->place;
    const struct cue *old = &place->cue;
    if (place->elapsed < old->lead_in)
        return fmin(place->elapsed, cue->lead_in);
    if (old->crawls != cue->crawls)
        return cue->lead_in;
    if (!cue->crawls)
        return cue->lead_in + fmin(place->elapsed - old->lead_in, cue->body);
    double risen = cue_risen(old, place->elapsed);
    if (is_resized(change, cue))
        risen *= cue->extent / old->extent;
    /* Where the text now ends above the bottom edge, the next message still enters from there. */
    if (cue->tail == 0)
        cue->extent = fmax(cue->extent, risen);
    return cue_elapsed_at(cue, risen);
}

static struct track *go_on_with(const struct change *change, int act)
{
    const struct cue *old = &change->place.cue;
    int64_t slot = act >= 0 ? order_slot_from(change->order, old->pass, act + 1) : 0;
    struct cue cue =
        cue_make(change->to, carry_act(change, old->before), act, order_act(change->order, slot));
    cue.pass = old->pass;
    double elapsed = carry_elapsed(change, &cue);
    return track_create(change->order, carry_behind(change), cue, elapsed, slot, change->now_ns);
}

struct track *handover(const struct track *old, struct order *order, int64_t now_ns, double unseen)
{
    struct change change = {
        .old = old,
        .from = order_bundle(old->order),
        .to = order_bundle(order),
        .order = order,
        .place = track_locate(old, now_ns),
        .now_ns = now_ns,
    };
    change.unseen = change.place.elapsed < unseen;
    int act = carry_act(&change, change.place.cue.act);
    if (act == ACT_IDLE && !order_is_idle(order))
        return track_create_at(order, NULL, 0, now_ns);
    return act == ACT_NONE ? go_on_without(&change) : go_on_with(&change, act);
}
