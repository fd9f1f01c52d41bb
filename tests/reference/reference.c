/* Prints a page of the manual with the part between its two markers made from the schema. */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/schema.h"

#define BEGIN_MARKER "Made from src/config/schema.c by make reference"
#define END_MARKER "End of the made part"

struct row {
    const char *name, *help;
    char *expectation, *initial; /* `initial` may be NULL */
};

struct format {
    void (*heading)(const char *name, const char *help);
    void (*row)(const struct row *row);
};

static void markdown_heading(const char *name, const char *help)
{
    printf("\n## %s\n\n%s\n\n| Setting | Value | Default | Meaning |\n|---|---|---|---|\n", name,
           help);
}

static void markdown_row(const struct row *row)
{
    const char *tick = row->initial && !g_str_has_prefix(row->initial, "as in ") ? "`" : "";
    printf("| `%s` | %s | %s%s%s | %s |\n", row->name, row->expectation, tick,
           row->initial ? row->initial : "", tick, row->help);
}

static void print_roff(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "\"", "\\(dq", 0);
    puts(escaped->str);
}

static void roff_heading(const char *name, const char *help)
{
    printf(".SS %s\n", name);
    print_roff(help);
}

static void roff_row(const struct row *row)
{
    g_autofree char *value =
        g_strdup_printf("Value: %s%s%s.", row->expectation, row->initial ? ". Default: " : "",
                        row->initial ? row->initial : "");
    printf(".TP\n.B %s\n", row->name);
    print_roff(row->help);
    print_roff(value);
}

static char *spell_default(const struct setting *setting, const char *source)
{
    if (source)
        return g_strdup_printf("as in %s", source);
    if (!setting->initial || !*setting->initial)
        return NULL;
    bool plain = setting->type <= SETTING_ANGLE;
    return plain ? g_strdup(setting->initial) : g_strdup_printf("\"%s\"", setting->initial);
}

/* The group at the top level in which an inherited splice has its source. */
static const char *source_of(const struct setting *splice)
{
    const struct setting *source = NULL;
    for (const struct setting *group = schema_root; !schema_ends(group); group++)
        if (group->type == SETTING_GROUP && group->offset <= splice->inherits &&
            (!source || group->offset > source->offset))
            source = group;
    return splice->inherits && source ? source->name : NULL;
}

static void print_rows(const struct format *format, const struct setting *table, const char *source)
{
    for (; !schema_ends(table); table++) {
        if (table->type == SETTING_SPLICE) {
            print_rows(format, table->members, source_of(table));
            continue;
        }
        g_autofree char *expectation = schema_expectation(table);
        g_autofree char *initial = spell_default(table, source);
        format->row(&(struct row){table->name, table->help, expectation, initial});
    }
}

static void print_groups(const struct format *format, const struct setting *table,
                         const char *prefix)
{
    for (; !schema_ends(table); table++) {
        if (table->type == SETTING_SPLICE && !table->inherits)
            print_groups(format, table->members, prefix);
        if (table->type != SETTING_GROUP && table->type != SETTING_LIST)
            continue;
        g_autofree char *name = g_strconcat(prefix, *prefix ? "." : "", table->name, NULL);
        format->heading(name, table->help);
        print_rows(format, table->members, NULL);
        print_groups(format, table->members, name);
    }
}

int main(int argc, char **argv)
{
    static const struct format markdown = {markdown_heading, markdown_row};
    static const struct format roff = {roff_heading, roff_row};
    g_autofree char *page = NULL;
    bool read = argc == 2 && g_file_get_contents(argv[1], &page, NULL, NULL);
    const char *begin = read ? strstr(page, BEGIN_MARKER) : NULL;
    const char *end = begin ? strstr(begin, END_MARKER) : NULL;
    if (!end) {
        fputs("usage: reference PAGE, which must hold both markers\n", stderr);
        return EXIT_FAILURE;
    }
    const struct format *format = g_str_has_suffix(argv[1], ".md") ? &markdown : &roff;
    printf("%.*s\n", (int)(strchrnul(begin, '\n') - page), page);
    format->heading("Top level", "These stand outside every group.");
    print_rows(format, schema_root, NULL);
    print_groups(format, schema_root, "");
    printf("%s%s", format == &markdown ? "\n" : "", g_strrstr_len(page, end - page, "\n") + 1);
    return EXIT_SUCCESS;
}
