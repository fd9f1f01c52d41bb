/* Any text is either refused with a reason, or gives hours whose next change is a change. */
#include "config/hours.h"

#define SOME_SUNDAY 1806192000 /* 2027-03-28, when Europe's clocks go forward */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_next_change(const struct hours *hours, GTimeZone *zone)
{
    bool open = hours_contain(hours, zone, SOME_SUNDAY);
    int64_t change = hours_next_change(hours, zone, SOME_SUNDAY);
    if (change == INT64_MAX)
        return;
    g_assert_true(hours_contain(hours, zone, change - 1) == open);
    g_assert_true(hours_contain(hours, zone, change) != open);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static GTimeZone *zone;
    zone = zone ? zone : g_time_zone_new_identifier("Europe/Paris");
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    for (enum hours_part part = HOURS_WHEN; part <= HOURS_EXCEPT; part++) {
        g_autoptr(hours_t) hours = hours_create();
        g_autoptr(GError) error = NULL;
        bool accepted = hours_add(hours, part, text, &error);
        g_assert_true(accepted == !error);
        if (accepted) {
            g_free(hours_describe(hours));
            check_next_change(hours, zone);
        }
    }
    int64_t seconds = 0;
    if (hours_parse_time(text, zone, &seconds, NULL))
        g_free(hours_format_time(zone, seconds));
    return 0;
}
