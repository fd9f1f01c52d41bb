#include "display/headless.h"

#include "base/clock.h"

struct headless {
    struct screen screen;
    int64_t period_ns;
};

static bool light(struct screen *screen, const struct mode *mode, GError **error)
{
    ((struct headless *)screen)->period_ns = mode_period_ns(mode);
    return screen_allocate_buffers(screen, mode->size, error);
}

static bool show(struct screen *screen, G_GNUC_UNUSED struct rect damage, struct showing *showing,
                 G_GNUC_UNUSED GError **error)
{
    int64_t period_ns = ((struct headless *)screen)->period_ns;
    *showing = (struct showing){(clock_now_ns() / period_ns + 1) * period_ns, true};
    screen_sleep_until(showing->ns);
    screen->back ^= 1;
    return true;
}

static bool darken(struct screen *screen, G_GNUC_UNUSED GError **error)
{
    screen_free_buffers(screen);
    return true;
}

static void destroy(struct screen *screen)
{
    screen_free_buffers(screen);
    g_free(screen);
}

struct survey *headless_survey(const struct mode_request *request)
{
    static const struct screen_ops ops = {light, show, darken, destroy};
    struct headless *headless = g_new0(struct headless, 1);
    screen_init(&headless->screen, &ops, "headless", "memory", "headless");
    headless->screen.inherits_mode = true;

    struct mode mode = {
        .size = request->size,
        .millihertz = request->millihertz ? request->millihertz : SCREEN_USUAL_MILLIHERTZ,
        .preferred = true,
    };
    struct survey *survey = survey_create();
    g_array_append_val(survey_add(survey, &headless->screen)->modes, mode);
    screen_unref(&headless->screen);
    return survey;
}
