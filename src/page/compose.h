/* The layouts that text appears in. Each returns a floating record, or NULL if nothing shows. */
#pragma once

#include "page/passage.h"

/* Every card is set several times over, and more than this could not be read on one screen. */
#define COMPOSE_MAX_FLAT (8 << 10)

struct composer {
    struct typesetter *typesetter;
    const PangoFontDescription *font;
    const struct look *look;
};

/* What a message says. Each may be NULL. Composing sets their scale and alignment. */
struct wording {
    struct passage *episode, *title, *body;
};

/* Both in page widths. */
struct extent {
    double top;    /* of the sheet, below the top of the first line */
    double length; /* of the lines */
};

GVariant *compose_page(const struct composer *composer, const struct wording *wording,
                       struct extent *extent);

/* The still blue line, and the hollow letters that recede. */
GVariant *compose_opening(const struct composer *composer, struct passage *passage);
GVariant *compose_banner(const struct composer *composer, struct passage *passage);

/* `picture` (a record) and `ground` may be NULL. */
GVariant *compose_card(const struct composer *composer, const struct wording *wording,
                       GVariant *picture, const uint32_t *ground);
