#include "display/kms.h"

#include <string.h>
#include <unistd.h>

#include "base/view.h"
#include "display/kms_card.h"

/* SPI panels declare a dummy clock, which works out at a small fraction of a hertz. */
#define LEAST_REAL_MILLIHERTZ 5000

struct kms {
    struct kms_card *card;
    char *path;
    GHashTable *screens; /* connector id to struct screen */
};

static GHashTable *create_table(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)screen_unref);
}

struct kms *kms_create(int fd, const char *path, GError **error)
{
    uint64_t has_dumb_buffers = 0;
    if (!drmIsKMS(fd) || drmGetCap(fd, DRM_CAP_DUMB_BUFFER, &has_dumb_buffers) != 0 ||
        !has_dumb_buffers) {
        close(fd);
        screen_fail(error, SCREEN_ERROR_UNFIT, "this card cannot drive a screen");
        return NULL;
    }
    struct kms *kms = g_new(struct kms, 1);
    *kms = (struct kms){kms_card_create(fd), g_strdup(path), create_table()};
    return kms;
}

void kms_destroy(struct kms *kms)
{
    g_hash_table_unref(kms->screens);
    kms_card_unref(kms->card);
    g_free(kms->path);
    g_free(kms);
}

bool kms_is_master(const struct kms *kms)
{
    return drmIsMaster(kms->card->fd);
}

/* `vrefresh` would round 59.94 to 60. */
static int millihertz_of(const drmModeModeInfo *timings)
{
    int64_t pixels = (int64_t)timings->htotal * timings->vtotal * MAX(timings->vscan, 1);
    if (timings->flags & DRM_MODE_FLAG_DBLSCAN)
        pixels *= 2;
    int fields = timings->flags & DRM_MODE_FLAG_INTERLACE ? 2 : 1;
    int64_t rate = pixels ? (timings->clock * INT64_C(1000000) * fields + pixels / 2) / pixels : 0;
    return rate < LEAST_REAL_MILLIHERTZ ? SCREEN_USUAL_MILLIHERTZ : (int)MIN(rate, INT_MAX);
}

static void read_modes(const drmModeConnector *connector, GArray *modes)
{
    for (int i = 0; i < connector->count_modes; i++) {
        const drmModeModeInfo *timings = &connector->modes[i];
        struct mode mode = {
            .size = {timings->hdisplay, timings->vdisplay},
            .millihertz = millihertz_of(timings),
            .preferred = timings->type & DRM_MODE_TYPE_PREFERRED,
            .interlaced = timings->flags & DRM_MODE_FLAG_INTERLACE,
            .timings = *timings,
        };
        if (MAX(mode.size.width, mode.size.height) <= VIEW_MAX_SIDE)
            g_array_append_val(modes, mode);
    }
}

static int read_orientation(const struct kms_card *card, uint32_t connector)
{
    static const struct {
        const char *name;
        int degrees;
    } turns[] = {{"Right Side Up", 90}, {"Upside Down", 180}, {"Left Side Up", 270}};

    struct kms_property found = kms_property_find(card, connector, "panel orientation");
    g_autoptr(drmModePropertyRes) choices = drmModeGetProperty(card->fd, found.id);
    for (int i = 0; choices && i < choices->count_enums; i++)
        for (size_t turn = 0; turn < G_N_ELEMENTS(turns); turn++)
            if (choices->enums[i].value == found.value &&
                strcmp(choices->enums[i].name, turns[turn].name) == 0)
                return turns[turn].degrees;
    return 0;
}

/* Built-in panels need no EDID, and probing an analogue connector can make it flicker. */
static bool is_worth_asking_again(const drmModeConnector *connector)
{
    switch (connector->connector_type) {
    case DRM_MODE_CONNECTOR_HDMIA:
    case DRM_MODE_CONNECTOR_HDMIB:
    case DRM_MODE_CONNECTOR_DisplayPort:
    case DRM_MODE_CONNECTOR_DVID:
    case DRM_MODE_CONNECTOR_VIRTUAL:
        return true;
    default:
        return false;
    }
}

static void describe(const struct kms_card *card, const drmModeConnector *connector,
                     struct sighting *sighting)
{
    uint32_t id = connector->connector_id;
    sighting->id = id;
    if (connector->connection == DRM_MODE_DISCONNECTED)
        return;
    read_modes(connector, sighting->modes);
    sighting->orientation = read_orientation(card, id);
    sighting->stale = kms_property_find(card, id, "link-status").value == DRM_MODE_LINK_STATUS_BAD;
    sighting->unidentified =
        is_worth_asking_again(connector) && !kms_property_find(card, id, "EDID").value;
}

static struct screen *screen_for(struct kms *kms, const drmModeConnector *connector,
                                 GHashTable *before)
{
    void *key = GUINT_TO_POINTER(connector->connector_id);
    struct screen *screen = g_hash_table_lookup(before, key);
    if (screen) {
        screen_ref(screen);
    } else {
        const char *type = drmModeGetConnectorTypeName(connector->connector_type);
        g_autofree char *name =
            g_strdup_printf("%s-%u", type ? type : "Unknown", connector->connector_type_id);
        screen = kms_screen_create(kms->card, connector->connector_id, name, kms->path);
    }
    g_hash_table_insert(kms->screens, key, screen);
    return screen;
}

bool kms_probe(struct kms *kms, struct survey *survey, GError **error)
{
    g_autoptr(drmModeRes) resources = drmModeGetResources(kms->card->fd);
    if (!resources)
        return screen_fail_errno(error, "cannot read the card");

    /* DisplayPort hubs add and remove connectors. */
    g_autoptr(GHashTable) before = kms->screens;
    kms->screens = create_table();
    g_autoptr(GPtrArray) connectors =
        g_ptr_array_new_with_free_func((GDestroyNotify)drmModeFreeConnector);
    bool any_sensed = false;
    for (int i = 0; i < resources->count_connectors; i++) {
        drmModeConnector *connector = drmModeGetConnector(kms->card->fd, resources->connectors[i]);
        if (connector && connector->connector_type != DRM_MODE_CONNECTOR_WRITEBACK) {
            any_sensed |= connector->connection == DRM_MODE_CONNECTED;
            g_ptr_array_add(connectors, connector);
        } else {
            drmModeFreeConnector(connector);
        }
    }
    for (guint i = 0; i < connectors->len; i++) {
        drmModeConnector *connector = connectors->pdata[i];
        /* As the kernel's console does: one that cannot sense a screen is the last resort. */
        if (any_sensed && connector->connection == DRM_MODE_UNKNOWNCONNECTION)
            connector->connection = DRM_MODE_DISCONNECTED;
        struct sighting *sighting = survey_add(survey, screen_for(kms, connector, before));
        sighting->owned = !kms_is_master(kms);
        describe(kms->card, connector, sighting);
    }
    return true;
}
