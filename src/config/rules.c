#include "config/rules.h"

#include <string.h>

#include "config/color.h"
#include "config/hours.h"

static const config_setting_t *member(const config_setting_t *group, const char *name)
{
    return group ? config_setting_get_member(group, name) : NULL;
}

static void forbid_together(const struct reader *reader, const config_setting_t *group,
                            const char *one, const char *other, const char *remedy)
{
    if (member(group, one) && member(group, other))
        problems_add(reader->problems, MAX(reader_line(group, one), reader_line(group, other)),
                     "%s and %s do not go together; %s", one, other, remedy);
}

static void check_message(const struct reader *reader, const struct message_settings *message,
                          const config_setting_t *group)
{
    static const char *const contents[] = {"text",  "file",    "image",   "folder",
                                           "title", "episode", "opening", "banner"};
    bool has_content = false;
    for (size_t i = 0; i < G_N_ELEMENTS(contents); i++)
        has_content |= member(group, contents[i]) != NULL;
    if (!has_content)
        problems_add(reader->problems, message->line,
                     "this message has nothing to show; give it text, file, image or folder");
    forbid_together(reader, group, "text", "file", "make them two messages");
    forbid_together(reader, group, "text", "folder", "make them two messages");
    forbid_together(reader, group, "file", "folder", "make them two messages");
    forbid_together(reader, group, "image", "folder", "make them two messages");
    if (!message->folder && message->style == STYLE_CRAWL)
        forbid_together(reader, group, "speed", "duration", "each sets the pace, so keep one");
    if (!hours_dates_are_ordered(message->hours))
        problems_add(reader->problems, reader_line(group, "until"),
                     "until comes before from, so this message would never play; correct a date");
}

/* Returns the set of their names. */
static GHashTable *check_messages(const struct reader *reader, const config_setting_t *root)
{
    const config_setting_t *list = member(root, "messages");
    if (!list || (config_setting_is_list(list) && config_setting_length(list) == 0))
        problems_add(reader->problems, reader_line(root, "messages"),
                     "there is no message; add one: messages = ( { text = \"Hello\"; } );");
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < reader->settings->messages->len; i++) {
        struct message_settings *message = reader->settings->messages->pdata[i];
        const config_setting_t *group = config_setting_get_elem(list, i);
        message->line = reader_line(group, NULL);
        if (config_setting_is_group(group))
            check_message(reader, message, group);
        if (message->name)
            g_hash_table_add(names, message->name);
    }
    return names;
}

static void check_playlist(const struct reader *reader, GStrv playlist, int line, GHashTable *names)
{
    /* A suggestion looks at every name, so only the first mistake gets one. */
    bool suggest = true;
    for (; playlist && *playlist; playlist++) {
        if (g_hash_table_contains(names, *playlist))
            continue;
        g_autofree void **known = suggest ? g_hash_table_get_keys_as_array(names, NULL) : NULL;
        const char *nearest = known ? problems_nearest(*playlist, (const char **)known) : NULL;
        g_autofree char *name = problems_excerpt(*playlist, strlen(*playlist));
        g_autofree char *guess = nearest ? problems_excerpt(nearest, strlen(nearest)) : NULL;
        if (guess)
            problems_add(reader->problems, line, "no message is named \"%s\"; did you mean \"%s\"?",
                         name, guess);
        else
            problems_add(reader->problems, line,
                         "no message is named \"%s\"; add name = \"%s\"; to one", name, name);
        suggest = false;
    }
}

static void check_screen(const struct reader *reader, const struct screen_settings *screen,
                         const config_setting_t *group, GHashTable *names)
{
    const struct wall *wall = &screen->wall;
    if (member(group, "wall") && (wall->column >= wall->columns || wall->row >= wall->rows))
        problems_add(reader->problems, reader_line(group, "wall"),
                     "column %d, row %d lies outside a wall of %d by %d; set columns and rows",
                     wall->column + 1, wall->row + 1, wall->columns, wall->rows);
    if (member(group, "messages"))
        check_playlist(reader, screen->messages, reader_line(group, "messages"), names);
}

static void check_screens(const struct reader *reader, const config_setting_t *display,
                          GHashTable *names)
{
    const struct settings *settings = reader->settings;
    check_screen(reader, &settings->display.defaults, display, names);
    for (unsigned i = 0; i < settings->display.screens->len; i++) {
        const struct screen_settings *screen = settings->display.screens->pdata[i];
        const config_setting_t *group = config_setting_get_elem(member(display, "screens"), i);
        if (config_setting_is_group(group) && !member(group, "connector"))
            problems_add(reader->problems, reader_line(group, NULL),
                         "this screen has no connector; add one, as crawld outputs lists them");
        else if (screen->connector && settings_screen(settings, screen->connector) != screen)
            problems_add(reader->problems, reader_line(group, "connector"),
                         "this connector is listed twice; join the two entries");
        check_screen(reader, screen, group, names);
    }
}

static void check_intro(const struct reader *reader, const config_setting_t *group)
{
    struct intro_settings *intro = &reader->settings->intro;
    /* The monogram's colours are too dark for the thinner tubes of a name. */
    if (intro->text && !member(group, "color"))
        color_parse(SCHEMA_NAME_COLOR, &intro->color);
    if (intro->text && !member(group, "accent"))
        color_parse(SCHEMA_NAME_ACCENT, &intro->accent);
    if (!g_str_equal(intro->logo, "monogram"))
        forbid_together(reader, group, "logo", "text", "each is the logo, so keep one");
}

void rules_check(const struct reader *reader, const config_setting_t *root)
{
    g_autoptr(GHashTable) names = check_messages(reader, root);
    check_screens(reader, member(root, "display"), names);
    check_intro(reader, member(root, "intro"));
}
