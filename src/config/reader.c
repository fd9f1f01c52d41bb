#include "config/reader.h"

#include <string.h>

/* The schema is three groups deep, which bounds every recursion here. */
/* NOLINTBEGIN(misc-no-recursion) */

int reader_line(const config_setting_t *group, const char *name)
{
    const config_setting_t *member = name ? config_setting_get_member(group, name) : NULL;
    return MAX((int)config_setting_source_line(member ? member : group), 1);
}

/* Such as "crawl.speed"; a list's items go by the list's name. */
static char *full_name(const config_setting_t *node)
{
    GString *name = g_string_new(NULL);
    for (; node; node = config_setting_parent(node))
        if (config_setting_name(node))
            g_string_prepend(g_string_prepend(name, name->len ? "." : ""),
                             config_setting_name(node));
    return g_string_free(name, false);
}

static char *quote_value(const config_setting_t *node)
{
    const char *text = config_setting_get_string(node);
    g_autofree char *excerpt = text ? problems_excerpt(text, strlen(text)) : NULL;
    switch (config_setting_type(node)) {
    case CONFIG_TYPE_STRING:
        return g_strdup_printf("\"%s\"", excerpt);
    case CONFIG_TYPE_FLOAT:
        return g_strdup_printf("%.12g", config_setting_get_float(node));
    case CONFIG_TYPE_BOOL:
        return g_strdup(config_setting_get_bool(node) ? "true" : "false");
    case CONFIG_TYPE_GROUP:
        return g_strdup("a group");
    default:
        return g_strdup(config_setting_length(node) ? "a list" : "an empty list");
    }
}

static void refuse(const struct reader *reader, const struct setting *setting,
                   const config_setting_t *node, const GError *cause)
{
    if (config_setting_type(node) == CONFIG_TYPE_INT)
        return; /* already reported; see syntax_prepare() */
    g_autofree char *name = full_name(node);
    g_autofree char *value = quote_value(node);
    g_autofree char *expected = schema_expectation(setting);
    /* libconfig dates a string in a list by the token after it. */
    const config_setting_t *named = config_setting_name(node) ? node : config_setting_parent(node);
    int line = reader_line(config_setting_is_group(node) ? node : named, NULL);
    bool quoted = config_setting_get_string(node) && value_form(setting) <= FORM_NUMBER;
    if (cause)
        problems_add(reader->problems, line, "%s is %s: %s", name, value, cause->message);
    else
        problems_add(reader->problems, line, "%s %s %s; expected %s%s", name,
                     named == node ? "is" : "has", value, expected,
                     quoted ? ", without quotes" : "");
}

static void read_text(const struct reader *reader, const struct setting *setting,
                      const config_setting_t *node, void *field)
{
    g_autoptr(GError) cause = NULL;
    const char *text = config_setting_get_string(node);
    if (!text || !value_store_text(setting, text, field, reader->context, &cause))
        refuse(reader, setting, node, cause);
}

static void read_texts(const struct reader *reader, const struct setting *setting,
                       const config_setting_t *node, void *field)
{
    value_begin_texts(setting, field, reader->context);
    bool is_when = setting->type == SETTING_HOURS && setting->part == HOURS_WHEN;
    if (!config_setting_is_list(node) || (is_when && config_setting_length(node) == 0))
        read_text(reader, setting, node, field);
    for (int i = 0; config_setting_is_list(node) && i < config_setting_length(node); i++)
        if (!problems_overflow(reader->problems))
            read_text(reader, setting, config_setting_get_elem(node, i), field);
}

static void read_value(const struct reader *reader, const struct setting *setting,
                       const config_setting_t *node, void *field)
{
    enum value_form form = value_form(setting);
    int type = config_setting_type(node);
    if (form == FORM_TEXTS)
        read_texts(reader, setting, node, field);
    else if (form == FORM_TEXT)
        read_text(reader, setting, node, field);
    else if (form == FORM_TRUTH && type == CONFIG_TYPE_BOOL)
        *(bool *)field = config_setting_get_bool(node);
    else if (form == FORM_TRUTH || type != CONFIG_TYPE_FLOAT ||
             !value_store_number(setting, config_setting_get_float(node), field))
        refuse(reader, setting, node, NULL);
}

static void collect_names(const struct setting *table, GPtrArray *names)
{
    for (; !schema_ends(table); table++) {
        if (table->name)
            g_ptr_array_add(names, (void *)table->name);
        else
            collect_names(table->members, names);
    }
}

static const struct setting *find_row(const struct setting *table, const char *name)
{
    for (; !schema_ends(table); table++) {
        const struct setting *row = table->name ? table : find_row(table->members, name);
        if (row && g_str_equal(row->name, name))
            return row;
    }
    return NULL;
}

/* What people write for a setting of this group. It may be the right word in another. */
static const char *find_synonym(const struct setting *table, const char *name)
{
    static const char *const pairs[][2] = {
        {"hours", "when"},    {"days", "when"},   {"when", "hours"},         {"image", "logo"},
        {"picture", "image"}, {"photo", "image"}, {"orientation", "rotate"}, {"resolution", "mode"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (g_str_equal(pairs[i][0], name) && find_row(table, pairs[i][1]))
            return pairs[i][1];
    return NULL;
}

static char *advise_on_unknown(const struct setting *table, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true);
    collect_names(table, names);
    const char *nearest = find_synonym(table, name);
    if (!nearest)
        nearest = problems_nearest(name, (const char *const *)names->pdata);
    if (nearest)
        return g_strdup_printf("did you mean %s?", nearest);
    if (find_row(schema_root, name))
        return g_strdup("it belongs outside every group");
    g_autoptr(GString) homes = g_string_new(NULL);
    for (const struct setting *group = schema_root; !schema_ends(group); group++)
        if (group->members && find_row(group->members, name))
            g_string_append_printf(homes, "%s%s", homes->len ? " or " : "", group->name);
    if (homes->len)
        return g_strdup_printf("it belongs in %s", homes->str);
    g_autofree char *known = g_strjoinv(", ", (char **)names->pdata);
    return g_strdup_printf("choose from %s", known);
}

static void check_names(const struct reader *reader, const struct setting *table,
                        const config_setting_t *group)
{
    for (int i = 0; i < config_setting_length(group); i++) {
        const config_setting_t *node = config_setting_get_elem(group, i);
        if (find_row(table, config_setting_name(node)))
            continue;
        g_autofree char *name = full_name(node);
        g_autofree char *advice = advise_on_unknown(table, config_setting_name(node));
        problems_add(reader->problems, reader_line(node, NULL), "%.80s is not a setting; %s", name,
                     advice);
    }
}

static void store_defaults(const struct reader *reader, const struct setting *table, char *owner)
{
    for (; !schema_ends(table); table++) {
        char *field = owner + table->offset;
        if (table->inherits)
            memcpy(field, (char *)reader->settings + table->inherits, table->size);
        else if (table->type == SETTING_LIST)
            *(GPtrArray **)field = g_ptr_array_new_with_free_func(g_free);
        else if (table->members)
            store_defaults(reader, table->members, field);
        else
            value_store_default(table, field, reader->context);
    }
}

static void read_members(const struct reader *reader, const struct setting *table,
                         const config_setting_t *group, char *owner);

static void read_group(const struct reader *reader, const struct setting *setting,
                       const config_setting_t *node, char *owner)
{
    if (!config_setting_is_group(node)) {
        refuse(reader, setting, node, NULL);
        return;
    }
    check_names(reader, setting->members, node);
    read_members(reader, setting->members, node, owner);
}

static void read_list(const struct reader *reader, const struct setting *setting,
                      const config_setting_t *node, GPtrArray *items)
{
    int count = config_setting_length(node);
    if (!config_setting_is_list(node)) {
        refuse(reader, setting, node, NULL);
    } else if (count > setting->max) {
        problems_add(reader->problems, reader_line(node, NULL),
                     "there are %d %s, and the limit is %g; remove some", count, setting->name,
                     setting->max);
    } else {
        struct reader unlisted = *reader;
        unlisted.lines = NULL;
        for (int i = 0; i < count && !problems_overflow(reader->problems); i++) {
            g_ptr_array_add(items, g_malloc0(setting->size));
            store_defaults(reader, setting->members, items->pdata[i]);
            read_group(&unlisted, setting, config_setting_get_elem(node, i), items->pdata[i]);
        }
    }
}

static void read_members(const struct reader *reader, const struct setting *table,
                         const config_setting_t *group, char *owner)
{
    for (; !schema_ends(table); table++) {
        char *field = owner + table->offset;
        if (table->type == SETTING_SPLICE) {
            read_members(reader, table->members, group, field);
            continue;
        }
        const config_setting_t *node = config_setting_get_member(group, table->name);
        if (!node)
            continue;
        if (reader->lines)
            g_hash_table_insert(reader->lines, full_name(node),
                                GINT_TO_POINTER(reader_line(node, NULL)));
        if (table->type == SETTING_GROUP)
            read_group(reader, table, node, field);
        else if (table->type == SETTING_LIST)
            read_list(reader, table, node, *(GPtrArray **)field);
        else
            read_value(reader, table, node, field);
    }
}

void reader_read(const struct reader *reader, const config_setting_t *root)
{
    static const struct setting file = {.type = SETTING_GROUP, .members = schema_root};
    store_defaults(reader, schema_root, (char *)reader->settings);
    read_group(reader, &file, root, (char *)reader->settings);
}

/* NOLINTEND(misc-no-recursion) */
