#include "show/compose.h"

#include "show/ease.h"
#include "show/pose.h"

#define TEXT_BOX 0.85
#define CARD_FADE_SECONDS 0.5
#define OPENING_FADE_SECONDS 1.0
#define OPENING_DARK_SECONDS 0.5
#define BANNER_FADE_SECONDS 2.0
#define BANNER_DEPTH 11.0 /* how many times farther away it ends than it starts */
#define PAGE_FADE_SECONDS 2.0
#define LOGO_MOVE_SECONDS 0.8

static void add_flat(GArray *flats, struct scene_flat flat)
{
    if (flat.sheet && flat.opacity > 0)
        g_array_append_val(flats, flat);
}

static void add_opening(const struct message *message, double elapsed, GArray *flats)
{
    double left = CUE_OPENING_SECONDS - OPENING_DARK_SECONDS - elapsed;
    double opacity = ease(fmin(elapsed, left) / OPENING_FADE_SECONDS);
    add_flat(flats, (struct scene_flat){message->opening, TEXT_BOX, 1, false, opacity});
}

static void add_banner(const struct message *message, double elapsed, GArray *flats)
{
    double seconds = elapsed - (message->opening ? CUE_OPENING_SECONDS : 0);
    if (seconds < 0)
        return;
    /* It gathers speed, so that it can be read before it is small. */
    double share = seconds / CUE_BANNER_SECONDS;
    double scale = 1 / (1 + (BANNER_DEPTH - 1) * share * (0.25 + 0.75 * share));
    double opacity = ease((CUE_BANNER_SECONDS - seconds) / BANNER_FADE_SECONDS);
    add_flat(flats, (struct scene_flat){message->banner, TEXT_BOX, scale, true, opacity});
}

/* A card that follows itself just stays. */
static void add_card(const struct message *message, const struct place *place, GArray *flats)
{
    const struct cue *cue = &place->cue;
    double fade = fmin(CARD_FADE_SECONDS, cue->body / 4);
    double seconds = place->elapsed - cue->lead_in;
    double opacity = 1;
    if (cue->lead_in > 0 || (cue->before != cue->act && cue->before != ACT_NONE))
        opacity *= ease(seconds / fade);
    if (cue->lead_in > 0 || cue->after != cue->act)
        opacity *= ease((cue->body - seconds) / fade);
    add_flat(flats, (struct scene_flat){message->card, 1, 1, false, opacity});
}

/* `strip` stands for the message's top. */
static void add_parts(const struct message *message, struct scene_strip strip, double sight,
                      GArray *strips)
{
    for (size_t i = message ? message->part_count : 0; i-- > 0;) {
        struct scene_strip part = strip;
        part.sheet = message->parts[i].sheet;
        part.risen -= message->parts[i].top;
        if (part.risen > 0 && part.risen - part.sheet->aspect < sight)
            g_array_append_val(strips, part);
    }
}

static void reverse_from(GArray *strips, unsigned first)
{
    for (unsigned end = strips->len; first + 1 < end; first++, end--) {
        struct scene_strip swapped = g_array_index(strips, struct scene_strip, first);
        g_array_index(strips, struct scene_strip, first) =
            g_array_index(strips, struct scene_strip, end - 1);
        g_array_index(strips, struct scene_strip, end - 1) = swapped;
    }
}

static void add_page(const struct track *track, const struct place *place, double tallness,
                     GArray *strips)
{
    const struct bundle *bundle = order_bundle(track->order);
    struct cue cue = place->cue;
    struct scene_strip strip = {
        .plane = bundle->settings->crawl.plane,
        .risen = cue_risen(&cue, place->elapsed),
        .opacity =
            cue.tail > 0 ? ease((cue_seconds(&cue) - place->elapsed) / PAGE_FADE_SECONDS) : 1,
    };
    double sight = strip.plane.depth * tallness / strip.plane.width;
    unsigned first = strips->len;

    /* The next message's ink may overhang its top. */
    struct cue below = track_cue(track, place->index + 1);
    if (!track->ends && cue_joins(&cue, &below)) {
        struct scene_strip coming = strip;
        coming.risen -= cue.extent;
        add_parts(cue_message(bundle, below.act), coming, sight, strips);
    }
    for (int64_t index = place->index; strip.opacity > 0; index--) {
        add_parts(cue_message(bundle, cue.act), strip, sight, strips);
        if (strip.risen > sight + 1 || index <= MAX(place->index - TRACK_MAX_BEHIND, 0))
            break;
        below = cue;
        cue = track_cue(track, index - 1);
        if (!cue_joins(&cue, &below))
            break;
        strip.risen += cue.extent;
    }
    reverse_from(strips, first);
}

static struct scene_logo logo_at(const struct bundle *bundle, const struct place *place)
{
    if (place->cue.act >= 0)
        return pose_at_rest(bundle);
    struct scene_logo pose = place->cue.act == ACT_INTRO ? pose_in_intro(bundle, place->elapsed)
                                                         : pose_idle(bundle, place->elapsed);
    if (place->cue.before == ACT_NONE)
        return pose;
    return pose_between(pose_at_rest(bundle), pose, ease(place->elapsed / LOGO_MOVE_SECONDS));
}

double compose_scene(const struct track *track, int64_t when_ns, double tallness,
                     struct scene *scene)
{
    const struct bundle *bundle = order_bundle(track->order);
    struct place place = track_locate(track, when_ns);
    scene->background_color = bundle->settings->sky.color;
    scene->stars = bundle->settings->sky.stars;
    add_flat(scene->backdrops, (struct scene_flat){bundle->backdrop, 1, 1, false, 1});
    scene->logo = logo_at(bundle, &place);

    const struct message *message = cue_message(bundle, place.cue.act);
    if (!message)
        return 0;
    add_opening(message, place.elapsed, scene->flats);
    add_banner(message, place.elapsed, scene->flats);
    add_card(message, &place, scene->flats);
    if (!place.cue.crawls || place.elapsed < place.cue.lead_in)
        return 0;
    add_page(track, &place, tallness, scene->strips);
    return place.cue.cruise;
}
