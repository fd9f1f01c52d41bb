#include "display/kms_card.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

struct kms_card *kms_card_create(int fd)
{
    struct kms_card *card = g_new0(struct kms_card, 1);
    card->fd = fd;
    card->references = 1;
    pthread_mutex_init(&card->routing, NULL);
    pthread_mutex_init(&card->events, NULL);
    pthread_cond_init(&card->events_read, NULL);

    drmSetClientCap(fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
    bool atomic = g_strcmp0(g_getenv("CRAWLD_KMS"), "legacy") != 0 &&
                  drmSetClientCap(fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
    card->commits = atomic ? &kms_atomic : &kms_legacy;

    uint64_t depth = 0;
    drmGetCap(fd, DRM_CAP_DUMB_PREFERRED_DEPTH, &depth);
    card->prefers_16_bits = depth == 16;
    return card;
}

struct kms_card *kms_card_ref(struct kms_card *card)
{
    g_atomic_int_inc(&card->references);
    return card;
}

void kms_card_unref(struct kms_card *card)
{
    if (!g_atomic_int_dec_and_test(&card->references))
        return;
    close(card->fd);
    pthread_mutex_destroy(&card->routing);
    pthread_mutex_destroy(&card->events);
    pthread_cond_destroy(&card->events_read);
    g_free(card);
}

static void on_flip(G_GNUC_UNUSED int fd, unsigned sequence, unsigned seconds,
                    unsigned microseconds, void *data)
{
    struct kms_flip *flip = data;
    flip->done = true;
    flip->showing.ns = seconds * NS_PER_SECOND + microseconds * INT64_C(1000);
    /* A driver with no vertical blank has none to count. */
    flip->showing.synced = sequence != 0;
}

/* Call with `events` held. All screens' events come down one descriptor, so one thread polls at a
 * time and reads for the others. */
static void read_or_wait(struct kms_card *card, int64_t deadline_ns)
{
    if (card->has_reader) {
        struct timespec until = {deadline_ns / NS_PER_SECOND, deadline_ns % NS_PER_SECOND};
        pthread_cond_clockwait(&card->events_read, &card->events, CLOCK_MONOTONIC, &until);
        return;
    }
    card->has_reader = true;
    pthread_mutex_unlock(&card->events);
    int64_t left_ns = MAX(deadline_ns - clock_now_ns(), 0);
    struct timespec left = {left_ns / NS_PER_SECOND, left_ns % NS_PER_SECOND};
    int ready = ppoll(&(struct pollfd){.fd = card->fd, .events = POLLIN}, 1, &left, NULL);
    pthread_mutex_lock(&card->events);
    if (ready > 0)
        drmHandleEvent(card->fd, &(drmEventContext){.version = 2, .page_flip_handler = on_flip});
    card->has_reader = false;
    pthread_cond_broadcast(&card->events_read);
}

bool kms_card_await_flip(struct kms_card *card, int crtc_index, int64_t deadline_ns,
                         struct showing *showing)
{
    struct kms_flip *flip = &card->flips[crtc_index];
    pthread_mutex_lock(&card->events);
    /* The last look starts after the deadline, lest a pause of ours pass for a lost event. */
    for (bool late = false; !flip->done && !late;) {
        late = clock_now_ns() >= deadline_ns;
        read_or_wait(card, deadline_ns);
    }
    bool done = flip->done;
    *showing = flip->showing;
    flip->done = false;
    pthread_mutex_unlock(&card->events);
    return done;
}

struct kms_property kms_property_find(const struct kms_card *card, uint32_t object,
                                      const char *name)
{
    g_autoptr(drmModeObjectProperties) all =
        drmModeObjectGetProperties(card->fd, object, DRM_MODE_OBJECT_ANY);
    for (uint32_t i = 0; all && i < all->count_props; i++) {
        g_autoptr(drmModePropertyRes) property = drmModeGetProperty(card->fd, all->props[i]);
        if (property && strcmp(property->name, name) == 0)
            return (struct kms_property){all->props[i], all->prop_values[i]};
    }
    return (struct kms_property){0};
}
