/* One interface to whatever shows pixels: a KMS connector, a framebuffer device, or memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <xf86drmMode.h>

#include "base/geometry.h"
#include "base/surface.h"

#define SCREEN_BUFFERS 2
/* For screens that state no rate, or a dummy one. */
#define SCREEN_USUAL_MILLIHERTZ 60000

#define SCREEN_DRIVER_REMEDY "if this lasts, see the kernel's log (journalctl -k)"

#define SCREEN_ERROR (screen_error_quark())
GQuark screen_error_quark(void);

enum screen_error {
    SCREEN_ERROR_NO_DEVICE,
    SCREEN_ERROR_NO_SCREEN,
    SCREEN_ERROR_UNFIT,      /* the device is of a kind that cannot show the picture */
    SCREEN_ERROR_PERMISSION, /* to open the device */
    SCREEN_ERROR_OWNED,      /* by another program */
    SCREEN_ERROR_CONSOLE,    /* another virtual terminal is in front */
    SCREEN_ERROR_MEMORY,
    SCREEN_ERROR_REFUSED, /* the mode; another may do */
    SCREEN_ERROR_CROWDED, /* the card drives as many screens as it can */
    SCREEN_ERROR_SILENT,  /* a flip was accepted, and never reported */
    SCREEN_ERROR_DRIVER,
};

/* Each sets *error and returns false. The second sorts errno into a code, and appends it. */
bool screen_fail(GError **error, enum screen_error code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
bool screen_fail_errno(GError **error, const char *what);
const char *screen_remedy(const GError *error);

struct mode {
    struct size size;
    int millihertz; /* counts fields where interlaced */
    bool preferred, interlaced;
    drmModeModeInfo timings; /* for KMS */
};

int64_t mode_period_ns(const struct mode *mode);
/* "1920x1080@59.94", as the `mode` setting takes it; interlaced modes say so. */
char *mode_name(const struct mode *mode);
bool modes_equal(const GArray *one, const GArray *other);

/* When a frame reached the screen. */
struct showing {
    int64_t ns;
    bool synced; /* to a vertical blank; otherwise `ns` is when the update ended */
};

struct screen;

/* Any of these may block for seconds. Call them from one thread at a time. */
struct screen_ops {
    /* Sets the mode, fills in `buffers` and `format`, and shows the front buffer. On a screen
     * that is lit already it starts afresh, so that the link is trained again. */
    bool (*light)(struct screen *, const struct mode *, GError **);
    /* Puts the back buffer on a lit screen, and waits until the other one is free. `damage` is
     * where the two differ. */
    bool (*show)(struct screen *, struct rect damage, struct showing *, GError **);
    /* Stops the signal, whoever started it, and gives up the buffers. */
    bool (*darken)(struct screen *, GError **);
    void (*destroy)(struct screen *);
};

struct screen {
    const struct screen_ops *ops;
    char *connector, *device;
    const char *backend;
    bool inherits_mode; /* it has one mode, which no setting can change */
    int references;

    /* These change only inside the operations. */
    struct pixel_format format; /* a good guess until it is lit */
    struct surface buffers[SCREEN_BUFFERS];
    int back; /* the buffer to draw in */
};

void screen_init(struct screen *screen, const struct screen_ops *ops, const char *connector,
                 const char *device, const char *backend);
struct screen *screen_ref(struct screen *screen);
/* The last one may block. */
void screen_unref(struct screen *screen);

/* For backends whose buffers are ordinary memory. They start black. */
bool screen_allocate_buffers(struct screen *screen, struct size size, GError **error);
void screen_free_buffers(struct screen *screen);

/* Sleeps until that moment of clock_now_ns(). */
void screen_sleep_until(int64_t ns);
