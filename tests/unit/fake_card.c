#include "fake_card.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "display/kms_card.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */

#define MEMORY_BYTES 65536

/* A property's id is its index. */
static const char *const names[] = {
    "",     "CRTC_ID",     "FB_ID",       "type",       "ACTIVE",
    "CTM",  "GAMMA_LUT",   "DEGAMMA_LUT", "Colorspace", "HDR_OUTPUT_METADATA",
    "DPMS", "VRR_ENABLED",
};

static struct state {
    uint64_t values[FAKE_OBJECTS][G_N_ELEMENTS(names)];
} now, pending;

struct fake_card fake_card;

uint64_t *fake_property(uint32_t object, const char *name)
{
    size_t id = 1;
    while (strcmp(names[id], name) != 0)
        id++;
    return &now.values[object][id];
}

int fake_card_open(void)
{
    now = (struct state){0};
    fake_card = (struct fake_card){.possible_crtcs = {3, 3}};
    for (int i = 0; i < FAKE_HEADS; i++)
        *fake_property(FAKE_PRIMARY + i, "type") = DRM_PLANE_TYPE_PRIMARY;
    int fd = memfd_create("card", MFD_CLOEXEC);
    /* At its end, so that there are no events to read. */
    return ftruncate(fd, MEMORY_BYTES) == 0 && lseek(fd, 0, SEEK_END) > 0 ? fd : -1;
}

/* libdrm's own functions free these. */
#define COPY(type, ...) memcpy(drmMalloc(sizeof(type)), &(type){__VA_ARGS__}, sizeof(type))
typedef uint32_t one_id[1], head_ids[FAKE_HEADS], plane_ids[2 * FAKE_HEADS];

drmModeResPtr drmModeGetResources(int fd)
{
    return COPY(drmModeRes, .count_crtcs = FAKE_HEADS, .count_connectors = FAKE_HEADS,
                .crtcs = COPY(head_ids, FAKE_CRTC, FAKE_CRTC + 1),
                .connectors = COPY(head_ids, FAKE_CONNECTOR, FAKE_CONNECTOR + 1));
}

/* A connector's encoder shares its id. */
drmModeConnectorPtr drmModeGetConnectorCurrent(int fd, uint32_t id)
{
    return COPY(drmModeConnector, .connector_id = id, .count_encoders = 1,
                .encoders = COPY(one_id, id), .encoder_id = *fake_property(id, "CRTC_ID") ? id : 0);
}

drmModeEncoderPtr drmModeGetEncoder(int fd, uint32_t id)
{
    return COPY(drmModeEncoder, .crtc_id = *fake_property(id, "CRTC_ID"),
                .possible_crtcs = fake_card.possible_crtcs[id - FAKE_CONNECTOR]);
}

drmModePlaneResPtr drmModeGetPlaneResources(int fd)
{
    return COPY(drmModePlaneRes, 2 * FAKE_HEADS,
                COPY(plane_ids, FAKE_PRIMARY, FAKE_PRIMARY + 1, FAKE_OVERLAY, FAKE_OVERLAY + 1));
}

drmModePlanePtr drmModeGetPlane(int fd, uint32_t id)
{
    return COPY(drmModePlane, .plane_id = id, .crtc_id = *fake_property(id, "CRTC_ID"),
                .possible_crtcs = 1U << id % FAKE_HEADS);
}

drmModeObjectPropertiesPtr drmModeObjectGetProperties(int fd, uint32_t object, uint32_t type)
{
    drmModeObjectProperties *all =
        COPY(drmModeObjectProperties, G_N_ELEMENTS(names),
             drmMalloc(G_N_ELEMENTS(names) * sizeof(uint32_t)), drmMalloc(sizeof now.values[0]));
    for (uint32_t id = 0; id < all->count_props; id++) {
        all->props[id] = id;
        all->prop_values[id] = now.values[object][id];
    }
    return all;
}

drmModePropertyPtr drmModeGetProperty(int fd, uint32_t id)
{
    drmModePropertyRes *property = COPY(drmModePropertyRes, .prop_id = id);
    g_strlcpy(property->name, names[id], sizeof property->name);
    return property;
}

drmModeAtomicReqPtr drmModeAtomicAlloc(void)
{
    pending = now;
    return NULL;
}

int drmModeAtomicAddProperty(drmModeAtomicReqPtr request, uint32_t object, uint32_t id,
                             uint64_t value)
{
    pending.values[object][id] = value;
    return 0;
}

int drmModeAtomicCommit(int fd, drmModeAtomicReqPtr request, uint32_t flags, void *data)
{
    if (!fake_card.refusal)
        now = pending;
    return -fake_card.refusal;
}

int drmModeSetCrtc(int fd, uint32_t crtc, uint32_t framebuffer, uint32_t x, uint32_t y,
                   uint32_t *connectors, int count, drmModeModeInfoPtr mode)
{
    *fake_property(FAKE_PRIMARY + crtc - FAKE_CRTC, "CRTC_ID") = count ? crtc : 0;
    for (int i = 0; i < count; i++)
        *fake_property(connectors[i], "CRTC_ID") = crtc;
    return 0;
}

int drmModeSetPlane(int fd, uint32_t plane, uint32_t crtc, uint32_t framebuffer, uint32_t flags,
                    int32_t x, int32_t y, uint32_t width, uint32_t height, uint32_t source_x,
                    uint32_t source_y, uint32_t source_width, uint32_t source_height)
{
    *fake_property(plane, "CRTC_ID") = framebuffer ? crtc : 0;
    return 0;
}

/* Whatever else is asked succeeds. */
int drmIoctl(int fd, unsigned long request, void *argument)
{
    if (request == DRM_IOCTL_MODE_CREATE_DUMB)
        ((struct drm_mode_create_dumb *)argument)->size = MEMORY_BYTES;
    return 0;
}

/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
