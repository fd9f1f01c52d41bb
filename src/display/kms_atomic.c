#include <errno.h>

#include "display/kms_card.h"

/* A request under construction. Properties that an object lacks are left out. */
struct request {
    const struct kms_card *card;
    drmModeAtomicReq *atomic;
    uint32_t blob; /* lives until the commit has taken its own reference */
};

static struct request request_start(const struct kms_card *card)
{
    return (struct request){.card = card, .atomic = drmModeAtomicAlloc()};
}

static void set(struct request *request, uint32_t object, const char *name, uint64_t value)
{
    uint32_t property = kms_property_find(request->card, object, name).id;
    if (property)
        drmModeAtomicAddProperty(request->atomic, object, property, value);
}

static bool request_commit(struct request *request, uint32_t flags, void *data)
{
    int result = drmModeAtomicCommit(request->card->fd, request->atomic, flags, data);
    drmModeAtomicFree(request->atomic);
    if (request->blob)
        drmModeDestroyPropertyBlob(request->card->fd, request->blob);
    errno = -result;
    return result == 0;
}

/* An earlier master may have left a cursor or an overlay. */
static void clear_planes(struct request *request, uint32_t crtc, uint32_t except)
{
    g_autoptr(GArray) planes = kms_planes_of(request->card, crtc, except);
    for (guint i = 0; i < planes->len; i++) {
        set(request, g_array_index(planes, uint32_t, i), "FB_ID", 0);
        set(request, g_array_index(planes, uint32_t, i), "CRTC_ID", 0);
    }
}

/* A desktop's night light, HDR and variable refresh outlive the desktop. */
static void make_signal_plain(struct request *request, const struct kms_route *route)
{
    set(request, route->crtc, "DEGAMMA_LUT", 0);
    set(request, route->crtc, "CTM", 0);
    set(request, route->crtc, "GAMMA_LUT", 0);
    set(request, route->crtc, "VRR_ENABLED", 0);
    set(request, route->connector, "HDR_OUTPUT_METADATA", 0);
    set(request, route->connector, "Colorspace", 0);
}

static void fill_plane(struct request *request, const struct kms_route *route,
                       const drmModeModeInfo *mode, uint32_t framebuffer)
{
    uint32_t plane = route->plane;
    set(request, plane, "FB_ID", framebuffer);
    set(request, plane, "CRTC_ID", route->crtc);
    set(request, plane, "SRC_X", 0);
    set(request, plane, "SRC_Y", 0);
    set(request, plane, "SRC_W", (uint64_t)mode->hdisplay << 16);
    set(request, plane, "SRC_H", (uint64_t)mode->vdisplay << 16);
    set(request, plane, "CRTC_X", 0);
    set(request, plane, "CRTC_Y", 0);
    set(request, plane, "CRTC_W", mode->hdisplay);
    set(request, plane, "CRTC_H", mode->vdisplay);
    /* The console turns the plane of an upside-down panel; we turn the picture ourselves. */
    set(request, plane, "rotation", DRM_MODE_ROTATE_0);
}

static bool enable(const struct kms_card *card, struct kms_route *route,
                   const drmModeModeInfo *mode, uint32_t framebuffer)
{
    uint32_t blob = 0;
    if (drmModeCreatePropertyBlob(card->fd, mode, sizeof *mode, &blob) != 0)
        return false;
    struct request request = request_start(card);
    request.blob = blob;

    g_autoptr(GArray) clones = kms_clones_of(card, route->crtc, route->connector);
    for (guint i = 0; i < clones->len; i++)
        set(&request, g_array_index(clones, uint32_t, i), "CRTC_ID", 0);
    set(&request, route->connector, "CRTC_ID", route->crtc);
    set(&request, route->connector, "link-status", DRM_MODE_LINK_STATUS_GOOD);
    set(&request, route->crtc, "MODE_ID", blob);
    set(&request, route->crtc, "ACTIVE", 1);
    make_signal_plain(&request, route);
    clear_planes(&request, route->crtc, route->plane);
    fill_plane(&request, route, mode, framebuffer);

    route->framebuffer_property = kms_property_find(card, route->plane, "FB_ID").id;
    route->damage_property = kms_property_find(card, route->plane, "FB_DAMAGE_CLIPS").id;
    return request_commit(&request, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
}

static bool disable(const struct kms_card *card, uint32_t connector)
{
    uint32_t crtc = kms_crtc_of(card, connector);
    if (!crtc)
        return true;
    struct request request = request_start(card);
    set(&request, connector, "CRTC_ID", 0);
    g_autoptr(GArray) clones = kms_clones_of(card, crtc, connector);
    if (clones->len == 0) {
        set(&request, crtc, "ACTIVE", 0);
        set(&request, crtc, "MODE_ID", 0);
        clear_planes(&request, crtc, 0);
    }
    return request_commit(&request, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
}

static bool flip(const struct kms_card *card, const struct kms_route *route, uint32_t framebuffer,
                 struct rect damage, struct kms_flip *event)
{
    struct request request = request_start(card);
    drmModeAtomicAddProperty(request.atomic, route->plane, route->framebuffer_property,
                             framebuffer);
    struct drm_mode_rect clip = {damage.x, damage.y, damage.x + damage.width,
                                 damage.y + damage.height};
    /* With no clip the driver sends the whole frame, which is slower but right. */
    if (route->damage_property &&
        drmModeCreatePropertyBlob(card->fd, &clip, sizeof clip, &request.blob) == 0)
        drmModeAtomicAddProperty(request.atomic, route->plane, route->damage_property,
                                 request.blob);
    return request_commit(&request, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT, event);
}

const struct kms_commits kms_atomic = {"atomic", enable, disable, flip};
