#include "daemon/output_pace.h"

#include "base/clock.h"

#define MOST_DIVISOR 4
#define WINDOW_NS (2 * NS_PER_SECOND)

/* A window is hard if it dropped this share of its frames while at least this busy. A frame that
 * only just misses its refresh waits for the next, so a board at its limit is half idle. Drops on
 * an idle board have a cause that fewer frames would not cure. */
#define HARD_DROPS 0.1
#define HARD_LOAD 0.45
#define HARD_WINDOWS_TO_SLOW 2
/* It is easy if the next higher rate would be at most this busy. */
#define EASY_LOAD 0.6
#define EASY_WINDOWS_TO_HURRY 15

static int64_t interval_ns(const struct pace *pace)
{
    return pace->period_ns * pace->divisor;
}

void pace_init(struct pace *pace, int64_t period_ns, bool adapts)
{
    *pace = (struct pace){.period_ns = period_ns, .divisor = 1, .adapts = adapts};
}

static int count_dropped(struct pace *pace, int64_t missed)
{
    int dropped = pace->flowing ? (int)MIN(missed, G_MAXINT16) : 0;
    pace->window.dropped += dropped;
    return dropped;
}

int pace_begin(struct pace *pace, int64_t now_ns)
{
    if (pace->due_ns == 0)
        pace->due_ns = now_ns;
    if (now_ns < pace->due_ns)
        return 0;
    int64_t missed = (now_ns - pace->due_ns) / interval_ns(pace) + 1;
    pace->due_ns += missed * interval_ns(pace);
    return count_dropped(pace, missed);
}

int64_t pace_submit_ns(const struct pace *pace)
{
    if (!pace->synced)
        return pace->due_ns;
    /* A flip waits for the next blank, so one that skips some must be clear of the last of them. */
    int64_t clearance_ns = pace->divisor > 1 ? pace->period_ns / 8 : 0;
    return pace->due_ns - pace->period_ns + clearance_ns;
}

int pace_shown(struct pace *pace, int64_t submitted_ns, struct showing showing)
{
    int dropped = 0;
    int64_t late_ns = showing.ns - pace->due_ns;
    /* A blank that comes far too soon is not believed, which caps the rate whatever the driver
     * does. After a rest, though, it is our own reckoning that may have drifted. */
    if (showing.synced && (late_ns > -pace->period_ns / 2 || !pace->flowing)) {
        int64_t refreshes = (MAX(late_ns, 0) + pace->period_ns / 2) / pace->period_ns;
        dropped = count_dropped(pace, (refreshes + pace->divisor - 1) / pace->divisor);
        pace->due_ns = showing.ns;
    }
    if (!showing.synced)
        pace->window.sending_ns += MAX(showing.ns - submitted_ns, 0);
    /* The first frame is timed before we know whether there is a blank. */
    pace->flowing = showing.synced == pace->synced;
    pace->synced = showing.synced;
    pace->window.shown++;
    pace->due_ns += interval_ns(pace);
    return dropped;
}

int64_t pace_skip(struct pace *pace)
{
    int64_t turn_ns = pace->due_ns;
    pace->due_ns += interval_ns(pace);
    pace->flowing = false;
    return turn_ns;
}

bool pace_wants_review(const struct pace *pace, int64_t now_ns)
{
    return pace->adapts && now_ns - pace->window.start_ns >= WINDOW_NS;
}

static void judge_window(struct pace *pace, double load)
{
    const struct pace_window *window = &pace->window;
    bool hard =
        window->dropped > HARD_DROPS * (window->shown + window->dropped) && load > HARD_LOAD;
    bool easy = load * pace->divisor < EASY_LOAD * (pace->divisor - 1);
    pace->hard_windows = hard ? pace->hard_windows + 1 : 0;
    pace->easy_windows = easy ? pace->easy_windows + 1 : 0;
    if (pace->hard_windows >= HARD_WINDOWS_TO_SLOW) {
        pace->divisor = MIN(pace->divisor + 1, MOST_DIVISOR);
        pace->hard_windows = 0;
    } else if (pace->easy_windows >= EASY_WINDOWS_TO_HURRY) {
        pace->divisor--;
        pace->easy_windows = 0;
    }
}

void pace_review(struct pace *pace, int64_t now_ns, int64_t cpu_ns)
{
    const struct pace_window *window = &pace->window;
    int64_t busy_ns = cpu_ns - window->start_cpu_ns + window->sending_ns;
    if (window->start_ns)
        judge_window(pace, (double)busy_ns / (double)(now_ns - window->start_ns));
    pace->window = (struct pace_window){.start_ns = now_ns, .start_cpu_ns = cpu_ns};
}
