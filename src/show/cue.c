#include "show/cue.h"

#include <math.h>

#include "config/schema.h"
#include "show/pose.h"

#define CARD_SECONDS 10.0
#define IDLE_SECONDS 1e11
#define TAIL_SECONDS 4.0
#define RAMP_SECONDS 1.5
/* As in the film, the text starts to rise while the banner is still receding. */
#define BANNER_OVERLAP_SECONDS 3.0
#define LANDING_LINES 4
/* An empty message with no gap must still take some time. */
#define LEAST_EXTENT 1e-4

const struct message *cue_message(const struct bundle *bundle, int act)
{
    return act >= 0 ? &bundle->messages[act] : NULL;
}

static double line_height(const struct message *message)
{
    return message->settings->look.size * message->settings->look.spacing;
}

static double extent_of(const struct bundle *bundle, const struct message *message)
{
    return fmax(message->length + bundle->settings->crawl.gap * line_height(message), LEAST_EXTENT);
}

static bool fits_duration(const struct message *message)
{
    return message->settings->duration > 0 && !message->settings->folder;
}

static double speed_of(const struct bundle *bundle, const struct message *message)
{
    double line_a_minute = line_height(message) / 60;
    if (!fits_duration(message))
        return message->settings->look.speed * line_a_minute;
    return fmin(extent_of(bundle, message) / message->settings->duration,
                SCHEMA_MAX_SPEED * line_a_minute);
}

static bool continues_page(const struct message *message)
{
    return message && !message->card && !message->opening && !message->banner;
}

static void time_crawl(const struct bundle *bundle, const struct message *message, struct cue *cue)
{
    const struct message *before = cue_message(bundle, cue->before);
    const struct message *after = cue_message(bundle, cue->after);
    double speed = speed_of(bundle, message);
    bool follows = before && !before->card && continues_page(message);
    cue->crawls = true;
    cue->extent = extent_of(bundle, message);
    cue->entry = follows ? fmin(speed, speed_of(bundle, before)) : speed;
    cue->exit = continues_page(after) ? fmin(speed, speed_of(bundle, after)) : speed;
    cue->cruise = speed;
    cue->body = cue->extent / speed;
    cue->ramp = fmin(RAMP_SECONDS, cue->body / 4);
    cue->tail = continues_page(after) || cue->after == ACT_NONE ? 0 : TAIL_SECONDS;

    /* The ramps lose this much ground, which costs either time or speed. */
    double lost = (2 * speed - cue->entry - cue->exit) * cue->ramp / 2;
    if (fits_duration(message))
        cue->cruise += lost / (cue->body - cue->ramp);
    else
        cue->body += lost / speed;
}

struct cue cue_make(const struct bundle *bundle, int before, int act, int after)
{
    struct cue cue = {.before = before, .act = act, .after = after};
    const struct message *message = cue_message(bundle, act);
    if (!message) {
        cue.body = act == ACT_INTRO ? pose_intro_seconds(bundle) : IDLE_SECONDS;
        return cue;
    }
    if (message->card)
        cue.body = message->settings->duration > 0 ? message->settings->duration : CARD_SECONDS;
    else
        time_crawl(bundle, message, &cue);
    if (message->opening)
        cue.lead_in += CUE_OPENING_SECONDS;
    if (message->banner)
        cue.lead_in +=
            CUE_BANNER_SECONDS - (cue.crawls ? fmin(BANNER_OVERLAP_SECONDS, cue.body) : 0);
    return cue;
}

double cue_seconds(const struct cue *cue)
{
    return cue->lead_in + cue->body + cue->tail;
}

bool cue_joins(const struct cue *first, const struct cue *second)
{
    return first->crawls && first->tail == 0 && second->crawls && second->lead_in == 0;
}

/* The integral of a ramp that climbs from 0 to 1 in `length` seconds and stays there. */
static double ramp_area(double seconds, double length)
{
    double climbing = CLAMP(seconds, 0, length);
    return climbing * climbing / (2 * length) + fmax(seconds - length, 0);
}

double cue_risen(const struct cue *cue, double elapsed)
{
    double seconds = fmax(elapsed - cue->lead_in, 0);
    return cue->entry * seconds + (cue->cruise - cue->entry) * ramp_area(seconds, cue->ramp) +
           (cue->exit - cue->cruise) * ramp_area(seconds - cue->body + cue->ramp, cue->ramp);
}

double cue_elapsed_at(const struct cue *cue, double risen)
{
    double early = cue->lead_in;
    double late = cue_seconds(cue);
    for (int halvings = 0; halvings < 64; halvings++) {
        double middle = (early + late) / 2;
        *(cue_risen(cue, middle) < risen ? &early : &late) = middle;
    }
    return late;
}

double cue_landing(const struct bundle *bundle, const struct cue *cue)
{
    const struct message *message = cue_message(bundle, cue->act);
    if (message && message->opening)
        return CUE_OPENING_SECONDS / 6;
    if (!message || !cue->crawls || cue->lead_in > 0)
        return 0;
    return cue_elapsed_at(cue, fmin(LANDING_LINES * line_height(message), cue->extent * 0.75));
}
