#include "input/bindings.h"

#include <libevdev/libevdev.h>
#include <math.h>

/* As shares of the screen's shorter side. */
#define LONGEST_TAP 0.05
#define SHORTEST_SWIPE 0.1

const char *gesture_name(const struct press *touch, const struct view *view)
{
    /* A margin has no picture, but the glass there feels a finger all the same. */
    struct view glass = view_make(view->panel, view->rotation, view->format, 0, NULL);
    struct point from = view_locate(&glass, touch->from), to = view_locate(&glass, touch->to);
    double shorter = MIN(glass.canvas.width, glass.canvas.height);
    double right = (to.x - from.x) * glass.canvas.width / shorter;
    double down = (to.y - from.y) * glass.canvas.height / shorter;
    double length = hypot(right, down);
    if (length < SHORTEST_SWIPE)
        return length <= LONGEST_TAP ? "tap" : NULL;
    if (fabs(right) >= fabs(down))
        return right > 0 ? "swipe-right" : "swipe-left";
    return down > 0 ? "swipe-down" : "swipe-up";
}

/* Keys are compared by code, since some have several names. */
static bool is_bound(char **names, unsigned key, const char *gesture)
{
    for (char **name = names; name && *name; name++)
        if (key ? libevdev_event_code_from_name(EV_KEY, *name) == (int)key
                : g_strcmp0(*name, gesture) == 0)
            return true;
    return false;
}

enum action bindings_action(const struct input_settings *settings, const struct press *event,
                            const struct view *view, bool in_intro)
{
    if (!settings->enabled)
        return ACTION_NONE;
    if (in_intro)
        return ACTION_SKIP_INTRO;

    const char *gesture = !event->key && view ? gesture_name(event, view) : NULL;
    const struct {
        char **names;
        enum action action;
    } bindings[] = {
        {settings->pause, ACTION_TOGGLE_PAUSE},
        {settings->next, ACTION_NEXT},
        {settings->previous, ACTION_PREVIOUS},
        {settings->intro, ACTION_INTRO},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++)
        if (is_bound(bindings[i].names, event->key, gesture))
            return bindings[i].action;
    return ACTION_NONE;
}

bool asks_to_quit(const struct press *event)
{
    return event->key == KEY_Q || (event->key == KEY_C && event->control);
}
