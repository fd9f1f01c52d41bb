/* Which CRTC and plane serve which connector. */
#include "display/kms_card.h"

uint32_t kms_crtc_of(const struct kms_card *card, uint32_t connector)
{
    g_autoptr(drmModeConnector) state = drmModeGetConnectorCurrent(card->fd, connector);
    if (!state || !state->encoder_id)
        return 0;
    g_autoptr(drmModeEncoder) encoder = drmModeGetEncoder(card->fd, state->encoder_id);
    return encoder ? encoder->crtc_id : 0;
}

GArray *kms_clones_of(const struct kms_card *card, uint32_t crtc, uint32_t connector)
{
    GArray *clones = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(drmModeRes) resources = drmModeGetResources(card->fd);
    for (int i = 0; resources && i < resources->count_connectors; i++) {
        uint32_t other = resources->connectors[i];
        if (other != connector && kms_crtc_of(card, other) == crtc)
            g_array_append_val(clones, other);
    }
    return clones;
}

GArray *kms_planes_of(const struct kms_card *card, uint32_t crtc, uint32_t except)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(drmModePlaneRes) planes = drmModeGetPlaneResources(card->fd);
    for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
        g_autoptr(drmModePlane) plane = drmModeGetPlane(card->fd, planes->planes[i]);
        if (plane && plane->crtc_id == crtc && plane->plane_id != except)
            g_array_append_val(found, plane->plane_id);
    }
    return found;
}

static uint32_t possible_crtcs(const struct kms_card *card, const drmModeConnector *connector)
{
    uint32_t possible = 0;
    for (int i = 0; i < connector->count_encoders; i++) {
        g_autoptr(drmModeEncoder) encoder = drmModeGetEncoder(card->fd, connector->encoders[i]);
        possible |= encoder ? encoder->possible_crtcs : 0;
    }
    return possible;
}

/* Keeping the console's CRTC spares a blink; an idle one leaves other connectors theirs. */
static int crtc_merit(const struct kms_card *card, uint32_t crtc, uint32_t connector)
{
    if (kms_crtc_of(card, connector) == crtc)
        return 3;
    g_autoptr(GArray) clones = kms_clones_of(card, crtc, connector);
    return clones->len == 0 ? 2 : 1;
}

/* How many connectors each CRTC could serve. On many boards some have only one to choose from. */
static void count_suitors(const struct kms_card *card, const drmModeRes *resources, int *suitors)
{
    for (int i = 0; i < resources->count_connectors; i++) {
        g_autoptr(drmModeConnector) connector =
            drmModeGetConnectorCurrent(card->fd, resources->connectors[i]);
        uint32_t possible = connector ? possible_crtcs(card, connector) : 0;
        for (int crtc = 0; crtc < KMS_MAX_CRTCS; crtc++)
            suitors[crtc] += possible >> crtc & 1;
    }
}

static uint32_t find_primary_plane(const struct kms_card *card, const struct kms_route *route)
{
    uint32_t idle = 0;
    g_autoptr(drmModePlaneRes) planes = drmModeGetPlaneResources(card->fd);
    for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
        g_autoptr(drmModePlane) plane = drmModeGetPlane(card->fd, planes->planes[i]);
        if (!plane || !(plane->possible_crtcs & 1U << route->crtc_index) ||
            kms_property_find(card, plane->plane_id, "type").value != DRM_PLANE_TYPE_PRIMARY)
            continue;
        if (plane->crtc_id == route->crtc)
            return plane->plane_id;
        if (!plane->crtc_id && !idle)
            idle = plane->plane_id;
    }
    return idle;
}

bool kms_route_find(const struct kms_card *card, struct kms_route *route, GError **error)
{
    g_autoptr(drmModeRes) resources = drmModeGetResources(card->fd);
    g_autoptr(drmModeConnector) connector = drmModeGetConnectorCurrent(card->fd, route->connector);
    if (!resources || !connector)
        return screen_fail_errno(error, "cannot read the card");

    uint32_t free_crtcs = possible_crtcs(card, connector) & ~card->claimed_crtcs;
    int suitors[KMS_MAX_CRTCS] = {0};
    count_suitors(card, resources, suitors);
    int best = 0;
    for (int i = 0; i < MIN(resources->count_crtcs, KMS_MAX_CRTCS); i++) {
        uint32_t crtc = resources->crtcs[i];
        int merit = free_crtcs & 1U << i ? crtc_merit(card, crtc, route->connector) : 0;
        if (merit > best || (merit && merit == best && suitors[i] < suitors[route->crtc_index])) {
            best = merit;
            route->crtc = crtc;
            route->crtc_index = i;
        }
    }
    if (best == 0)
        return screen_fail(error, SCREEN_ERROR_CROWDED, "the card cannot drive another screen");
    route->plane = find_primary_plane(card, route);
    return true;
}
