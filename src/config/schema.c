#include "config/schema.h"

#include "config/settings.h"

#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})
#define RANGE(from, to) .min = (from), .max = (to)
/* The key, its type, and the member of OWNER that it fills. */
#define ROW(key, kind, member)                                                                     \
    .name = (key), .type = SETTING_##kind, .offset = offsetof(OWNER, member)

#define OWNER struct wall
static const struct setting wall[] = {
    {ROW("columns", INT, columns), .initial = "1", RANGE(1, 8), .help = "Screens across."},
    {ROW("rows", INT, rows), .initial = "1", RANGE(1, 8), .help = "Screens down."},
    {ROW("column", PLACE, column), .initial = "1", RANGE(1, 8),
     .help = "This screen's column, counted from 1 at the left."},
    {ROW("row", PLACE, row), .initial = "1", RANGE(1, 8),
     .help = "This screen's row, counted from 1 at the top."},
    {ROW("bezel", REAL, bezel), .initial = "0", RANGE(0, 0.5),
     .help = "The gap between two screens' pictures, as a share of one picture's width."},
    {0},
};
#undef OWNER

#define OWNER struct screen_settings
static const struct setting screen[] = {
    {ROW("enabled", BOOL, enabled), .initial = "true", .help = "With false, the screen is off."},
    {ROW("mode", MODE, mode), .initial = "auto",
     .help = "Size and refresh rate; auto takes the best that this board can hold."},
    {ROW("rotate", ANGLE, rotate), .initial = "0", .help = "Turns the picture clockwise."},
    {ROW("margin", REAL, margin), .initial = "0", RANGE(0, 0.25),
     .help = "The share of each side to leave black, for a TV that crops its picture."},
    {ROW("messages", NAMES, messages),
     .help = "The names of the messages to show; all of them unless set."},
    {ROW("wall", GROUP, wall), .members = wall,
     .help = "Makes the screen one tile of a larger picture. Tiles on separate signs need sync."},
    {0},
};

static const struct setting one_screen[] = {
    {ROW("connector", NAME, connector),
     .help = "The socket, such as HDMI-A-1, as crawld outputs lists it. Required."},
    {.type = SETTING_SPLICE,
     .members = screen,
     .size = sizeof(OWNER),
     .inherits = offsetof(struct settings, display.defaults)},
    {0},
};
#undef OWNER

#define OWNER struct display_settings
static const struct setting display[] = {
    {ROW("device", DEVICE, device), .initial = "auto",
     .help = "A card such as /dev/dri/card1, or a framebuffer such as /dev/fb0."},
    {ROW(NULL, SPLICE, defaults), .members = screen},
    {ROW("hours", HOURS, hours), .part = HOURS_WHEN,
     .help = "The screens are powered down outside these days and times."},
    {ROW("except", HOURS, hours), .part = HOURS_EXCEPT,
     .help = "Holidays, on which the screens stay off."},
    {ROW("cec", BOOL, cec), .initial = "true",
     .help = "Also put the TV on standby and wake it by HDMI-CEC, where there is an adapter."},
    {ROW("screens", LIST, screens), .members = one_screen, .size = sizeof(struct screen_settings),
     .max = 64, .help = "Settings for single screens."},
    {0},
};
#undef OWNER

#define OWNER struct intro_settings
static const struct setting intro[] = {
    {ROW("logo", PATH, logo), .initial = "monogram", WORDS("monogram", "none"),
     .help = "The built-in logo, no intro at all, a stroke file, or a PNG, JPEG or SVG picture."},
    {ROW("text", NAME, text), .help = "A name to draw in glowing tubes, in place of logo."},
    {ROW("font", FONT, font), .initial = "DejaVu Sans Bold",
     .help = "The font of text, and of a logo's lettering."},
    {ROW("color", COLOR, color), .initial = "#7f00ff",
     .help = "The logo's main colour. With text, the default is " SCHEMA_NAME_COLOR "."},
    {ROW("accent", COLOR, accent), .initial = "#ff0000",
     .help = "The logo's second colour. With text, the default is " SCHEMA_NAME_ACCENT "."},
    {ROW("duration", REAL, duration), .initial = "7.68", RANGE(0.5, 600),
     .help = "Seconds for the six phases."},
    {ROW("hold", REAL, hold), .initial = "0", RANGE(0, 600),
     .help = "Seconds added to the phase in which the logo stands still."},
    {ROW("dock", CHOICE, dock), .initial = "none",
     WORDS("none", "top-left", "top-right", "bottom-left", "bottom-right"),
     .help = "The corner in which the logo stays; with none it shrinks away."},
    {ROW("dock_size", REAL, dock_size), .initial = "0.12", RANGE(0.02, 0.5),
     .help = "The docked logo's size, as a share of the screen's shorter side."},
    {ROW("every", INT, every), .initial = "0", RANGE(0, 10000),
     .help = "Replay the intro after this many passes; 0 plays it only at the start."},
    {0},
};
#undef OWNER

#define OWNER struct sky_settings
static const struct setting sky[] = {
    {ROW("stars", INT, stars), .initial = "400", RANGE(0, 5000), .help = "How many stars."},
    {ROW("color", COLOR, color), .initial = "#000000", .help = "The background colour."},
    {ROW("image", PATH, image), .help = "A background picture, cropped to fill the screen."},
    {0},
};
#undef OWNER

#define OWNER struct look
static const struct setting look[] = {
    {ROW("font", FONT, font), .initial = "DejaVu Sans Bold",
     .help = "Other fonts fill in the characters that it lacks."},
    {ROW("color", COLOR, color), .initial = "#ffd54e", .help = "The colour of the text."},
    {ROW("align", CHOICE, align), .initial = "justify",
     WORDS("justify", "start", "left", "center", "right"),
     .help = "How lines lie; start is the side on which a paragraph's script begins."},
    {ROW("size", REAL, size), .initial = "0.055", RANGE(0.01, 0.5),
     .help = "The font's em, as a share of the page's width."},
    {ROW("spacing", REAL, spacing), .initial = "1.3", RANGE(0.5, 5),
     .help = "From one line to the next, in ems."},
    {ROW("speed", REAL, speed), .initial = "30", RANGE(1, SCHEMA_MAX_SPEED),
     .help = "Lines a minute."},
    {0},
};
#undef OWNER

#define OWNER struct crawl_settings
static const struct setting crawl[] = {
    {ROW(NULL, SPLICE, look), .members = look},
    {ROW("gap", REAL, gap), .initial = "3", RANGE(0, 100), .help = "Lines after each message."},
    {ROW("horizon", REAL, plane.horizon), .initial = "-0.2", RANGE(-4, 0.9),
     .help = "Where the page would vanish, in screen heights below the top edge."},
    {ROW("distance", REAL, plane.distance), .initial = "1.2", RANGE(0.1, 10),
     .help = "How far up the page, in screen heights, the text has shrunk to half its width."},
    {ROW("depth", REAL, plane.depth), .initial = "3", RANGE(0.1, 10),
     .help = "How much of the page shows, in screen heights."},
    {ROW("width", REAL, plane.width), .initial = "1", RANGE(0.1, 4),
     .help = "The page's width at the bottom edge, in screen widths."},
    {ROW("fade", REAL, plane.fade), .initial = "0.4", RANGE(0, 1),
     .help = "The far share of depth over which the page fades; 0 is a hard edge."},
    {0},
};
#undef OWNER

#define OWNER struct input_settings
static const struct setting input[] = {
    {ROW("enabled", BOOL, enabled), .initial = "true",
     .help = "With false, keys and touches do nothing."},
    {ROW("pause", BINDINGS, pause), .initial = "space, p, playpause, tap",
     .help = "Pauses and resumes."},
    {ROW("next", BINDINGS, next), .initial = "right, pagedown, nextsong, swipe-left",
     .help = "Goes to the next message."},
    {ROW("previous", BINDINGS, previous), .initial = "left, pageup, previoussong, swipe-right",
     .help = "Goes to the message before."},
    {ROW("intro", BINDINGS, intro), .initial = "", .help = "Replays the intro."},
    {ROW("pause_seconds", REAL, pause_seconds), .initial = "30", RANGE(0, 86400),
     .help = "A pause by key or touch ends by itself after this long; with 0, it never does."},
    {0},
};
#undef OWNER

#define OWNER struct message_settings
static const struct setting message[] = {
    {ROW("name", NAME, name),
     .help = "What screens and reports call it. Several messages may share a name."},
    {ROW("text", WORDING, text), .help = "What it says."},
    {ROW("file", PATH, file), .help = "A text file, in place of text."},
    {ROW("image", PATH, image), .help = "A PNG, JPEG or SVG picture, alone or above the text."},
    {ROW("folder", PATH, folder),
     .help = "Plays a folder's texts as crawls and its pictures as cards, in name order."},
    {ROW("encoding", ENCODING, encoding), .help = "Of its text files, where that is not UTF-8."},
    {ROW("markup", BOOL, markup), .initial = "false",
     .help = "Read the text as Pango markup, for bold, italic and colour."},
    {ROW("opening", WORDING, opening), .help = "A still blue line, shown first."},
    {ROW("banner", WORDING, banner), .help = "Large words that then recede into the stars."},
    {ROW("episode", WORDING, episode), .help = "A centred line above the title."},
    {ROW("title", WORDING, title), .help = "A large centred heading."},
    {ROW("style", CHOICE, style), .initial = "crawl", WORDS("crawl", "card"),
     .help = "A card is flat, still and fitted to the screen."},
    {ROW("duration", REAL, duration), RANGE(0.5, 86400),
     .help = "Seconds. A card stays this long, or 10 s unless set. A crawl takes the speed that "
             "fits it. In a folder it is for the cards alone."},
    {ROW(NULL, SPLICE, look), .members = look, .size = sizeof(struct look),
     .inherits = offsetof(struct settings, crawl.look)},
    {ROW("when", HOURS, hours), .part = HOURS_WHEN, .help = "It plays only at these times."},
    {ROW("from", HOURS, hours), .part = HOURS_FROM, .help = "Its first day."},
    {ROW("until", HOURS, hours), .part = HOURS_UNTIL, .help = "Its last day, which is included."},
    {ROW("except", HOURS, hours), .part = HOURS_EXCEPT, .help = "Days on which it does not play."},
    {ROW("fallback", BOOL, fallback), .initial = "false",
     .help = "It plays only while no other message is due."},
    {0},
};
#undef OWNER

/* Read in this order, so what is inherited comes before its heirs. */
#define OWNER struct settings
const struct setting schema_root[] = {
    {ROW("version", INT, version), .initial = G_STRINGIFY(SCHEMA_FORMAT), RANGE(1, SCHEMA_FORMAT),
     .help = "The format of this file."},
    {ROW("timezone", ZONE, timezone), .initial = "local",
     .help = "The clock that hours and dates follow; local is the system's."},
    {ROW("watch", BOOL, watch), .initial = "false",
     .help = "Reload two quiet seconds after any file of the show changes."},
    {ROW("sync", BOOL, sync), .initial = "false",
     .help = "Take the place in the show from the wall clock, so that signs play in step."},
    {ROW("display", GROUP, display), .members = display, .help = "The screens."},
    {ROW("intro", GROUP, intro), .members = intro, .help = "The spinning logo."},
    {ROW("sky", GROUP, sky), .members = sky, .help = "What lies behind the show."},
    {ROW("crawl", GROUP, crawl), .members = crawl, .help = "The page of text and its plane."},
    {ROW("input", GROUP, input), .members = input,
     .help = "Keys, remotes, buttons and touch. Any of them skips the intro."},
    {ROW("messages", LIST, messages), .members = message, .size = sizeof(struct message_settings),
     .max = SCHEMA_MAX_MESSAGES, .help = "What the sign plays, in order and for ever. Required."},
    {0},
};

bool schema_ends(const struct setting *setting)
{
    return !setting->name && !setting->members;
}

static char *list_words(const char *const *words, const char *last)
{
    GString *list = g_string_new(NULL);
    for (; words && *words; words++) {
        const char *after = words[1] && (words[2] || last) ? ", " : " or ";
        g_string_append_printf(list, "\"%s\"%s", *words, words[1] || last ? after : "");
    }
    return g_string_free(g_string_append(list, last ? last : ""), false);
}

char *schema_expectation(const struct setting *setting)
{
    static const char *const of_type[] = {
        [SETTING_BOOL] = "true or false",
        [SETTING_ANGLE] = "0, 90, 180 or 270",
        [SETTING_COLOR] = "a colour such as \"#ffd54e\" or \"gold\"",
        [SETTING_WORDING] = "text in quotes",
        [SETTING_NAME] = "short text in quotes",
        [SETTING_NAMES] = "names such as [\"menu\", \"news\"]",
        [SETTING_PATH] = "a path in quotes",
        [SETTING_DEVICE] = "\"auto\" or a path",
        [SETTING_FONT] = "a font family or file",
        [SETTING_ENCODING] = "an encoding such as \"windows-1252\"",
        [SETTING_MODE] = "\"auto\", or a mode such as \"1920x1080\" or \"1920x1080@60\"",
        [SETTING_ZONE] = "\"local\", or a zone such as \"Europe/Paris\"",
        [SETTING_BINDINGS] = "evdev key names, \"tap\" or \"swipe-left\" (right, up, down)",
        [SETTING_GROUP] = "settings in braces: { ... }",
        [SETTING_LIST] = "a list of groups: ( { ... }, { ... } )",
    };
    static const char *const of_hours[] = {
        [HOURS_WHEN] = "days and times such as \"Mon-Fri 9:00-17:30\"",
        [HOURS_FROM] = "a date such as \"2027-03-01\"",
        [HOURS_UNTIL] = "a date such as \"2027-03-31\"",
        [HOURS_EXCEPT] = "dates such as \"2027-03-29, Dec 25\"",
    };
    if (setting->type == SETTING_HOURS)
        return g_strdup(of_hours[setting->part]);
    if (of_type[setting->type] || setting->words)
        return list_words(setting->words, of_type[setting->type]);
    if (setting->min == setting->max)
        return g_strdup_printf("%g", setting->min);
    return g_strdup_printf("a %snumber from %g to %g",
                           setting->type == SETTING_REAL ? "" : "whole ", setting->min,
                           setting->max);
}
