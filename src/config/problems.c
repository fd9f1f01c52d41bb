#include "config/problems.h"

#include <string.h>

#define MAX_PROBLEMS 200
#define EXCERPT_BYTES 60
#define LONGEST_WORD 40

void problems_add(struct problems *problems, int line, const char *format, ...)
{
    if (problems_overflow(problems))
        return;
    problems->count++;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *said = problems_overflow(problems) ? "more follow; mend those above first" : text;
    g_ptr_array_add(problems->list, g_strdup_printf("%s:%d: %s", problems->path, line, said));
}

bool problems_overflow(const struct problems *problems)
{
    return problems->count > MAX_PROBLEMS;
}

char *problems_excerpt(const char *text, size_t length)
{
    const char *end = NULL;
    g_utf8_validate_len(text, MIN(length, EXCERPT_BYTES), &end);
    GString *excerpt = g_string_new(NULL);
    for (const char *at = text; at < end; at = g_utf8_next_char(at))
        g_string_append_unichar(excerpt,
                                g_unichar_iscntrl(g_utf8_get_char(at)) ? ' ' : g_utf8_get_char(at));
    return g_string_free(g_string_append(excerpt, end < text + length ? "..." : ""), false);
}

/* Insertions, deletions, replacements and swaps of neighbours each count one; case does not. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            int best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            cost[i][j] = swapped ? MIN(best, cost[i - 2][j - 2] + 1) : best;
        }
    }
    return cost[a_length][b_length];
}

const char *problems_nearest(const char *word, const char *const *known)
{
    int length = (int)strnlen(word, LONGEST_WORD);
    int best = MAX(length / 3, 1) + 1;
    const char *nearest = NULL;
    for (; *known; known++) {
        int distance = edit_distance(word, length, *known, (int)strnlen(*known, LONGEST_WORD));
        if (distance < best) {
            best = distance;
            nearest = *known;
        }
    }
    return nearest;
}
