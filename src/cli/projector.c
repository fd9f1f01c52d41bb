#include "cli/projector.h"

#include <math.h>

#include "config/hours.h"
#include "stage/rehearsal.h"

struct projector {
    struct player *player;
    struct rehearsal *rehearsal;
};

struct size projector_natural_size(const struct bundle *bundle, const char *screen, bool upright)
{
    const struct screen_settings *settings = settings_screen(bundle->settings, screen);
    struct size size = settings->mode.size.width ? settings->mode.size : (struct size){1920, 1080};

    return upright && settings->rotate % 180 ? (struct size){size.height, size.width} : size;
}

struct size projector_fit(struct size shape, struct size box)
{
    double scale = fmin((double)box.width / shape.width, (double)box.height / shape.height);

    return (struct size){(int)fmax(1, round(shape.width * scale)),
                         (int)fmax(1, round(shape.height * scale))};
}

static bool find_start(const struct settings *settings, const char *now, struct moment *start,
                       GError **error)
{
    int64_t seconds = 0;

    if (now && !hours_parse_time(now, settings->timezone, &seconds, error))
        return false;
    *start = (struct moment){0, now ? seconds * NS_PER_SECOND : clock_now().unix_ns};
    return true;
}

struct projector *projector_create(struct bundle *bundle, const struct projector_request *request,
                                   GError **error)
{
    const struct screen_settings *screen = settings_screen(bundle->settings, request->screen);
    struct view view = view_make(request->size, request->upright ? 0 : screen->rotate,
                                 PIXEL_XRGB8888, screen->margin, &screen->wall);
    struct moment start;

    if (!find_start(bundle->settings, request->now, &start, error))
        return NULL;

    struct projector *projector = g_new0(struct projector, 1);
    projector->player = player_create(bundle, (const char *const *)screen->messages, start);
    projector->rehearsal = rehearsal_create(projector->player, &view, STAGE_PATIENT);
    return projector;
}

void projector_destroy(struct projector *projector)
{
    if (!projector)
        return;
    rehearsal_destroy(projector->rehearsal);
    player_destroy(projector->player);
    g_free(projector);
}

const struct surface *projector_frame(struct projector *projector, int64_t when_ns)
{
    return rehearsal_frame(projector->rehearsal, when_ns);
}

int64_t projector_intro_ns(const struct projector *projector)
{
    return player_intro_ns(projector->player);
}

int64_t projector_length_ns(const struct projector *projector)
{
    /* With no message due there is no pass, but the stars are still worth a look. */
    return MAX(player_intro_ns(projector->player) + player_pass_ns(projector->player),
               NS_PER_SECOND);
}
