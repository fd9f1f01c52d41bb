#include "config/phrase.h"

#include <string.h>

#include "base/error.h"

const char *const weekday_names[7] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                      "Friday", "Saturday", "Sunday"};
const char *const month_names[12] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};

/* A character at a time: the cost of g_utf8_normalize() grows with the square of a run of marks. */
char *phrase_fold(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *plain = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
        size_t count =
            g_unichar_fully_decompose(g_utf8_get_char(at), true, parts, G_N_ELEMENTS(parts));
        for (size_t i = 0; i < count; i++)
            g_string_append_unichar(plain, parts[i]);
    }
    return g_string_free(g_string_ascii_down(plain), false);
}

static const char *after_spaces(const char *at)
{
    return at + strspn(at, " \t");
}

bool phrase_ends(const char **at)
{
    return *after_spaces(*at) == '\0';
}

bool phrase_take(const char **at, const char *literal)
{
    const char *start = after_spaces(*at);
    size_t length = strlen(literal);
    if (strncmp(start, literal, length) != 0 ||
        (g_ascii_isalpha(literal[length - 1]) && g_ascii_isalpha(start[length])))
        return false;
    *at = start + length;
    return true;
}

static bool take_any(const char **at, const char *const *literals)
{
    for (; *literals; literals++)
        if (phrase_take(at, *literals))
            return true;
    return false;
}

bool phrase_take_separator(const char **at)
{
    return take_any(at, (const char *const[]){",", ";", "\n", "&", "and", NULL});
}

bool phrase_take_dash(const char **at)
{
    return take_any(
        at, (const char *const[]){"-", "‐", "–", "—", "−", "..", "to", "through", "until", NULL});
}

int phrase_take_number(const char **at, int *number)
{
    const char *start = after_spaces(*at);
    int digits = (int)strspn(start, "0123456789");
    if (digits == 0 || digits > 4)
        return 0;
    *number = (int)g_ascii_strtoll(start, NULL, 10);
    *at = start + digits;
    return digits;
}

int phrase_take_name(const char **at, const char *const *names, int count, int shortest)
{
    const char *word = after_spaces(*at);
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz");
    for (int i = 0; i < count && length >= (size_t)shortest; i++) {
        bool plural = length == strlen(names[i]) + 1 && word[length - 1] == 's';
        if (g_ascii_strncasecmp(word, names[i], length - plural) == 0) {
            *at = word + length + (word[length] == '.' && word[length + 1] != '.');
            return i;
        }
    }
    return -1;
}

static enum half_day take_half(const char **at)
{
    if (take_any(at, (const char *const[]){"am", "a.m.", NULL}))
        return HALF_AM;
    return take_any(at, (const char *const[]){"pm", "p.m.", NULL}) ? HALF_PM : HALF_UNSAID;
}

/* 9, 9:30, 9.30, 9h30, 9h or 0930. */
static bool take_digits(const char **at, int *hour, int *minute)
{
    int digits = phrase_take_number(at, hour);
    *minute = 0;
    if (digits == 4) {
        *minute = *hour % 100;
        *hour /= 100;
    } else if (digits > 0 && **at && strchr(":.h", **at) && g_ascii_isdigit((*at)[1])) {
        ++*at;
        return phrase_take_number(at, minute) == 2;
    }
    phrase_take(at, "h");
    return digits > 0;
}

bool phrase_take_time(const char **at, struct time_of_day *time)
{
    bool noon = phrase_take(at, "noon");
    if (noon || phrase_take(at, "midnight")) {
        *time = (struct time_of_day){noon ? 12 * 60 : 0, noon ? HALF_PM : HALF_AM, .named = true};
        return true;
    }
    const char *cursor = *at;
    int hour = 0;
    int minute = 0;
    if (!take_digits(&cursor, &hour, &minute))
        return false;
    enum half_day half = take_half(&cursor);
    if (minute > 59 || hour * 60 + minute > MINUTES_PER_DAY || (half != HALF_UNSAID && hour > 12))
        return false;
    if (half != HALF_UNSAID)
        hour = hour % 12 + (half == HALF_PM ? 12 : 0);
    *time = (struct time_of_day){hour * 60 + minute, half, *after_spaces(*at) == '0',
                                 .with_h = memchr(*at, 'h', cursor - *at) != NULL};
    *at = cursor;
    return true;
}

bool phrase_fail(const char *at, const char *example, GError **error)
{
    if (phrase_ends(&at))
        return fail(error, "it stops short; write it like \"%s\"", example);
    at = after_spaces(at);
    g_autofree char *rest = g_utf8_make_valid(at, (gssize)MIN(strcspn(at, "\n"), 24));
    return fail(error, "\"%s\" is not understood; write it like \"%s\"", rest, example);
}
