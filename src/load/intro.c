#include "load/intro.h"

#include <gio/gio.h>
#include <math.h>

#include "base/error.h"
#include "config/file.h"
#include "load/drawing.h"
#include "load/folder.h"
#include "load/outline.h"
#include "load/strokes.h"
#include "page/passage.h"

/* A name is fitted to a box of this many grid units. On a narrow screen all of it shrinks. */
#define NAME_WIDTH 620.0
#define NAME_HEIGHT 340.0
/* In ems: tubes this wide leave the letters' counters open, and this much room keeps them apart. */
#define NAME_TUBE 0.052
#define NAME_TRACKING 0.07
/* The second layer lies this many tube widths down and to the right. */
#define NAME_DEPTH 0.8
#define TUBE_WIDTH 9.0

struct letterer {
    struct reading *reading;
    const char *folder; /* of the stroke file */
    double tracking;
};

static GArray *outline(void *data, const char *text, const char *font_name, GError **error)
{
    const struct letterer *letterer = data;
    struct reading *reading = letterer->reading;
    g_autofree char *name = font_name && file_name_is_font(font_name)
                                ? g_canonicalize_filename(font_name, letterer->folder)
                                : g_strdup(font_name ? font_name : reading->settings->intro.font);
    const PangoFontDescription *font = reading_font(reading, name, error);
    int font_line = settings_line(reading->settings, "intro.font");
    if (!font && !font_name && font_line)
        reading->line = font_line;
    return font ? outline_of_text(reading->typesetter, text, font, letterer->tracking) : NULL;
}

static GVariant *draw_strokes(struct reading *reading, const char *text, const char *path,
                              GError **error)
{
    const struct intro_settings *intro = &reading->settings->intro;
    g_autofree char *folder = g_path_get_dirname(path);
    struct letterer letterer = {reading, folder, 0};
    struct stroke_kit kit = {intro->color, intro->accent, outline, &letterer};
    int line;
    GVariant *record = strokes_parse(text, &kit, &line, error);
    if (!record && text != strokes_monogram)
        g_prefix_error(error, "%s:%d: ", path, line);
    return record;
}

static GVariant *draw_stroke_file(struct reading *reading, const char *path, GError **error)
{
    g_autofree char *text = reading_text(reading, path, NULL, STROKES_MAX_BYTES, error);
    if (!text)
        return NULL;
    g_autofree char *clean = passage_clean(text);
    reading_hash(reading, clean);
    return draw_strokes(reading, text, path, error);
}

static bool add_layer(struct drawing *drawing, const GArray *contours, struct stroke pen,
                      GError **error)
{
    for (guint i = 0; i < contours->len; i++) {
        pen.path = g_array_index(contours, struct path, i);
        if (!drawing_add_stroke(drawing, &pen, error))
            return false;
    }
    return true;
}

/* Two layers, as in the monogram, so that it has a front and a back as it turns. */
static GVariant *draw_name(struct reading *reading, GError **error)
{
    const struct intro_settings *intro = &reading->settings->intro;
    g_autofree char *text = passage_clean(intro->text);
    g_autoptr(GArray) contours =
        outline(&(struct letterer){reading, NULL, NAME_TRACKING}, text, NULL, error);
    if (!contours)
        return NULL;
    struct path *paths = (struct path *)contours->data;
    struct point least, most;
    outline_bounds(paths, contours->len, &least, &most);
    double side = fmax((most.x - least.x) / NAME_WIDTH, (most.y - least.y) / NAME_HEIGHT);
    if (!(side > 0)) {
        fail(error, "intro.text has no outlines; use letters, and not colour emoji");
        return NULL;
    }

    double scale = 1 / side;
    double weight = CLAMP(NAME_TUBE * SHAPE_EM * scale / TUBE_WIDTH, LOGO_LEAST_WEIGHT, 2);
    double depth = NAME_DEPTH * TUBE_WIDTH * weight;
    cairo_matrix_t centre, deepen;
    cairo_matrix_init_translate(&centre, depth / 2, depth / 2);
    cairo_matrix_scale(&centre, scale, scale);
    cairo_matrix_translate(&centre, -(least.x + most.x) / 2, -(least.y + most.y) / 2);
    cairo_matrix_init_translate(&deepen, -depth, -depth);

    g_auto(drawing_t) drawing;
    drawing_init(&drawing);
    outline_transform(paths, contours->len, &centre);
    if (!add_layer(&drawing, contours, (struct stroke){.color = intro->accent, .weight = weight},
                   error))
        return NULL;
    outline_transform(paths, contours->len, &deepen);
    struct stroke front = {.color = intro->color, .weight = weight, .front = true};
    return add_layer(&drawing, contours, front, error) ? drawing_record(&drawing, NULL) : NULL;
}

static GVariant *draw_picture(struct reading *reading, const char *path, GError **error)
{
    GVariant *picture = reading_picture(reading, path, PICTURE_LOGO, error);
    g_auto(drawing_t) drawing;
    drawing_init(&drawing);
    return picture ? drawing_record(&drawing, picture) : NULL;
}

/* Any kind of picture, so that one which cannot be read is not reported as a bad stroke file. */
static bool names_picture(const char *path)
{
    if (folder_name_is_picture(path))
        return true;
    g_autofree char *type = g_content_type_guess(path, NULL, 0, NULL);
    return g_str_has_prefix(type, "image/") || g_str_equal(type, "application/pdf");
}

GVariant *intro_read(struct reading *reading)
{
    const struct settings *settings = reading->settings;
    const struct intro_settings *intro = &settings->intro;
    reading->line = settings_line(settings, intro->text ? "intro.text" : "intro.logo");
    g_autoptr(GError) error = NULL;
    GVariant *record = NULL;
    if (intro->text)
        record = draw_name(reading, &error);
    else if (g_str_equal(intro->logo, "monogram"))
        record = draw_strokes(reading, strokes_monogram, settings->path, &error);
    else if (!g_str_equal(intro->logo, "none"))
        record = (names_picture(intro->logo) ? draw_picture
                                             : draw_stroke_file)(reading, intro->logo, &error);
    reading_warn_of_missing(reading, NULL);
    if (error)
        reading_complain(reading, error);
    return record;
}
