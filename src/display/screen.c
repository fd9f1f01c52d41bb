#include "display/screen.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"

/* Rows start on cache lines, as they do in scan-out memory. */
#define PITCH_ALIGNMENT 64

G_DEFINE_QUARK(crawld_screen_error, screen_error)

bool screen_fail(GError **error, enum screen_error code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SCREEN_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}

static enum screen_error sort_errno(int number)
{
    switch (number) {
    case EACCES:
        return SCREEN_ERROR_OWNED;
    case ENOMEM:
    case ENOSPC:
        return SCREEN_ERROR_MEMORY;
    case EINVAL:
    case ERANGE:
        return SCREEN_ERROR_REFUSED;
    default:
        return SCREEN_ERROR_DRIVER;
    }
}

bool screen_fail_errno(GError **error, const char *what)
{
    int number = errno;
    return screen_fail(error, sort_errno(number), "%s: %s", what, g_strerror(number));
}

const char *screen_remedy(const GError *error)
{
    static const char *const remedies[] = {
        [SCREEN_ERROR_NO_DEVICE] = "load the graphics driver, or correct display.device",
        [SCREEN_ERROR_NO_SCREEN] = "check the cable, and switch the screen on",
        [SCREEN_ERROR_UNFIT] = "set display.device to \"auto\", a /dev/dri/card or a /dev/fb",
        [SCREEN_ERROR_PERMISSION] = "run as a member of the group video",
        [SCREEN_ERROR_OWNED] =
            "stop the desktop (systemctl disable --now display-manager), or set display.device",
        [SCREEN_ERROR_CONSOLE] =
            "switch back with chvt, or stop the desktop if that is what is in front",
        [SCREEN_ERROR_MEMORY] =
            "set a smaller display.mode, or give the driver more memory (cma= at boot)",
        [SCREEN_ERROR_REFUSED] = "set another display.mode; `crawld outputs` lists them",
        [SCREEN_ERROR_CROWDED] = "disable another screen of this card in display.screens",
        [SCREEN_ERROR_SILENT] = SCREEN_DRIVER_REMEDY,
        [SCREEN_ERROR_DRIVER] = SCREEN_DRIVER_REMEDY,
    };
    return remedies[error->code];
}

int64_t mode_period_ns(const struct mode *mode)
{
    return NS_PER_SECOND * 1000 / mode->millihertz;
}

char *mode_name(const struct mode *mode)
{
    char rate[G_ASCII_DTOSTR_BUF_SIZE];
    int centihertz = (mode->millihertz + 5) / 10;
    g_ascii_formatd(rate, sizeof rate, "%g", centihertz / 100.0);
    return g_strdup_printf("%dx%d@%s%s", mode->size.width, mode->size.height, rate,
                           mode->interlaced ? " interlaced" : "");
}

static bool mode_equal(const struct mode *one, const struct mode *other)
{
    return one->size.width == other->size.width && one->size.height == other->size.height &&
           one->millihertz == other->millihertz && one->preferred == other->preferred &&
           one->timings.clock == other->timings.clock && one->timings.flags == other->timings.flags;
}

bool modes_equal(const GArray *one, const GArray *other)
{
    if (one->len != other->len)
        return false;
    for (guint i = 0; i < one->len; i++)
        if (!mode_equal(&g_array_index(one, struct mode, i), &g_array_index(other, struct mode, i)))
            return false;
    return true;
}

void screen_init(struct screen *screen, const struct screen_ops *ops, const char *connector,
                 const char *device, const char *backend)
{
    *screen = (struct screen){
        .ops = ops,
        .connector = g_strdup(connector),
        .device = g_strdup(device),
        .backend = backend,
        .references = 1,
        .format = PIXEL_XRGB8888,
    };
}

struct screen *screen_ref(struct screen *screen)
{
    g_atomic_int_inc(&screen->references);
    return screen;
}

void screen_unref(struct screen *screen)
{
    if (!g_atomic_int_dec_and_test(&screen->references))
        return;
    g_free(screen->connector);
    g_free(screen->device);
    screen->ops->destroy(screen);
}

bool screen_allocate_buffers(struct screen *screen, struct size size, GError **error)
{
    screen_free_buffers(screen);
    int row_bytes = size.width * screen->format.bytes;
    ptrdiff_t pitch = (row_bytes + PITCH_ALIGNMENT - 1) & -PITCH_ALIGNMENT;
    for (int i = 0; i < SCREEN_BUFFERS; i++) {
        uint8_t *pixels = aligned_alloc(PITCH_ALIGNMENT, (size_t)pitch * size.height);
        if (!pixels)
            return screen_fail_errno(error, "cannot allocate a buffer");
        /* This also takes the page faults, which the frame thread would otherwise. */
        memset(pixels, 0, (size_t)pitch * size.height);
        screen->buffers[i] = (struct surface){pixels, size.width, size.height, pitch};
    }
    return true;
}

void screen_free_buffers(struct screen *screen)
{
    for (int i = 0; i < SCREEN_BUFFERS; i++)
        g_clear_pointer(&screen->buffers[i].pixels, free);
}

void screen_sleep_until(int64_t ns)
{
    struct timespec until = {.tv_sec = ns / NS_PER_SECOND, .tv_nsec = ns % NS_PER_SECOND};
    while (clock_now_ns() < ns)
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}
