/* Preloaded into crawld, this gives a real card the faults that no virtual one has. A fault is on
 * while /run/faults/NAME exists; some read a number from that file. What the daemon asks of the
 * card is noted on standard error. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))
/* Stands for FB_DAMAGE_CLIPS, which no card of the guest has. */
#define DAMAGE_PROPERTY 0x7fffffff

static atomic_bool link_is_retrained;

/* -1 if the fault is off. */
static long fault_number(const char *name)
{
    char path[64];
    char text[32] = "";
    snprintf(path, sizeof path, "/run/faults/%s", name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    return length > 0 ? strtol(text, NULL, 10) : 0;
}

static bool is_on(const char *name)
{
    return fault_number(name) >= 0;
}

/* Blocks for as long as the fault names this card's number. */
static void hang(const char *name, int fd)
{
    struct stat card;
    fstat(fd, &card);
    for (bool told = false; fault_number(name) == (long)minor(card.st_rdev); told = true) {
        if (!told)
            fprintf(stderr, "shim: %s\n", name);
        usleep(20000);
    }
}

static int refuse(int number)
{
    errno = number;
    return -number;
}

int drmSetClientCap(int fd, uint64_t capability, uint64_t value)
{
    if (capability == DRM_CLIENT_CAP_ATOMIC && is_on("no-atomic"))
        return refuse(EOPNOTSUPP);
    return REAL(drmSetClientCap)(fd, capability, value);
}

int drmGetCap(int fd, uint64_t capability, uint64_t *value)
{
    int result = REAL(drmGetCap)(fd, capability, value);
    if (capability == DRM_CAP_DUMB_PREFERRED_DEPTH && is_on("spi-panel"))
        *value = 16;
    return result;
}

int drmIoctl(int fd, unsigned long request, void *arg)
{
    if (request == DRM_IOCTL_MODE_CREATE_DUMB) {
        const struct drm_mode_create_dumb *create = arg;
        long most = fault_number("most-pixels");
        if (most >= 0 && (long)create->width * create->height > most)
            return refuse(ENOMEM);
    }
    return REAL(drmIoctl)(fd, request, arg);
}

drmModeConnectorPtr drmModeGetConnector(int fd, uint32_t connectorId)
{
    hang("hung-probe", fd);
    drmModeConnector *connector = REAL(drmModeGetConnector)(fd, connectorId);
    if (!connector || !is_on("no-edid"))
        return connector;
    int kept = 0;
    for (int i = 0; i < connector->count_modes; i++) {
        drmModeModeInfo mode = connector->modes[i];
        mode.type &= ~DRM_MODE_TYPE_PREFERRED;
        if (mode.hdisplay <= 1024 && mode.vdisplay <= 768)
            connector->modes[kept++] = mode;
    }
    connector->count_modes = kept;
    return connector;
}

drmModePropertyPtr drmModeGetProperty(int fd, uint32_t propertyId)
{
    if (propertyId != DAMAGE_PROPERTY)
        return REAL(drmModeGetProperty)(fd, propertyId);
    drmModePropertyRes *property = drmMalloc(sizeof *property);
    *property = (drmModePropertyRes){.prop_id = propertyId, .name = "FB_DAMAGE_CLIPS"};
    return property;
}

drmModeObjectPropertiesPtr drmModeObjectGetProperties(int fd, uint32_t object_id,
                                                      uint32_t object_type)
{
    drmModeObjectProperties *all = REAL(drmModeObjectGetProperties)(fd, object_id, object_type);
    for (uint32_t i = 0; all && i < all->count_props; i++) {
        drmModePropertyRes *property = drmModeGetProperty(fd, all->props[i]);
        const char *name = property ? property->name : "";
        if (strcmp(name, "link-status") == 0 && is_on("bad-link") && !link_is_retrained)
            all->prop_values[i] = DRM_MODE_LINK_STATUS_BAD;
        if (strcmp(name, "EDID") == 0 && is_on("no-edid"))
            all->prop_values[i] = 0;
        /* It takes the place of a plane property that the daemon has no use for. */
        if (strcmp(name, "IN_FENCE_FD") == 0 && is_on("spi-panel"))
            all->props[i] = DAMAGE_PROPERTY;
        drmModeFreeProperty(property);
    }
    return all;
}

static _Thread_local struct drm_mode_rect last_clip;
static _Thread_local int last_mode_width;

int drmModeCreatePropertyBlob(int fd, const void *data, size_t size, uint32_t *id)
{
    if (size == sizeof last_clip)
        memcpy(&last_clip, data, size);
    if (size == sizeof(drmModeModeInfo))
        last_mode_width = ((const drmModeModeInfo *)data)->hdisplay;
    return REAL(drmModeCreatePropertyBlob)(fd, data, size, id);
}

int drmModeAtomicAddProperty(drmModeAtomicReqPtr req, uint32_t object_id, uint32_t property_id,
                             uint64_t value)
{
    if (property_id != DAMAGE_PROPERTY)
        return REAL(drmModeAtomicAddProperty)(req, object_id, property_id, value);
    fprintf(stderr, "shim: clip %d %d %d %d\n", last_clip.x1, last_clip.y1, last_clip.x2,
            last_clip.y2);
    return 0;
}

static int set_mode(int fd, drmModeAtomicReqPtr request, uint32_t flags)
{
    int width = last_mode_width;
    last_mode_width = 0;
    hang("hung-modeset", fd);
    if (width > 0 && width == fault_number("refused-width"))
        return refuse(EINVAL);
    int result = REAL(drmModeAtomicCommit)(fd, request, flags, NULL);
    if (result == 0 && width > 0 && is_on("bad-link"))
        link_is_retrained = true;
    if (result == 0)
        fprintf(stderr, "shim: %s\n", width > 0 ? "on" : "off");
    return result;
}

int drmModeAtomicCommit(int fd, drmModeAtomicReqPtr req, uint32_t flags, void *user_data)
{
    static atomic_long busy_flips;
    if (flags & DRM_MODE_ATOMIC_ALLOW_MODESET)
        return set_mode(fd, req, flags);
    hang("hung-flip", fd);
    if (is_on("failing-flips"))
        return refuse(EIO);
    if (busy_flips < fault_number("busy-flips")) {
        fprintf(stderr, "shim: busy %ld\n", ++busy_flips);
        return refuse(EBUSY);
    }
    long delay_ms = fault_number("slow-flips");
    if (delay_ms > 0)
        usleep(delay_ms * 1000);
    if (is_on("lost-events"))
        flags &= ~DRM_MODE_PAGE_FLIP_EVENT;
    return REAL(drmModeAtomicCommit)(fd, req, flags, user_data);
}
