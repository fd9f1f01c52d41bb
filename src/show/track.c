#include "show/track.h"

#include "base/clock.h"

struct track *track_create_since(struct order *order, int64_t origin_ns)
{
    struct track *track = g_new0(struct track, 1);
    track->order = order_ref(order);
    track->cues = g_array_new(false, false, sizeof(struct cue));
    track->origin_ns = origin_ns;
    return track;
}

/* The order's own cue, but after another neighbour. */
static struct cue cue_after(const struct order *order, int before, int64_t slot)
{
    struct cue usual = order_cue(order, slot);
    struct cue cue = cue_make(order_bundle(order), before, usual.act, usual.after);
    cue.pass = usual.pass;
    return cue;
}

struct track *track_create(struct order *order, GArray *behind, struct cue cue, double elapsed,
                           int64_t slot, int64_t now_ns)
{
    struct track *track = track_create_since(order, now_ns);
    if (behind) {
        g_array_unref(track->cues);
        track->cues = behind;
    }
    track->start = (struct place){track->cues->len, cue, elapsed};
    const struct cue coming[] = {cue, cue_after(order, cue.act, slot)};
    g_array_append_vals(track->cues, coming, G_N_ELEMENTS(coming));
    track->slot = slot + 1;
    return track;
}

struct track *track_create_at(struct order *order, GArray *behind, int64_t slot, int64_t now_ns)
{
    return track_create(order, behind, cue_after(order, ACT_NONE, slot), 0, slot + 1, now_ns);
}

void track_destroy(struct track *track)
{
    if (!track)
        return;
    order_unref(track->order);
    g_array_unref(track->cues);
    g_free(track);
}

void track_end(struct track *track, int64_t now_ns)
{
    track->start = track_locate(track, now_ns);
    track->origin_ns = now_ns;
    track->ends = true;
}

struct cue track_cue(const struct track *track, int64_t index)
{
    if (index < track->cues->len)
        return g_array_index(track->cues, struct cue, index);
    return order_cue(track->order, track->slot + index - track->cues->len);
}

struct place track_locate(const struct track *track, int64_t when_ns)
{
    int64_t since_ns = MAX(when_ns - track->origin_ns, 0);
    int64_t whole = since_ns / NS_PER_SECOND;
    double part = (double)(since_ns % NS_PER_SECOND) / NS_PER_SECOND + track->start.elapsed;

    struct place place = {.index = track->start.index};
    for (; place.index < track->cues->len || track->ends; place.index++) {
        place.cue = track_cue(track, place.index);
        place.elapsed = (double)whole + part;
        if (place.elapsed < cue_seconds(&place.cue) || track->ends)
            return place;
        part -= cue_seconds(&place.cue);
    }
    int64_t slot = order_locate(track->order, track->slot, whole, part, &place.elapsed);
    place.index += slot - track->slot;
    place.cue = order_cue(track->order, slot);
    return place;
}
