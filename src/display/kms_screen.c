/* One connector as a screen: its dumb buffers, its modesets and its flips. */
#include <drm_fourcc.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "display/kms_card.h"

/* Longer than the slowest SPI panel takes for a frame, and far less than the kernel's own wait. */
#define FLIP_TIMEOUT_NS NS_PER_SECOND

struct kms_format {
    uint32_t fourcc;
    struct pixel_format pixel;
};

static const struct kms_format formats[] = {
    {DRM_FORMAT_XRGB8888, {4, {16, 8}, {8, 8}, {0, 8}}},
    {DRM_FORMAT_XBGR8888, {4, {0, 8}, {8, 8}, {16, 8}}},
    {DRM_FORMAT_RGB888, {3, {16, 8}, {8, 8}, {0, 8}}},
    {DRM_FORMAT_RGB565, {2, {11, 5}, {5, 6}, {0, 5}}},
};

struct dumb_buffer {
    uint32_t handle, framebuffer;
    size_t size;
};

struct kms_screen {
    struct screen screen;
    struct kms_card *card;
    struct kms_route route;
    struct dumb_buffer dumb[SCREEN_BUFFERS];
};

static bool plane_takes(const drmModePlane *plane, uint32_t fourcc)
{
    for (uint32_t i = 0; i < plane->count_formats; i++)
        if (plane->formats[i] == fourcc)
            return true;
    return false;
}

/* USB and SPI panels prefer 16 bits, and would convert every frame of 32. */
static const struct kms_format *choose_format(const struct kms_screen *kms)
{
    g_autoptr(drmModePlane) plane = drmModeGetPlane(kms->card->fd, kms->route.plane);
    const struct kms_format *chosen = NULL;
    for (size_t i = 0; plane && i < G_N_ELEMENTS(formats); i++) {
        bool favourite = kms->card->prefers_16_bits && formats[i].pixel.bytes == 2;
        if ((!chosen || favourite) && plane_takes(plane, formats[i].fourcc))
            chosen = &formats[i];
    }
    return chosen ? chosen : &formats[0];
}

static void free_buffers(struct kms_screen *kms)
{
    for (int i = 0; i < SCREEN_BUFFERS; i++) {
        struct dumb_buffer *dumb = &kms->dumb[i];
        if (kms->screen.buffers[i].pixels)
            munmap(kms->screen.buffers[i].pixels, dumb->size);
        if (dumb->framebuffer)
            drmModeRmFB(kms->card->fd, dumb->framebuffer);
        if (dumb->handle)
            drmIoctl(kms->card->fd, DRM_IOCTL_MODE_DESTROY_DUMB,
                     &(struct drm_mode_destroy_dumb){dumb->handle});
        *dumb = (struct dumb_buffer){0};
        kms->screen.buffers[i] = (struct surface){0};
    }
}

static bool allocate_buffer(struct kms_screen *kms, int index, struct size size,
                            const struct kms_format *format, GError **error)
{
    int fd = kms->card->fd;
    struct dumb_buffer *dumb = &kms->dumb[index];
    struct drm_mode_create_dumb create = {
        .width = size.width, .height = size.height, .bpp = format->pixel.bytes * 8};
    if (drmIoctl(fd, DRM_IOCTL_MODE_CREATE_DUMB, &create) != 0)
        return screen_fail_errno(error, "cannot allocate a buffer");
    dumb->handle = create.handle;
    dumb->size = create.size;

    if (drmModeAddFB2(fd, size.width, size.height, format->fourcc, (uint32_t[4]){create.handle},
                      (uint32_t[4]){create.pitch}, (uint32_t[4]){0}, &dumb->framebuffer, 0) != 0)
        return screen_fail_errno(error, "cannot register a buffer");

    struct drm_mode_map_dumb map = {.handle = create.handle};
    if (drmIoctl(fd, DRM_IOCTL_MODE_MAP_DUMB, &map) != 0)
        return screen_fail_errno(error, "cannot map a buffer");
    /* The offset is a token that can pass 32 bits on any processor. */
    void *pixels =
        mmap64(NULL, dumb->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off64_t)map.offset);
    if (pixels == MAP_FAILED)
        return screen_fail_errno(error, "cannot map a buffer");
    /* Video memory may hold an old picture. This also takes the page faults. */
    memset(pixels, 0, dumb->size);
    kms->screen.buffers[index] = (struct surface){pixels, size.width, size.height, create.pitch};
    return true;
}

/* Here ENOSPC is about a DisplayPort hub's link or the board's memory bus, and not about room. */
static bool fail_to_set_mode(GError **error)
{
    if (errno == ENOSPC)
        return screen_fail(error, SCREEN_ERROR_REFUSED,
                           "cannot set the mode: too little bandwidth");
    return screen_fail_errno(error, "cannot set the mode");
}

/* These three are called with the card's `routing` held. */

static void release_route(struct kms_screen *kms)
{
    if (kms->route.crtc)
        kms->card->claimed_crtcs &= ~(1U << kms->route.crtc_index);
    kms->route = (struct kms_route){.connector = kms->route.connector};
    free_buffers(kms);
}

static bool switch_off(struct kms_screen *kms, GError **error)
{
    bool done = kms->card->commits->disable(kms->card, kms->route.connector) ||
                screen_fail_errno(error, "cannot switch the screen off");
    release_route(kms);
    return done;
}

static bool switch_on(struct kms_screen *kms, const struct mode *mode, GError **error)
{
    struct kms_card *card = kms->card;
    if (!kms_route_find(card, &kms->route, error))
        return false;
    card->claimed_crtcs |= 1U << kms->route.crtc_index;

    const struct kms_format *format = choose_format(kms);
    kms->screen.format = format->pixel;
    for (int i = 0; i < SCREEN_BUFFERS; i++)
        if (!allocate_buffer(kms, i, mode->size, format, error))
            return false;
    uint32_t front = kms->dumb[kms->screen.back ^ 1].framebuffer;
    if (!card->commits->enable(card, &kms->route, &mode->timings, front))
        return fail_to_set_mode(error);

    /* The modeset has flushed out the event of any flip that was given up for lost. */
    kms_card_await_flip(card, kms->route.crtc_index, 0, &(struct showing){0});
    return true;
}

static bool light(struct screen *screen, const struct mode *mode, GError **error)
{
    struct kms_screen *kms = (struct kms_screen *)screen;
    pthread_mutex_lock(&kms->card->routing);
    /* A commit that changes nothing is no modeset. */
    if (kms->route.crtc)
        switch_off(kms, NULL);
    bool lit = switch_on(kms, mode, error);
    if (!lit)
        release_route(kms);
    pthread_mutex_unlock(&kms->card->routing);
    return lit;
}

static bool show(struct screen *screen, struct rect damage, struct showing *showing, GError **error)
{
    struct kms_screen *kms = (struct kms_screen *)screen;
    struct kms_card *card = kms->card;
    int crtc_index = kms->route.crtc_index;
    if (!card->commits->flip(card, &kms->route, kms->dumb[screen->back].framebuffer, damage,
                             &card->flips[crtc_index]))
        return screen_fail_errno(error, "cannot flip");
    screen->back ^= 1;
    return kms_card_await_flip(card, crtc_index, clock_now_ns() + FLIP_TIMEOUT_NS, showing) ||
           screen_fail(error, SCREEN_ERROR_SILENT, "a flip never completed");
}

static bool darken(struct screen *screen, GError **error)
{
    struct kms_screen *kms = (struct kms_screen *)screen;
    pthread_mutex_lock(&kms->card->routing);
    bool dark = switch_off(kms, error);
    pthread_mutex_unlock(&kms->card->routing);
    return dark;
}

static void destroy(struct screen *screen)
{
    struct kms_screen *kms = (struct kms_screen *)screen;
    pthread_mutex_lock(&kms->card->routing);
    release_route(kms);
    pthread_mutex_unlock(&kms->card->routing);
    kms_card_unref(kms->card);
    g_free(kms);
}

struct screen *kms_screen_create(struct kms_card *card, uint32_t connector, const char *name,
                                 const char *path)
{
    static const struct screen_ops ops = {light, show, darken, destroy};
    struct kms_screen *kms = g_new0(struct kms_screen, 1);
    screen_init(&kms->screen, &ops, name, path, card->commits->name);
    if (card->prefers_16_bits)
        kms->screen.format = PIXEL_RGB565;
    kms->card = kms_card_ref(card);
    kms->route.connector = connector;
    return &kms->screen;
}
