#include "control/duration.h"

#include <math.h>

#include "base/error.h"
#include "control/protocol.h"

static const struct unit {
    int seconds;
    const char *symbol;
    const char *spellings;
} units[] = {
    {86400, "d", " d day days "},
    {3600, "h", " h hr hrs hour hours "},
    {60, "min", " m min mins minute minutes "},
    {1, "s", " s sec secs second seconds "},
};

/* 0 for a word that is no unit. */
static int unit_seconds(const char *word, size_t length)
{
    g_autofree char *spaced = g_strdup_printf(" %.*s ", (int)length, word);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (strstr(units[i].spellings, spaced))
            return units[i].seconds;
    return 0;
}

/* NAN unless `text` is numbers with units. "5" and "1h30" could mean minutes or seconds. */
static double add_up(const char *text)
{
    double total = 0;
    for (const char *at = text; *at; at += strspn(at, " ")) {
        g_autofree char *digits = g_strndup(at, strspn(at, "0123456789."));
        char *end;
        double number = g_ascii_strtod(digits, &end);
        at += strlen(digits);
        at += strspn(at, " ");
        size_t letters = strcspn(at, "0123456789. ");
        int unit = unit_seconds(at, letters);
        if (end == digits || *end || !unit)
            return NAN;
        total += number * unit;
        at += letters;
    }
    return total;
}

bool duration_parse(const char *text, int *seconds, GError **error)
{
    g_autofree char *plain = g_strstrip(g_ascii_strdown(text, -1));
    double total = add_up(plain);
    bool in_range = total >= 1 && total <= ALERT_MAX_SECONDS;
    *seconds = in_range ? (int)lround(total) : 0;
    return in_range || strcmp(plain, "forever") == 0 ||
           fail(error,
                "\"%s\" is not a time from a second to a year; write it with a unit, like 90s, "
                "10m, 1h30m or 2d, or as forever",
                text);
}

char *duration_format(int64_t seconds)
{
    const struct unit *unit = units;
    while (unit->seconds > 1 && seconds < unit->seconds)
        unit++;
    long long whole = seconds / unit->seconds;
    long long rest = unit->seconds > 1 ? seconds % unit->seconds / unit[1].seconds : 0;
    return rest ? g_strdup_printf("%lld %s %lld %s", whole, unit->symbol, rest, unit[1].symbol)
                : g_strdup_printf("%lld %s", whole, unit->symbol);
}
