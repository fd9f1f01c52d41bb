/* What the files of the KMS backend share. */
#pragma once

#include <pthread.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "display/screen.h"

/* The kernel describes sets of CRTCs in 32-bit masks. */
#define KMS_MAX_CRTCS 32

G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeRes, drmModeFreeResources)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeConnector, drmModeFreeConnector)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeEncoder, drmModeFreeEncoder)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModePlaneRes, drmModeFreePlaneResources)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModePlane, drmModeFreePlane)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModePropertyRes, drmModeFreeProperty)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeObjectProperties, drmModeFreeObjectProperties)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeAtomicReq, drmModeAtomicFree)

/* The user data of a flip event. */
struct kms_flip {
    bool done;
    struct showing showing;
};

/* The way from a buffer to a connector. */
struct kms_route {
    uint32_t connector, crtc, plane; /* `crtc` is 0 while dark; `plane` may be, without atomic */
    int crtc_index;
    uint32_t framebuffer_property, damage_property; /* of the plane; for atomic flips */
};

struct kms_card;

/* Atomic or legacy. Each returns false with errno set. */
struct kms_commits {
    const char *name;
    bool (*enable)(const struct kms_card *, struct kms_route *, const drmModeModeInfo *,
                   uint32_t framebuffer);
    bool (*disable)(const struct kms_card *, uint32_t connector);
    bool (*flip)(const struct kms_card *, const struct kms_route *, uint32_t framebuffer,
                 struct rect damage, struct kms_flip *);
};

extern const struct kms_commits kms_atomic, kms_legacy;

/* An open card, shared by the threads of its screens. */
struct kms_card {
    int fd;
    int references;
    const struct kms_commits *commits;
    bool prefers_16_bits;

    pthread_mutex_t routing; /* held while connectors change CRTCs; flips never take it */
    uint32_t claimed_crtcs;

    pthread_mutex_t events; /* guards the rest */
    pthread_cond_t events_read;
    bool has_reader;
    struct kms_flip flips[KMS_MAX_CRTCS];
};

/* Takes over `fd`. */
struct kms_card *kms_card_create(int fd);
struct kms_card *kms_card_ref(struct kms_card *card);
void kms_card_unref(struct kms_card *card);

/* Waits for the flip event of one CRTC, and uses it up. False if none came by `deadline_ns`. */
bool kms_card_await_flip(struct kms_card *card, int crtc_index, int64_t deadline_ns,
                         struct showing *showing);

struct kms_property {
    uint32_t id; /* 0 if the object has none of that name */
    uint64_t value;
};

struct kms_property kms_property_find(const struct kms_card *card, uint32_t object,
                                      const char *name);

/* The CRTC that drives a connector now; 0 if none. */
uint32_t kms_crtc_of(const struct kms_card *card, uint32_t connector);
/* The other connectors that `crtc` drives now, as an array of uint32_t. */
GArray *kms_clones_of(const struct kms_card *card, uint32_t crtc, uint32_t connector);
/* The planes that `crtc` shows now, but for `except`, likewise. */
GArray *kms_planes_of(const struct kms_card *card, uint32_t crtc, uint32_t except);
/* Finds a CRTC that we have not claimed, and its primary plane. Hold `routing`. */
bool kms_route_find(const struct kms_card *card, struct kms_route *route, GError **error);

struct screen *kms_screen_create(struct kms_card *card, uint32_t connector, const char *name,
                                 const char *path);
