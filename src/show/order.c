#include "show/order.h"

#include <math.h>
#include <string.h>

#include "config/hours.h"

struct order {
    struct bundle *bundle;
    GHashTable *playlist;
    bool has_hours;
    GArray *acts;   /* of int, ascending */
    double *starts; /* of each act in a pass that follows another, and then the pass's end */
    /* A cycle is one pass, or several and then the intro. */
    int passes;
    bool replays;
    int64_t slots;
    double first_extra; /* what the cycle's first cue takes beyond its time in `starts` */
    double intro_start, cycle;
};

GHashTable *order_make_playlist(const char *const *names)
{
    GHashTable *set = names ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;
    for (; names && *names; names++)
        g_hash_table_add(set, g_strdup(*names));
    return set;
}

bool order_lists(const struct order *order, int act)
{
    const char *name = order->bundle->messages[act].settings->name;
    return !order->playlist || (name && g_hash_table_contains(order->playlist, name));
}

static GArray *find_due(const struct order *order, int64_t unix_seconds)
{
    const struct bundle *bundle = order->bundle;
    int64_t local = hours_local_seconds(bundle->settings->timezone, unix_seconds);
    bool clock_is_wrong = hours_clock_is_wrong(unix_seconds);
    GArray *acts = g_array_new(false, false, sizeof(int));
    for (int fallbacks = 0; fallbacks <= 1 && acts->len == 0; fallbacks++) {
        for (int act = 0; act < (int)bundle->message_count; act++) {
            const struct message_settings *message = bundle->messages[act].settings;
            if (message->fallback == fallbacks && !(message->hours && clock_is_wrong) &&
                hours_contain_local(message->hours, local) && order_lists(order, act))
                g_array_append_val(acts, act);
        }
    }
    return acts->len ? acts : g_array_append_vals(acts, &(int){ACT_IDLE}, 1);
}

static int act_in_pass(const struct order *order, int64_t slot)
{
    return g_array_index(order->acts, int, slot % order->acts->len);
}

static int64_t slot_in_cycle(const struct order *order, int64_t slot)
{
    return (slot % order->slots + order->slots) % order->slots;
}

static bool is_intro(const struct order *order, int64_t in_cycle)
{
    return order->replays && in_cycle == order->slots - 1;
}

int order_act(const struct order *order, int64_t slot)
{
    int64_t in_cycle = slot_in_cycle(order, slot);
    return is_intro(order, in_cycle) ? ACT_INTRO : act_in_pass(order, in_cycle);
}

struct cue order_cue(const struct order *order, int64_t slot)
{
    struct cue cue = cue_make(order->bundle, order_act(order, slot - 1), order_act(order, slot),
                              order_act(order, slot + 1));
    cue.pass = (int)(slot_in_cycle(order, slot) / order->acts->len);
    return cue;
}

static double slot_seconds(const struct order *order, int64_t slot)
{
    struct cue cue = order_cue(order, slot);
    return cue_seconds(&cue);
}

static double pass_length(const struct order *order)
{
    return order->starts[order->acts->len];
}

static double start_in_cycle(const struct order *order, int64_t slot)
{
    if (is_intro(order, slot))
        return order->intro_start;
    int64_t pass = slot / order->acts->len;
    return (double)pass * pass_length(order) + order->starts[slot % order->acts->len] +
           (slot > 0 ? order->first_extra : 0);
}

static void time_pass(struct order *order)
{
    order->passes = 1;
    order->slots = order->acts->len;
    order->starts = g_new0(double, order->acts->len + 1);
    for (int64_t slot = 0; slot < order->slots; slot++)
        order->starts[slot + 1] = order->starts[slot] + slot_seconds(order, slot);
    order->cycle = pass_length(order);
}

static void time_replays(struct order *order, int passes)
{
    order->replays = true;
    order->passes = passes;
    order->slots = order->slots * passes + 1;
    order->first_extra = slot_seconds(order, 0) - order->starts[1];
    int64_t last = order->slots - 2;
    order->intro_start = start_in_cycle(order, last) + slot_seconds(order, last);
    order->cycle = order->intro_start + slot_seconds(order, last + 1);
}

struct order *order_create(struct bundle *bundle, GHashTable *playlist, int64_t unix_seconds)
{
    struct order *order = g_rc_box_new0(struct order);
    order->bundle = bundle_ref(bundle);
    order->playlist = playlist ? g_hash_table_ref(playlist) : NULL;
    for (size_t i = 0; i < bundle->message_count; i++)
        order->has_hours |= bundle->messages[i].settings->hours != NULL;
    order->acts = find_due(order, unix_seconds);
    time_pass(order);
    if (bundle->settings->intro.every > 0 && bundle->logo && !order_is_idle(order))
        time_replays(order, bundle->settings->intro.every);
    return order;
}

struct order *order_ref(struct order *order)
{
    return g_rc_box_acquire(order);
}

static void order_finish(void *data)
{
    struct order *order = data;
    bundle_unref(order->bundle);
    g_clear_pointer(&order->playlist, g_hash_table_unref);
    g_array_unref(order->acts);
    g_free(order->starts);
}

void order_unref(struct order *order)
{
    if (order)
        g_rc_box_release_full(order, order_finish);
}

bool order_holds_at(const struct order *order, int64_t unix_seconds)
{
    if (!order->has_hours)
        return true;
    g_autoptr(GArray) due = find_due(order, unix_seconds);
    return due->len == order->acts->len &&
           memcmp(due->data, order->acts->data, due->len * sizeof(int)) == 0;
}

struct bundle *order_bundle(const struct order *order)
{
    return order->bundle;
}

bool order_is_idle(const struct order *order)
{
    return act_in_pass(order, 0) == ACT_IDLE;
}

int64_t order_slot_from(const struct order *order, int pass, int act)
{
    int64_t low = 0;
    for (int64_t high = order->acts->len; low < high;) {
        int64_t middle = (low + high) / 2;
        if (act_in_pass(order, middle) < act)
            low = middle + 1;
        else
            high = middle;
    }
    return slot_in_cycle(order, (int64_t)(pass % order->passes) * order->acts->len + low);
}

bool order_plays(const struct order *order, int act)
{
    return order_act(order, order_slot_from(order, 0, act)) == act;
}

int64_t order_message_slot(const struct order *order, int64_t slot, int step)
{
    return slot_in_cycle(order, order_act(order, slot) == ACT_INTRO ? slot + step : slot);
}

double order_pass_seconds(const struct order *order)
{
    return order_is_idle(order) ? 0 : pass_length(order);
}

static int64_t slot_at(const struct order *order, double seconds)
{
    int64_t low = 0;
    for (int64_t high = order->slots - 1; low < high;) {
        int64_t middle = (low + high + 1) / 2;
        if (start_in_cycle(order, middle) <= seconds)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

int64_t order_locate(const struct order *order, int64_t first, int64_t whole, double part,
                     double *elapsed)
{
    /* fmod() is exact. A cycle rounded to whole nanoseconds would drift by a pixel in years. */
    int64_t first_in_cycle = slot_in_cycle(order, first);
    double remainder = fmod((double)whole, order->cycle);
    double seconds = remainder + part + start_in_cycle(order, first_in_cycle);
    double carry = floor(seconds / order->cycle);
    int64_t cycles = llround(((double)whole - remainder) / order->cycle) + (int64_t)carry;
    seconds -= carry * order->cycle;

    int64_t in_cycle = slot_at(order, seconds);
    int64_t ahead = cycles * order->slots + in_cycle - first_in_cycle;
    *elapsed = ahead < 0 ? 0 : fmax(seconds - start_in_cycle(order, in_cycle), 0);
    return first + MAX(ahead, 0);
}
