#include "load/strokes.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "config/color.h"
#include "load/drawing.h"
#include "load/outline.h"

#define LONGEST_LETTERING 200
#define SPACES " \t"

struct parser {
    const struct stroke_kit *kit;
    struct drawing drawing;
    struct stroke pen; /* the colour, weight and layer now in force */
    const char *font;
    GArray *group; /* the last stroke and its copies */
    struct stroke group_pen;
    char *rest; /* of the line */
};

/* "" at the end of the line. */
static const char *next_word(struct parser *parser)
{
    char *word = parser->rest;
    char *end = word + strcspn(word, SPACES);
    parser->rest = end + strspn(end, SPACES);
    *end = '\0';
    return word;
}

static bool next_number(struct parser *parser, const char *what, double least, double most,
                        double *number, GError **error)
{
    const char *word = next_word(parser);
    char *end;
    *number = g_ascii_strtod(word, &end);
    if (end > word && !*end && record_in_range(*number, least, most))
        return true;
    return fail(error, "%s is \"%.40s\"; expected a number from %g to %g%s", what, word, least,
                most, strchr(word, ',') ? ", with a decimal point and not a comma" : "");
}

/* People put a space after the comma, so a point is not always one word. */
static bool next_point(struct parser *parser, struct point *point, GError **error)
{
    char *start = parser->rest, *comma, *end = start;
    *point = (struct point){.x = g_ascii_strtod(start, &comma)};
    if (comma > start && *comma == ',')
        point->y = g_ascii_strtod(comma + 1, &end);
    if (end <= comma + 1 || (*end && !strchr(SPACES, *end)))
        return fail(error, "expected a point such as -70,40 but found \"%.40s\"",
                    next_word(parser));
    parser->rest = end + strspn(end, SPACES);
    return true;
}

static bool read_color(struct parser *parser, GError **error)
{
    const char *word = next_word(parser);
    uint32_t color = parser->kit->main;
    if (g_ascii_strcasecmp(word, "accent") == 0)
        color = parser->kit->accent;
    else if (g_ascii_strcasecmp(word, "main") != 0 && !color_parse(word, &color))
        return fail(error, "the colour is \"%.40s\"; expected main, accent, #rrggbb or a name",
                    word);
    double shade = 1;
    if (*parser->rest && !next_number(parser, "the brightness", 0, 1, &shade, error))
        return false;
    parser->pen.color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        parser->pen.color |= (uint32_t)lround((color >> shift & 0xff) * shade) << shift;
    return true;
}

static bool read_layer(struct parser *parser, GError **error)
{
    const char *word = next_word(parser);
    parser->pen.front = g_ascii_strcasecmp(word, "front") == 0;
    return parser->pen.front || g_ascii_strcasecmp(word, "back") == 0 ||
           fail(error, "the layer is \"%.40s\"; expected front or back", word);
}

static bool read_weight(struct parser *parser, GError **error)
{
    return next_number(parser, "the weight", LOGO_LEAST_WEIGHT, LOGO_MOST_WEIGHT,
                       &parser->pen.weight, error);
}

static const char *take_rest(struct parser *parser)
{
    char *rest = parser->rest;
    parser->rest += strlen(rest);
    return rest;
}

static bool read_font(struct parser *parser, GError **error)
{
    parser->font = take_rest(parser);
    return *parser->font || fail(error, "font needs a family or a file after it");
}

/* Takes over the path's points. */
static bool add_to_group(struct parser *parser, struct path path, GError **error)
{
    g_array_append_val(parser->group, path);
    parser->group_pen.path = path;
    return drawing_add_stroke(&parser->drawing, &parser->group_pen, error);
}

static bool read_stroke(struct parser *parser, bool straight, GError **error)
{
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(struct point));
    while (*parser->rest) {
        struct point point;
        if (!next_point(parser, &point, error))
            return false;
        if (straight && points->len > 0)
            outline_line_to(points, point);
        else
            g_array_append_val(points, point);
    }
    if (straight && points->len < 2)
        return fail(error, "a line needs two different points or more");
    g_array_set_size(parser->group, 0);
    parser->group_pen = parser->pen;
    struct path path = {0};
    path.points = g_array_steal(points, &path.count);
    return add_to_group(parser, path, error);
}

static bool read_curve(struct parser *parser, GError **error)
{
    return read_stroke(parser, false, error);
}

static bool read_line(struct parser *parser, GError **error)
{
    return read_stroke(parser, true, error);
}

static bool copy_group(struct parser *parser, guint count, const cairo_matrix_t *matrix,
                       GError **error)
{
    if (count == 0)
        return fail(error, "there is nothing to copy yet; put this after a curve or a line");
    for (guint i = 0; i < count; i++) {
        struct path copy = g_array_index(parser->group, struct path, i);
        copy.points = g_memdup2(copy.points, copy.count * sizeof *copy.points);
        outline_transform(&copy, 1, matrix);
        if (!add_to_group(parser, copy, error))
            return false;
    }
    return true;
}

static bool read_mirror(struct parser *parser, GError **error)
{
    const char *axis = next_word(parser);
    bool across = g_ascii_strcasecmp(axis, "x") == 0;
    if (!across && g_ascii_strcasecmp(axis, "y") != 0)
        return fail(error, "the axis is \"%.40s\"; expected x or y, as in: mirror x -100", axis);
    double at;
    if (!next_number(parser, "the mirror's place", -LOGO_FARTHEST, LOGO_FARTHEST, &at, error))
        return false;
    cairo_matrix_t matrix = across ? (cairo_matrix_t){.xx = -1, .yy = 1, .x0 = 2 * at}
                                   : (cairo_matrix_t){.xx = 1, .yy = -1, .y0 = 2 * at};
    return copy_group(parser, parser->group->len, &matrix, error);
}

static bool read_turn(struct parser *parser, GError **error)
{
    guint count = parser->group->len;
    do {
        double degrees;
        if (!next_number(parser, "the angle", -360, 360, &degrees, error))
            return false;
        cairo_matrix_t matrix;
        cairo_matrix_init_rotate(&matrix, degrees * G_PI / 180);
        if (!copy_group(parser, count, &matrix, error))
            return false;
    } while (*parser->rest);
    return true;
}

static bool read_lettering(struct parser *parser, GError **error)
{
    struct point corner, least, most;
    double size = 0, stretch = 0;
    if (!next_point(parser, &corner, error) ||
        !next_number(parser, "the size", 1, 1000, &size, error) ||
        !next_number(parser, "the stretch", 0.1, 10, &stretch, error))
        return false;
    const char *text = take_rest(parser);
    if (!*text || g_utf8_strlen(text, -1) > LONGEST_LETTERING)
        return fail(error, "lettering needs 1 to %d characters after its point, size and stretch",
                    LONGEST_LETTERING);
    g_autoptr(GArray) contours = parser->kit->outline(parser->kit->data, text, parser->font, error);
    if (!contours)
        return false;
    if (contours->len == 0)
        return fail(error, "this lettering has no outlines; use letters, and not colour emoji");

    struct path *paths = (struct path *)contours->data;
    outline_bounds(paths, contours->len, &least, &most);
    cairo_matrix_t matrix;
    cairo_matrix_init_translate(&matrix, corner.x, corner.y);
    cairo_matrix_scale(&matrix, stretch * size / SHAPE_EM, size / SHAPE_EM);
    cairo_matrix_translate(&matrix, -least.x, -least.y);
    outline_transform(paths, contours->len, &matrix);
    return drawing_add_word(&parser->drawing, contours, parser->pen.color, error);
}

static bool read_version(struct parser *parser, const char *word, GError **error)
{
    if (g_ascii_strcasecmp(word, "strokes") != 0)
        return fail(error,
                    "a stroke file starts with the line \"strokes %d\"; a picture's name "
                    "ends in .png, .jpg or .svg",
                    STROKES_VERSION);
    const char *version = next_word(parser);
    return g_str_equal(version, G_STRINGIFY(STROKES_VERSION)) ||
           fail(error, "this is stroke format \"%.40s\"; this release reads format %d", version,
                STROKES_VERSION);
}

static bool read_command(struct parser *parser, const char *word, GError **error)
{
    static const struct {
        const char *name;
        bool (*read)(struct parser *, GError **);
    } commands[] = {
        {"color", read_color},         {"colour", read_color},  {"layer", read_layer},
        {"weight", read_weight},       {"font", read_font},     {"curve", read_curve},
        {"line", read_line},           {"mirror", read_mirror}, {"turn", read_turn},
        {"lettering", read_lettering},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_ascii_strcasecmp(word, commands[i].name) == 0)
            return commands[i].read(parser, error);
    return fail(error,
                "\"%.40s\" is unknown; expected color, layer, weight, curve, line, mirror, turn, "
                "font or lettering",
                word);
}

static bool read_lines(struct parser *parser, char **lines, int *line, GError **error)
{
    bool started = false;
    for (*line = 1; lines[*line - 1]; ++*line) {
        parser->rest = g_strstrip(lines[*line - 1]);
        if (!*parser->rest || *parser->rest == '#')
            continue;
        const char *word = next_word(parser);
        if (!(started ? read_command(parser, word, error) : read_version(parser, word, error)))
            return false;
        if (*parser->rest)
            return fail(error, "\"%.40s\" is left over; a comment goes on a line of its own",
                        parser->rest);
        started = true;
    }
    *line = MAX(*line - 1, 1);
    return parser->drawing.paths > 0 ||
           fail(error, "nothing is drawn; add a curve, a line or lettering");
}

GVariant *strokes_parse(const char *text, const struct stroke_kit *kit, int *line, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GArray) group = outline_create();
    struct parser parser = {
        .kit = kit,
        .pen = {.color = kit->main, .weight = 1, .front = true},
        .group = group,
    };
    drawing_init(&parser.drawing);
    GVariant *record =
        read_lines(&parser, lines, line, error) ? drawing_record(&parser.drawing, NULL) : NULL;
    drawing_finish(&parser.drawing);
    return record;
}
