/* An untouched show on a panel in memory: the frame for any moment, drawn as the daemon draws it.
 */
#pragma once

#include "base/surface.h"
#include "load/bundle.h"

struct projector_request {
    struct size size;   /* of the panel */
    const char *screen; /* the connector whose settings apply; NULL for the defaults */
    const char *now;    /* the local time of second 0; NULL for the present */
    bool upright;       /* `size` and the frames are as the viewer sees them, not as scanned out */
};

/* The entries of --now and --screen in a table of options. */
#define PROJECTOR_OPTIONS(now, screen) PROJECTOR_NOW_OPTION(now), PROJECTOR_SCREEN_OPTION(screen)
#define PROJECTOR_NOW_OPTION(text)                                                                 \
    ((GOptionEntry){"now", 0, 0, G_OPTION_ARG_STRING, (text),                                      \
                    "The local time of second 0, such as \"2027-03-01 12:00\"", "TIME"})
#define PROJECTOR_SCREEN_OPTION(text)                                                              \
    ((GOptionEntry){"screen", 0, 0, G_OPTION_ARG_STRING, (text),                                   \
                    "Use the settings of this connector, such as HDMI-A-2", "NAME"})

struct projector;

/* The panel of the screen's `mode`, else 1920x1080; turned as the viewer sees it if `upright`. */
struct size projector_natural_size(const struct bundle *bundle, const char *screen, bool upright);
/* The largest size of that shape inside `box`. */
struct size projector_fit(struct size shape, struct size box);

struct projector *projector_create(struct bundle *bundle, const struct projector_request *request,
                                   GError **error);
/* Accepts NULL. */
void projector_destroy(struct projector *projector);

/* XRGB8888 with no padding, valid until the next call. Moments may come in any order. */
const struct surface *projector_frame(struct projector *projector, int64_t when_ns);

int64_t projector_intro_ns(const struct projector *projector);
/* The intro and one pass. */
int64_t projector_length_ns(const struct projector *projector);

typedef struct projector projector_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(projector_t, projector_destroy)
