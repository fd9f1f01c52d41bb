/* Any text is either refused with a line and a reason, or makes a logo that opens. */
#include <string.h>

#include "load/drawing.h"
#include "load/outline.h"
#include "load/strokes.h"
#include "page/fonts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static GArray *outline(void *typesetter, const char *text, G_GNUC_UNUSED const char *name,
                       G_GNUC_UNUSED GError **error)
{
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string(FONT_BUILT_IN);
    return outline_of_text(typesetter, text, font, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct typesetter *typesetter;
    if (!typesetter)
        typesetter = typesetter_create(NULL);
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    struct stroke_kit kit = {0x7f00ff, 0xff0000, outline, typesetter};
    int line = 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) record = strokes_parse(text, &kit, &line, &error);
    g_assert_true(record ? !error : error && line > 0 && !strchr(error->message, '\n'));
    if (record) {
        struct logo *logo = logo_open(g_variant_ref_sink(record), NULL);
        g_assert_nonnull(logo);
        logo_destroy(logo);
    }
    return 0;
}
