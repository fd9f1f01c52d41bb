#include "config/syntax.h"

#include <stdbool.h>
#include <string.h>

#define MAX_DEPTH 8
/* libconfig compares each name with all before it in its group. */
#define MAX_GROUP_SETTINGS 100
#define MAX_VALUES 500000
#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-" DIGITS

enum expecting {
    EXPECT_NAME,
    EXPECT_EQUALS,
    EXPECT_VALUE,
    EXPECT_SEPARATOR,
};

struct bracket {
    char closer; /* NUL for the file itself */
    int line, settings;
};

struct scanner {
    const char *at;
    int line;
    GString *out;
    struct problems *problems;
    enum expecting expecting;
    struct bracket open[MAX_DEPTH];
    int depth, values;
    bool after_string, comma_owed;
    /* Where a string seems to have run past its end. It is the likely cause of a later error. */
    int runaway_line;
};

static bool in_list(const struct scanner *scanner)
{
    char closer = scanner->open[scanner->depth].closer;
    return closer == ')' || closer == ']';
}

static bool is_curly_quote(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return (character >= 0x2018 && character <= 0x201f) || character == 0xab || character == 0xbb;
}

static bool stop(struct scanner *scanner, int line, const char *problem)
{
    if (scanner->runaway_line)
        problems_add(scanner->problems, scanner->runaway_line,
                     "this text has no closing quote, or a curly one; end it with a straight \"");
    else
        problems_add(scanner->problems, line, "%s", problem);
    return false;
}

static bool stop_here(struct scanner *scanner, const char *remedy)
{
    g_autofree char *excerpt = problems_excerpt(scanner->at, strcspn(scanner->at, "\n"));
    g_autofree char *problem = g_strdup_printf("syntax error at '%s'; %s", excerpt, remedy);
    return stop(scanner, scanner->line, problem);
}

/* Drops the text up to `end`, all but its line breaks. */
static void skip_to(struct scanner *scanner, const char *end)
{
    for (; scanner->at < end; scanner->at++) {
        if (*scanner->at == '\n') {
            g_string_append_c(scanner->out, '\n');
            scanner->line++;
        }
    }
}

static bool is_bare_color(const struct scanner *scanner)
{
    size_t digits = *scanner->at == '#' ? strspn(scanner->at + 1, DIGITS "abcdefABCDEF") : 0;
    return scanner->expecting == EXPECT_VALUE && !in_list(scanner) && (digits == 6 || digits == 3);
}

static bool skip_blanks_and_comments(struct scanner *scanner)
{
    for (;;) {
        const char *at = scanner->at;
        if (g_unichar_isspace(g_utf8_get_char(at)) || g_utf8_get_char(at) == 0xfeff) {
            skip_to(scanner, g_utf8_next_char(at));
        } else if ((*at == '#' && !is_bare_color(scanner)) || !strncmp(at, "//", 2)) {
            skip_to(scanner, at + strcspn(at, "\n"));
        } else if (!strncmp(at, "/*", 2)) {
            const char *end = strstr(at + 2, "*/");
            if (!end)
                return stop(scanner, scanner->line,
                            "this comment is never closed, and hides the rest; end it with */");
            skip_to(scanner, end + 2);
        } else {
            return true;
        }
    }
}

/* libconfig's versions know different escapes, so a backslash that starts none is doubled. */
static void copy_escape(struct scanner *scanner)
{
    const char *at = scanner->at;
    bool hex = g_ascii_tolower(at[1]) == 'x' && g_ascii_isxdigit(at[2]) && g_ascii_isxdigit(at[3]);
    bool unicode = at[1] == 'u' && strspn(at + 2, DIGITS "abcdefABCDEF") >= 4;
    bool refused = unicode || (hex && !strncmp(at + 2, "00", 2));
    if (refused)
        problems_add(scanner->problems, scanner->line,
                     "%.*s is not supported; type the character itself, or \\\\ for a backslash",
                     unicode ? 6 : 4, at);
    bool known = !refused && (hex || (at[1] && strchr("\\\"nrtf", at[1])));
    g_string_append_len(scanner->out, known ? at : "\\\\", 2);
    scanner->at += known ? 2 : 1;
}

static bool looks_like_end_of_value(const char *at)
{
    return (*at == '\n' && strchr(";}", at[-1])) || !strncmp(at, "; }", 3) ||
           !strncmp(at, "”;", strlen("”;")) || !strncmp(at, "“;", strlen("“;"));
}

static bool copy_string(struct scanner *scanner)
{
    int first_line = scanner->line;
    g_string_append_c(scanner->out, *scanner->at++);
    while (*scanner->at != '"') {
        if (!*scanner->at)
            return stop(scanner, first_line,
                        "this quote is never closed, and hides the rest; end the text with \"");
        if (!scanner->runaway_line && looks_like_end_of_value(scanner->at))
            scanner->runaway_line = first_line;
        scanner->line += *scanner->at == '\n';
        if (*scanner->at == '\\')
            copy_escape(scanner);
        else
            g_string_append_c(scanner->out, *scanner->at++);
    }
    g_string_append_c(scanner->out, *scanner->at++);
    /* A string that is properly followed did not run away after all. */
    const char *next = scanner->at + strspn(scanner->at, " \t");
    if (*next && strchr(";,})]", *next) && scanner->runaway_line == first_line)
        scanner->runaway_line = 0;
    return true;
}

/* The length of the number that `at` starts with, in decimal; 0 if there is none. */
static size_t number_length(const char *at)
{
    const char *digits = at + (*at == '-' || *at == '+');
    char *end = NULL;
    if (!g_ascii_isdigit(digits[*digits == '.']) || !g_ascii_strncasecmp(digits, "0x", 2))
        return 0;
    g_ascii_strtod(at, &end);
    return (size_t)(end - at);
}

static bool ends_value(const char *at)
{
    return !*at || strchr(";,})]#", *at) || g_unichar_isspace(g_utf8_get_char(at)) ||
           !strncmp(at, "//", 2) || !strncmp(at, "/*", 2);
}

static bool copy_plain_value(struct scanner *scanner)
{
    const char *at = scanner->at;
    size_t number = number_length(at);
    size_t length = number ? number + strspn(at + number, "L") : strspn(at, NAME_CHARACTERS);
    bool truth = (length == 4 && !g_ascii_strncasecmp(at, "true", 4)) ||
                 (length == 5 && !g_ascii_strncasecmp(at, "false", 5));
    bool decimal_comma = number && at[length] == ',' && g_ascii_isdigit(at[length + 1]);
    if ((!number && !truth) || !ends_value(at + length) || (decimal_comma && !in_list(scanner)))
        return false;
    g_string_append_len(scanner->out, at, (gssize)(number ? number : length));
    if (number && strspn(at, DIGITS "+-") >= number)
        g_string_append(scanner->out, ".0");
    scanner->at += length;
    return true;
}

static const char *remedy_for_value(const char *at)
{
    size_t number = number_length(at);
    if (is_curly_quote(at))
        return "has curly quotes, as a word processor types them; use straight ones: \"";
    if (*at == '\'')
        return "has single quotes; use double ones: \"";
    if (number && at[number] == ',')
        return "has a decimal comma or a thousands separator; write numbers like 0.5 and 1000";
    if (!g_ascii_strncasecmp(at, "0x", 2))
        return "is hexadecimal; write numbers in decimal, and colours like \"#ffd54e\"";
    return "is not a value; put text in double quotes, or write a plain number, true or false";
}

static bool replace_bad_value(struct scanner *scanner)
{
    size_t length = strcspn(scanner->at, in_list(scanner) ? ",)]\n" : ";}\n");
    if (length == 0 || scanner->runaway_line)
        return stop_here(scanner, "a value is missing before it");
    g_autofree char *excerpt = g_strchomp(problems_excerpt(scanner->at, length));
    problems_add(scanner->problems, scanner->line, "%s %s", excerpt, remedy_for_value(scanner->at));
    g_string_append_c(scanner->out, '0');
    scanner->at += length;
    return true;
}

static bool open_bracket(struct scanner *scanner)
{
    if (scanner->depth + 1 == MAX_DEPTH)
        return stop_here(scanner, "brackets are nested too deeply; close some before it");
    char opener = *scanner->at++;
    char closer = (char)(opener == '(' ? ')' : opener + 2);
    scanner->open[++scanner->depth] = (struct bracket){.closer = closer, .line = scanner->line};
    g_string_append_c(scanner->out, opener == '{' ? '{' : '(');
    scanner->expecting = opener == '{' ? EXPECT_NAME : EXPECT_VALUE;
    return true;
}

static bool close_bracket(struct scanner *scanner)
{
    const struct bracket *open = &scanner->open[scanner->depth];
    if (*scanner->at != open->closer && scanner->depth == 0)
        return stop_here(scanner, "this bracket closes nothing; remove it");
    if (*scanner->at != open->closer) {
        g_autofree char *problem = g_strdup_printf(
            "the bracket opened on line %d is not closed; add %c", open->line, open->closer);
        return stop(scanner, *scanner->at ? scanner->line : open->line, problem);
    }
    g_string_append_c(scanner->out, in_list(scanner) ? ')' : '}');
    scanner->at++;
    scanner->depth--;
    scanner->expecting = EXPECT_SEPARATOR;
    scanner->after_string = scanner->comma_owed = false;
    return true;
}

static bool scan_value(struct scanner *scanner)
{
    if (++scanner->values > MAX_VALUES)
        return stop(scanner, scanner->line,
                    "the limit is " G_STRINGIFY(MAX_VALUES) " values; remove some");
    g_string_append(scanner->out, scanner->comma_owed ? "," : "");
    scanner->comma_owed = false;
    scanner->after_string = *scanner->at == '"';
    if (strchr("{([", *scanner->at))
        return open_bracket(scanner);
    scanner->expecting = EXPECT_SEPARATOR;
    if (scanner->after_string)
        return copy_string(scanner);
    return copy_plain_value(scanner) || replace_bad_value(scanner);
}

static bool scan_name(struct scanner *scanner)
{
    if (!g_ascii_isalpha(*scanner->at))
        return stop_here(scanner, *scanner->at == '{'
                                      ? "a group needs a name before it, or a list ( ) around it"
                                      : "expected a setting, such as speed = 30;");
    if (++scanner->open[scanner->depth].settings > MAX_GROUP_SETTINGS)
        return stop(scanner, scanner->line, "this group has far too many settings; remove some");
    size_t length = strspn(scanner->at, NAME_CHARACTERS);
    if (scanner->at[length] == '.')
        return stop_here(scanner, "write a setting inside its group: crawl = { speed = 30; };");
    g_string_append_len(g_string_append_c(scanner->out, ' '), scanner->at, (gssize)length);
    scanner->at += length;
    scanner->expecting = EXPECT_EQUALS;
    return true;
}

static bool scan_equals(struct scanner *scanner)
{
    if (!strchr("=:", *scanner->at))
        return stop_here(scanner, "expected = after a name (or \\\" for a quote inside a text)");
    g_string_append_c(scanner->out, *scanner->at++);
    scanner->expecting = EXPECT_VALUE;
    return true;
}

static bool scan_separator(struct scanner *scanner)
{
    if (in_list(scanner)) {
        if (*scanner->at != ',')
            return stop_here(scanner, "put a comma between the items of a list, and ) after them");
        /* Written only if an item follows: libconfig 1.5 refuses a final comma. */
        scanner->comma_owed = true;
        scanner->expecting = EXPECT_VALUE;
    } else if (*scanner->at == '"' && scanner->after_string) {
        return copy_string(scanner);
    } else {
        g_string_append_c(scanner->out, ';');
        scanner->expecting = EXPECT_NAME;
    }
    scanner->at += *scanner->at == ',' || *scanner->at == ';';
    return true;
}

static bool scan_token(struct scanner *scanner)
{
    bool at_closer = strchr("})]", *scanner->at) != NULL; /* or at the end of the file */
    bool mid_setting = scanner->expecting == EXPECT_EQUALS ||
                       (scanner->expecting == EXPECT_VALUE && !in_list(scanner));
    if (!strncmp(scanner->at, "@include", strlen("@include")))
        return stop(scanner, scanner->line,
                    "@include is not supported; bring in other files with a message's file or "
                    "folder setting");
    if (at_closer && mid_setting)
        return stop(scanner, scanner->line, "a setting has no value; write name = value;");
    if (at_closer)
        return close_bracket(scanner);
    switch (scanner->expecting) {
    case EXPECT_NAME:
        return scan_name(scanner);
    case EXPECT_EQUALS:
        return scan_equals(scanner);
    case EXPECT_VALUE:
        return scan_value(scanner);
    default:
        return scan_separator(scanner);
    }
}

char *syntax_prepare(const char *text, struct problems *problems)
{
    g_autoptr(GString) out = g_string_sized_new(strlen(text));
    struct scanner scanner = {.at = text, .line = 1, .out = out, .problems = problems};
    while (skip_blanks_and_comments(&scanner)) {
        bool between = scanner.expecting == EXPECT_NAME || scanner.expecting == EXPECT_SEPARATOR;
        if (!*scanner.at && scanner.depth == 0 && between)
            return g_string_free(g_steal_pointer(&out), false);
        if (!scan_token(&scanner))
            break;
    }
    return NULL;
}
