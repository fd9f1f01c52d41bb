/* Which mode a screen gets, and how the picture then lies on it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/view.h"
#include "config/settings.h"
#include "display/screen.h"

/* What a choice depends on besides the screen's modes. */
struct mode_wish {
    struct screen_settings settings; /* its strings are not read */
    int orientation;
    struct pixel_format format;
    int screens; /* that share the frame thread */
    /* What a frame costs on this board; NULL if it is taken to hold any mode. */
    int64_t (*estimate_ns)(const struct view *view);
};

/* False if CRAWLD_ADAPT=no asks that neither mode nor rate follow the board's speed. */
bool output_adapts(void);

struct mode_wish output_make_wish(const struct screen *screen,
                                  const struct screen_settings *settings, int orientation,
                                  int screens);

/* `offered`, best first; the rest are for when the card refuses or memory is short. It measures,
 * so it takes some frames' time. */
GArray *output_rank_modes(const GArray *offered, const struct mode_wish *wish);
/* True for any mode if the request is "auto". */
bool output_mode_meets(const struct mode *mode, const struct mode_request *request);

struct view output_make_view(const struct screen_settings *settings, int orientation,
                             struct size panel, struct pixel_format format);

/* Lights the first of `ranked` that works, and returns it. *setback is why the first one did not,
 * whether or not a later one did. NULL if none. Blocks. */
const struct mode *output_light_best(struct screen *screen, const GArray *ranked, GError **setback);
