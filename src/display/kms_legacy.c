/* For drivers that refuse the atomic capability. */
#include "display/kms_card.h"

static void set_power(const struct kms_card *card, uint32_t connector, uint64_t level)
{
    uint32_t property = kms_property_find(card, connector, "DPMS").id;
    drmModeConnectorSetProperty(card->fd, connector, property, level);
}

/* An earlier master may have left a cursor or an overlay. An old driver's cursor is no plane. */
static void clear_planes(const struct kms_card *card, const struct kms_route *route)
{
    drmModeSetCursor(card->fd, route->crtc, 0, 0, 0);
    g_autoptr(GArray) planes = kms_planes_of(card, route->crtc, route->plane);
    for (guint i = 0; i < planes->len; i++)
        drmModeSetPlane(card->fd, g_array_index(planes, uint32_t, i), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                        0);
}

static bool enable(const struct kms_card *card, struct kms_route *route,
                   const drmModeModeInfo *mode, uint32_t framebuffer)
{
    clear_planes(card, route);
    drmModeModeInfo timings = *mode;
    if (drmModeSetCrtc(card->fd, route->crtc, framebuffer, 0, 0, &route->connector, 1, &timings))
        return false;
    set_power(card, route->connector, DRM_MODE_DPMS_ON);
    return true;
}

static bool disable(const struct kms_card *card, uint32_t connector)
{
    uint32_t crtc = kms_crtc_of(card, connector);
    if (!crtc)
        return true;
    set_power(card, connector, DRM_MODE_DPMS_OFF);
    /* A CRTC that we have not lit may have clones; they are lit again on CRTCs of their own. */
    return drmModeSetCrtc(card->fd, crtc, 0, 0, 0, NULL, 0, NULL) == 0;
}

static bool flip(const struct kms_card *card, const struct kms_route *route, uint32_t framebuffer,
                 G_GNUC_UNUSED struct rect damage, struct kms_flip *event)
{
    return !drmModePageFlip(card->fd, route->crtc, framebuffer, DRM_MODE_PAGE_FLIP_EVENT, event);
}

const struct kms_commits kms_legacy = {"legacy", enable, disable, flip};
