#include "page/passage.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "page/fonts.h"

/* Pango's widths overflow on a long paragraph, and its cost and GLib's for composing accents grow
 * faster than the length. So both are given a slice at a time: for Pango, enough for several
 * lines in any script. */
#define SLICE_BYTES 4096
#define SLICE_BYTES_PER_EM 48
/* Where the baseline lies below the middle of a line, in ems. */
#define BASELINE 0.35
#define LARGEST_MARKUP_SCALE 7.0
#define SOFT_HYPHEN "\u00ad"

static const char *slice_end(const char *start, const char *end, int size)
{
    if (end - start <= size)
        return end;
    const char *cut = g_utf8_find_prev_char(start, start + size);
    for (const char *at = cut; at > start + size / 2; at = g_utf8_prev_char(at))
        if (!g_unichar_ismark(g_utf8_get_char(at)))
            return at;
    return cut;
}

static void end_line(GString *clean)
{
    while (clean->len && clean->str[clean->len - 1] == ' ')
        g_string_truncate(clean, clean->len - 1);
    if (clean->len)
        g_string_append_c(clean, '\n');
}

/* A feed that a command writes may hold a terminal's colour codes. */
static const char *skip_color_codes(const char *text)
{
    while (text[0] == '\x1b' && text[1] == '[') {
        const char *end = text + 2 + strspn(text + 2, "0123456789;:");
        if (*end != 'm' && *end != 'K')
            break;
        text = end + 1;
    }
    return text;
}

static void append_clean(GString *clean, const char *text)
{
    enum {
        BYTE_ORDER_MARK = 0xfeff,
        LINE_SEPARATOR = 0x2028,
        PARAGRAPH_SEPARATOR = 0x2029
    };
    for (; *(text = skip_color_codes(text)); text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (character == '\n' || (character == '\r' && text[1] != '\n') || character == '\v' ||
            character == '\f' || character == LINE_SEPARATOR || character == PARAGRAPH_SEPARATOR)
            end_line(clean);
        else if (character == ' ' || character == '\t') {
            if (clean->len && clean->str[clean->len - 1] != '\n')
                g_string_append_c(clean, ' ');
        } else if (!g_unichar_iscntrl(character) && character != BYTE_ORDER_MARK)
            g_string_append_len(clean, text, g_utf8_next_char(text) - text);
    }
}

char *passage_clean(const char *text)
{
    g_autoptr(GString) composed = g_string_new(NULL);
    for (const char *end = text + strlen(text), *cut; text < end; text = cut) {
        cut = slice_end(text, end, SLICE_BYTES);
        g_autofree char *slice = g_utf8_normalize(text, cut - text, G_NORMALIZE_NFC);
        g_string_append(composed, slice);
    }
    GString *clean = g_string_sized_new(composed->len);
    append_clean(clean, composed->str);
    return g_strchomp(g_string_free(clean, false));
}

/* As a multiple of the size of the text around it. */
static double largest_scale(PangoAttrList *list)
{
    double largest = 0;
    g_autoptr(PangoAttrIterator) range = pango_attr_list_get_iterator(list);
    do {
        /* Pango's sizes are integers, which such a scale could overflow. */
        PangoAttrFloat *scale = (void *)pango_attr_iterator_get(range, PANGO_ATTR_SCALE);
        if (scale && scale->value > LARGEST_MARKUP_SCALE)
            return scale->value;
        g_autoptr(PangoFontDescription) font = pango_font_description_new();
        pango_font_description_set_absolute_size(font, SHAPE_EM * PANGO_SCALE);
        pango_attr_iterator_get_font(range, font, NULL, NULL);
        double em =
            pango_font_description_get_size_is_absolute(font) ? SHAPE_EM : TYPESETTER_EM_POINTS;
        largest = fmax(largest, pango_units_to_double(pango_font_description_get_size(font)) / em);
    } while (pango_attr_iterator_next(range));
    return largest;
}

static bool parse_markup(struct passage *passage, const char *text, GError **error)
{
    if (strlen(text) > PASSAGE_MAX_MARKUP)
        return fail(error, "text with markup is limited to %d kB; split it, or leave markup off",
                    PASSAGE_MAX_MARKUP >> 10);
    g_autoptr(PangoAttrList) list = NULL;
    g_autoptr(GError) cause = NULL;
    if (!pango_parse_markup(text, -1, 0, &list, &passage->text, NULL, &cause))
        return fail(error, "bad markup (%s); close each tag, and write & as &amp; and < as &lt;",
                    g_strdelimit(cause->message, "\n", ' '));
    if (largest_scale(list) > LARGEST_MARKUP_SCALE)
        return fail(error,
                    "a size in markup is limited to %.0f%%; raise the message's size instead",
                    100 * LARGEST_MARKUP_SCALE);
    passage->attributes = pango_attr_list_get_attributes(list);
    return true;
}

struct passage *passage_create(const char *text, bool markup, GError **error)
{
    g_autoptr(passage_t) passage = g_new(struct passage, 1);
    *passage = (struct passage){.text = markup ? NULL : g_strdup(text), .scale = 1};
    return !markup || parse_markup(passage, text, error) ? g_steal_pointer(&passage) : NULL;
}

void passage_destroy(struct passage *passage)
{
    if (!passage)
        return;
    g_free(passage->text);
    g_slist_free_full(passage->attributes, (GDestroyNotify)pango_attribute_destroy);
    g_free(passage);
}

/* A passage on its way into a column. */
struct flow {
    const struct passage *passage;
    struct column *column;
    PangoLayout *layout;
    PangoLayout *ragged;      /* the same slice, not justified; made when it is needed */
    const GSList *attributes; /* those before these have ended */
};

static void load_slice(struct flow *flow, const char *start, const char *end)
{
    guint from = start - flow->passage->text, to = end - flow->passage->text;
    while (flow->attributes && ((PangoAttribute *)flow->attributes->data)->end_index <= from)
        flow->attributes = flow->attributes->next;

    g_autoptr(PangoAttrList) list = pango_attr_list_new();
    double tracking = flow->column->tracking * flow->passage->scale * SHAPE_EM;
    typesetter_track(list, flow->passage->text, tracking);
    /* A hyphen in a broken address or password would be read as part of it. */
    if (!g_strstr_len(start, end - start, SOFT_HYPHEN))
        pango_attr_list_insert(list, pango_attr_insert_hyphens_new(false));
    for (const GSList *link = flow->attributes; link; link = link->next) {
        const PangoAttribute *whole = link->data;
        if (whole->start_index >= to)
            break;
        if (whole->end_index <= from)
            continue;
        PangoAttribute *part = pango_attribute_copy(whole);
        part->start_index = MAX(whole->start_index, from) - from;
        part->end_index = MIN(whole->end_index, to) - from;
        pango_attr_list_insert(list, part);
    }
    pango_layout_set_text(flow->layout, start, (int)(end - start));
    pango_layout_set_attributes(flow->layout, list);
}

static bool is_lone_word(const PangoLayoutLine *line)
{
    const char *at = pango_layout_get_text(line->layout) + line->start_index;
    const char *end = at + line->length;
    while (end > at && end[-1] == ' ')
        end--;
    for (; at < end; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        /* Chinese, Japanese and Thai put no spaces between words. */
        if (character == ' ' || g_unichar_iswide(character) ||
            g_unichar_break_type(character) == G_UNICODE_BREAK_COMPLEX_CONTEXT)
            return false;
    }
    return true;
}

/* Pango justifies a word that is alone on its line by pulling the letters apart, even joined ones.
 */
static PangoLayoutLine *unstretched(struct flow *flow, PangoLayoutLine *line, int number)
{
    bool wraps =
        line->start_index + line->length < (int)strlen(pango_layout_get_text(flow->layout));
    if (flow->passage->align != ALIGN_JUSTIFY || !wraps || !is_lone_word(line))
        return line;
    if (!flow->ragged) {
        flow->ragged = pango_layout_copy(flow->layout);
        pango_layout_set_justify(flow->ragged, false);
    }
    PangoLayoutLine *same = pango_layout_get_line_readonly(flow->ragged, number);
    return same ? same : line;
}

/* Only markup makes a line taller: a fallback font must not, or the pace would vary. */
static double line_em(const struct flow *flow, const PangoLayoutLine *line)
{
    double em = flow->passage->scale * SHAPE_EM, largest = em;
    for (const GSList *run = flow->passage->attributes ? line->runs : NULL; run; run = run->next) {
        PangoFont *font = ((PangoLayoutRun *)run->data)->item->analysis.font;
        g_autoptr(PangoFontDescription) description =
            font ? pango_font_describe_with_absolute_size(font) : NULL;
        double size =
            description ? pango_units_to_double(pango_font_description_get_size(description)) : 0;
        if (size > 1.1 * em)
            largest = fmax(largest, size);
    }
    return largest;
}

static double line_width(const PangoLayoutLine *line)
{
    double width = 0;
    for (const GSList *run = line->runs; run; run = run->next)
        width += pango_glyph_string_get_width(((PangoLayoutRun *)run->data)->glyphs);
    return width / PANGO_SCALE;
}

/* The share of a line's slack that goes on its left. */
static double slack_before(enum align align, const PangoLayoutLine *line)
{
    if (align == ALIGN_JUSTIFY || align == ALIGN_START)
        return line->resolved_dir == PANGO_DIRECTION_RTL;
    return align == ALIGN_CENTER ? 0.5 : align == ALIGN_RIGHT;
}

static void add_line(const struct flow *flow, PangoLayoutLine *line)
{
    struct column *column = flow->column;
    double em = line_em(flow, line), width = line_width(line);
    struct point origin = {
        (column->width - width) * slack_before(flow->passage->align, line),
        column->y + (column->spacing / 2 + BASELINE) * em,
    };
    if (column->galley)
        galley_add_line(column->galley, line, origin);
    column->y += column->spacing * em;
    column->widest = fmax(column->widest, width);
}

/* A paragraph takes its direction from its first letter, or else from the paragraph before. */
static void set_paragraph(struct flow *flow, const char *start, const char *end)
{
    double ems = flow->column->width / SHAPE_EM;
    int size = (int)CLAMP(ems * SLICE_BYTES_PER_EM, SLICE_BYTES / 4.0, SLICE_BYTES);
    pango_layout_set_auto_dir(flow->layout, true);
    while (start < end) {
        const char *cut = slice_end(start, end, size);
        load_slice(flow, start, cut);
        const GSList *link = pango_layout_get_lines_readonly(flow->layout);
        PangoDirection direction = ((PangoLayoutLine *)link->data)->resolved_dir;
        /* A slice's last line is unfinished, so it starts the next slice. */
        int number = 0;
        do {
            add_line(flow, unstretched(flow, link->data, number++));
            link = link->next;
        } while (link && (link->next || cut == end));
        int done = link ? ((PangoLayoutLine *)link->data)->start_index : 0;
        start = done > 0 ? start + done : cut;
        g_clear_object(&flow->ragged);

        pango_context_set_base_dir(pango_layout_get_context(flow->layout), direction);
        pango_layout_set_auto_dir(flow->layout, false);
        pack_sink_progress(flow->column->typesetter->sink);
    }
}

void passage_set(const struct passage *passage, struct column *column)
{
    PangoContext *context = column->typesetter->context;
    pango_context_set_language(context, fonts_language_of(passage->text));
    pango_context_set_base_dir(context, PANGO_DIRECTION_LTR);
    g_autoptr(PangoFontDescription) font = pango_font_description_copy(column->font);
    pango_font_description_set_absolute_size(font, passage->scale * SHAPE_EM * PANGO_SCALE);

    g_autoptr(PangoLayout) layout = pango_layout_new(context);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_width(layout, pango_units_from_double(column->width));
    pango_layout_set_wrap(layout, column->whole_words ? PANGO_WRAP_WORD : PANGO_WRAP_WORD_CHAR);
    pango_layout_set_justify(layout, passage->align == ALIGN_JUSTIFY);

    struct flow flow = {passage, column, layout, NULL, passage->attributes};
    for (const char *start = passage->text, *end; *start; start = *end ? end + 1 : end) {
        end = strchrnul(start, '\n');
        if (start == end)
            column->y += column->spacing * passage->scale * SHAPE_EM;
        set_paragraph(&flow, start, end);
    }
}
