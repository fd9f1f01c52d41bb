/* The config file as plain values, with every default filled in and every path absolute. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/action.h"
#include "base/geometry.h"
#include "base/view.h"

/* Days, times and dates; see config/hours.h. NULL means always. */
struct hours;

/* All zero for "auto"; millihertz is zero where only a size is given. */
struct mode_request {
    struct size size;
    int millihertz;
};

/* Reads "auto", "1920x1080" or "1920x1080@59.94". */
bool mode_request_parse(const char *text, struct mode_request *mode);

struct screen_settings {
    char *connector; /* such as "HDMI-A-1"; NULL in the entry for all other screens */
    bool enabled;
    struct mode_request mode;
    int rotate;
    double margin;
    struct wall wall;
    GStrv messages; /* the names of the messages that it shows; NULL for all */
};

struct display_settings {
    char *device; /* NULL for "auto" */
    struct screen_settings defaults;
    GPtrArray *screens; /* of struct screen_settings, each inheriting from `defaults` */
    struct hours *hours;
    bool cec;
};

struct intro_settings {
    char *logo; /* "monogram", "none" or a path */
    char *text; /* or NULL */
    char *font;
    uint32_t color, accent;
    double duration, hold; /* seconds; `hold` is added to the still phase */
    enum corner dock;
    double dock_size;
    int every; /* passes between replays; 0 for never */
};

struct sky_settings {
    int stars;
    uint32_t color;
    char *image; /* or NULL */
};

enum align {
    ALIGN_JUSTIFY,
    ALIGN_START,
    ALIGN_LEFT,
    ALIGN_CENTER,
    ALIGN_RIGHT,
};

/* What `crawl` sets and a message may override. */
struct look {
    char *font; /* a family with style words, or the path of a file */
    uint32_t color;
    enum align align;
    double size, spacing, speed;
};

struct crawl_settings {
    struct look look;
    double gap;
    struct plane plane;
};

struct input_settings {
    bool enabled;
    double pause_seconds;
    GStrv pause, next, previous, intro; /* such as "KEY_SPACE", "tap" and "swipe-left" */
};

enum message_style {
    STYLE_CRAWL,
    STYLE_CARD,
};

struct message_settings {
    int line;                                               /* in the config file */
    char *name, *opening, *banner, *episode, *title, *text; /* each may be NULL */
    char *file, *image, *folder, *encoding;                 /* each may be NULL */
    bool markup, fallback;
    enum message_style style;
    struct look look;
    double duration;     /* seconds; 0 if not given */
    struct hours *hours; /* when, from, until and except together */
};

struct settings {
    int version; /* of the file's format */
    char *path;
    /* SHA-256 in hex of the settings as understood, wherever the file lies and however it is laid
     * out. It leaves out the wording of messages, which the loader tidies and hashes. */
    char *digest;
    struct display_settings display;
    struct intro_settings intro;
    struct sky_settings sky;
    struct crawl_settings crawl;
    struct input_settings input;
    GTimeZone *timezone;
    bool watch, sync;
    GPtrArray *messages; /* of struct message_settings */
};

/* NULL if anything is wrong; then `problems` has gained a "file:line: what; remedy" for each. */
struct settings *settings_read(const char *path, GPtrArray *problems);
/* The same from text in memory; `path` names it and anchors its relative paths. */
struct settings *settings_parse(const char *text, const char *path, GPtrArray *problems);
void settings_destroy(struct settings *settings);

/* Where a setting such as "crawl.font" stands in the file, for problems found later; 0 if absent.
 */
int settings_line(const struct settings *settings, const char *name);

/* The entry for one connector, or the defaults. `connector` may be NULL. */
const struct screen_settings *settings_screen(const struct settings *settings,
                                              const char *connector);

/* For the bundle; a floating reference. Restoring reads no file but the time zone's. */
GVariant *settings_save(const struct settings *settings);
struct settings *settings_restore(GVariant *saved, GError **error);

typedef struct settings settings_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(settings_t, settings_destroy)
