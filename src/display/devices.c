#include "display/devices.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/major.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "display/fbdev.h"
#include "display/kms.h"

#define DRM_CARD_MAJOR 226

/* One of the two is set. */
struct device {
    struct kms *kms;
    struct screen *framebuffer;
    dev_t number;
    ino_t inode; /* a device that comes back under the same name has another */
};

struct devices {
    enum devices_purpose purpose;
    GHashTable *open; /* of struct device, by its number: it may have several paths */
};

/* One pass over the devices. What it does not move from `before` to `devices` is closed. */
struct pass {
    struct devices *devices;
    GHashTable *before;
    struct survey *survey;
};

static void device_destroy(void *data)
{
    struct device *device = data;
    g_clear_pointer(&device->kms, kms_destroy);
    g_clear_pointer(&device->framebuffer, screen_unref);
    g_free(device);
}

static GHashTable *create_table(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, device_destroy);
}

struct devices *devices_create(enum devices_purpose purpose)
{
    struct devices *devices = g_new(struct devices, 1);
    *devices = (struct devices){purpose, create_table()};
    return devices;
}

void devices_destroy(struct devices *devices)
{
    if (!devices)
        return;
    g_hash_table_unref(devices->open);
    g_free(devices);
}

static bool fail_to_open(GError **error)
{
    int number = errno;
    bool denied = number == EACCES || number == EPERM;
    return screen_fail(error, denied ? SCREEN_ERROR_PERMISSION : SCREEN_ERROR_NO_DEVICE,
                       "cannot open it: %s", g_strerror(number));
}

static struct device *open_device(const char *path, const struct stat *node, GError **error)
{
    unsigned kind = S_ISCHR(node->st_mode) ? major(node->st_rdev) : 0;
    if (kind != DRM_CARD_MAJOR && kind != FB_MAJOR) {
        screen_fail(error, SCREEN_ERROR_UNFIT, "it is neither a DRM card nor a framebuffer");
        return NULL;
    }
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        fail_to_open(error);
        return NULL;
    }
    struct device device = {.number = node->st_rdev, .inode = node->st_ino};
    if (kind == FB_MAJOR)
        device.framebuffer = fbdev_create(fd, path);
    else
        device.kms = kms_create(fd, path, error);
    return device.kms || device.framebuffer ? g_memdup2(&device, sizeof device) : NULL;
}

static struct device *reuse_or_open(struct pass *pass, const char *path, GError **error)
{
    struct stat node;
    if (stat(path, &node) != 0) {
        fail_to_open(error);
        return NULL;
    }
    struct device *known = g_hash_table_lookup(pass->before, &node.st_rdev);
    if (!known || known->inode != node.st_ino)
        return open_device(path, &node, error);
    g_hash_table_steal(pass->before, &node.st_rdev);
    return known;
}

static bool probe(struct pass *pass, struct device *device, GError **error)
{
    if (device->framebuffer)
        return fbdev_probe(device->framebuffer, pass->survey, error);
    bool ours = kms_is_master(device->kms);
    if ((ours || pass->devices->purpose == DEVICES_TO_LIST) &&
        !kms_probe(device->kms, pass->survey, error))
        return false;
    /* Without privileges, mastership comes only with a fresh open: the caller closes the card. */
    return ours || screen_fail(error, SCREEN_ERROR_OWNED, "another program controls the display");
}

/* False if the device is of no use, and never will be. */
static bool visit(struct pass *pass, const char *path)
{
    GError *error = NULL;
    struct device *device = reuse_or_open(pass, path, &error);
    if (device && probe(pass, device, &error)) {
        g_hash_table_replace(pass->devices->open, &device->number, device);
        return true;
    }
    g_clear_pointer(&device, device_destroy);
    g_prefix_error(&error, "%s: ", path);
    bool fit = error->code != SCREEN_ERROR_UNFIT;
    g_ptr_array_add(fit ? pass->survey->obstacles : pass->survey->unfit, error);
    return fit;
}

static bool visit_all(struct pass *pass, const char *pattern)
{
    bool any = false;
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        any |= visit(pass, found.gl_pathv[i]);
    globfree(&found);
    return any;
}

static GError *explain_darkness(const struct survey *survey, const char *path)
{
    if (survey->sightings->len > 0)
        return g_error_new(SCREEN_ERROR, SCREEN_ERROR_NO_SCREEN, "no screen is connected");
    if (survey->unfit->len == 0)
        return g_error_new(SCREEN_ERROR, SCREEN_ERROR_NO_DEVICE, "there is no display device");
    const GError *last = survey->unfit->pdata[survey->unfit->len - 1];
    if (path)
        return g_error_copy(last);
    return g_error_new(SCREEN_ERROR, SCREEN_ERROR_NO_DEVICE, "there is no display device (%s)",
                       last->message);
}

struct survey *devices_survey(struct devices *devices, const char *path)
{
    struct pass pass = {devices, devices->open, survey_create()};
    devices->open = create_table();
    if (path)
        visit(&pass, path);
    else if (!visit_all(&pass, "/dev/dri/card[0-9]*"))
        visit_all(&pass, "/dev/fb[0-9]*");
    g_hash_table_unref(pass.before);

    if (!survey_has_connection(pass.survey) && pass.survey->obstacles->len == 0)
        g_ptr_array_add(pass.survey->obstacles, explain_darkness(pass.survey, path));
    return pass.survey;
}
