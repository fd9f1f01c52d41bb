#include "daemon/output_mode.h"

#include <math.h>
#include <stdlib.h>

#include "stage/stage.h"

/* 50 Hz, less what a rounded pixel clock takes off it. */
#define SMOOTH_MILLIHERTZ 49500
/* "60" also means 59.94, where that is all there is. */
#define RATE_TOLERANCE_MILLIHERTZ 500
/* 1366x768 and 1360x768 count as 16:9; 16:10 does not. */
#define SHAPE_TOLERANCE 0.02

struct ranking {
    const struct mode *native;
    const struct mode_request *request;
};

bool output_adapts(void)
{
    return g_strcmp0(g_getenv("CRAWLD_ADAPT"), "no") != 0;
}

struct mode_wish output_make_wish(const struct screen *screen,
                                  const struct screen_settings *settings, int orientation,
                                  int screens)
{
    return (struct mode_wish){
        .settings = *settings,
        .orientation = orientation,
        .format = screen->format,
        .screens = screens,
        .estimate_ns = output_adapts() ? stage_estimate_frame_ns : NULL,
    };
}

struct view output_make_view(const struct screen_settings *settings, int orientation,
                             struct size panel, struct pixel_format format)
{
    return view_make(panel, (orientation + settings->rotate) % 360, format, settings->margin,
                     &settings->wall);
}

static int area(const struct mode *mode)
{
    return mode->size.width * mode->size.height;
}

static bool have_one_shape(const struct mode *one, const struct mode *other)
{
    double ratio = (double)one->size.width * other->size.height /
                   ((double)one->size.height * other->size.width);
    return fabs(ratio - 1) < SHAPE_TOLERANCE;
}

static bool is_named(const struct mode *mode, const struct mode_request *request)
{
    return mode->size.width == request->size.width && mode->size.height == request->size.height &&
           (!request->millihertz ||
            abs(mode->millihertz - request->millihertz) <= RATE_TOLERANCE_MILLIHERTZ);
}

bool output_mode_meets(const struct mode *mode, const struct mode_request *request)
{
    return request->size.width == 0 || is_named(mode, request);
}

/* Lower is better, and each flaw outweighs all that follow it. */
static unsigned flaws(const struct mode *mode, const struct ranking *ranking)
{
    bool worst_first[] = {
        !is_named(mode, ranking->request),      mode->interlaced,
        !have_one_shape(mode, ranking->native), mode->millihertz < SMOOTH_MILLIHERTZ,
        area(ranking->native) < area(mode),
    };
    unsigned sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(worst_first); i++)
        sum = sum << 1 | worst_first[i];
    return sum;
}

static int compare_modes(const void *first, const void *second, void *data)
{
    const struct mode *one = first;
    const struct mode *other = second;
    const struct ranking *ranking = data;
    int asked = ranking->request->millihertz;
    int ideal = asked ? asked : SCREEN_USUAL_MILLIHERTZ;
    int order[] = {
        (int)flaws(one, ranking) - (int)flaws(other, ranking),
        asked && is_named(one, ranking->request) ? 0 : other->preferred - one->preferred,
        abs(area(one) - area(ranking->native)) - abs(area(other) - area(ranking->native)),
        abs(one->millihertz - ideal) - abs(other->millihertz - ideal),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (order[i])
            return order[i];
    return 0;
}

static int compare_excess(const void *first, const void *second, void *data)
{
    int limit = *(const int *)data;
    return (area(first) > limit) - (area(second) > limit);
}

/* With none marked, the kernel lists the largest first. */
static const struct mode *find_native(const GArray *offered)
{
    for (guint i = 0; i < offered->len; i++)
        if (g_array_index(offered, struct mode, i).preferred)
            return &g_array_index(offered, struct mode, i);
    return &g_array_index(offered, struct mode, 0);
}

/* The first of the leading `count` that this board can hold or, failing that, the lightest. */
static guint find_affordable(const GArray *ranked, guint count, const struct mode_wish *wish)
{
    guint lightest = 0;
    double least_load = INFINITY;
    int64_t cost_ns = 0;
    for (guint i = 0; i < count; i++) {
        const struct mode *mode = &g_array_index(ranked, struct mode, i);
        if (i == 0 || area(mode) != area(mode - 1)) {
            struct view view =
                output_make_view(&wish->settings, wish->orientation, mode->size, wish->format);
            cost_ns = wish->estimate_ns(&view);
        }
        if (stage_holds_rate(cost_ns * MAX(wish->screens, 1), mode->millihertz))
            return i;
        double load = (double)cost_ns * mode->millihertz;
        if (load < least_load) {
            least_load = load;
            lightest = i;
        }
    }
    return lightest;
}

GArray *output_rank_modes(const GArray *offered, const struct mode_wish *wish)
{
    struct ranking ranking = {find_native(offered), &wish->settings.mode};
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(struct mode));
    g_array_append_vals(ranked, offered->data, offered->len);
    g_array_sort_with_data(ranked, compare_modes, &ranking);

    const struct mode *best = &g_array_index(ranked, struct mode, 0);
    guint equals = 1;
    while (equals < ranked->len && flaws(best + equals, &ranking) == flaws(best, &ranking))
        equals++;
    if (equals > 1 && wish->estimate_ns && !is_named(best, ranking.request))
        g_array_remove_range(ranked, 0, find_affordable(ranked, equals, wish));
    /* A mode that is larger than the choice is the last resort. The sort is stable. */
    int limit = area(&g_array_index(ranked, struct mode, 0));
    g_array_sort_with_data(ranked, compare_excess, &limit);
    return ranked;
}

const struct mode *output_light_best(struct screen *screen, const GArray *ranked, GError **setback)
{
    int too_large = G_MAXINT;
    for (guint i = 0; i < ranked->len; i++) {
        const struct mode *mode = &g_array_index(ranked, struct mode, i);
        if (area(mode) >= too_large)
            continue;
        g_autoptr(GError) error = NULL;
        if (screen->ops->light(screen, mode, &error))
            return mode;

        int code = error->code;
        if (!*setback) {
            g_autofree char *name = mode_name(mode);
            g_propagate_prefixed_error(setback, g_steal_pointer(&error), "%s: ", name);
        }
        if (code == SCREEN_ERROR_MEMORY)
            too_large = area(mode);
        else if (code != SCREEN_ERROR_REFUSED)
            break;
    }
    return NULL;
}
