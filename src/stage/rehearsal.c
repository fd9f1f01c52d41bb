#include "stage/rehearsal.h"

/* Scan-out buffers start on a page. */
#define BUFFER_ALIGNMENT 4096
#define PITCH_ALIGNMENT 64
#define RETRY_MICROSECONDS 200

struct rehearsal {
    const struct player *player;
    struct stage *stage;
    struct surface buffers[STAGE_BUFFERS];
    int shown;
};

struct rehearsal *rehearsal_create(const struct player *player, const struct view *view,
                                   enum stage_pace pace)
{
    struct rehearsal *rehearsal = g_new0(struct rehearsal, 1);
    rehearsal->player = player;
    rehearsal->stage = stage_create(view, pace);
    struct size size = view->panel;
    ptrdiff_t pitch = (ptrdiff_t)size.width * view->format.bytes;
    if (pace == STAGE_LIVE)
        pitch = (pitch + PITCH_ALIGNMENT - 1) & -PITCH_ALIGNMENT;
    for (int slot = 0; slot < STAGE_BUFFERS; slot++)
        rehearsal->buffers[slot] = (struct surface){
            g_aligned_alloc(size.height, pitch, BUFFER_ALIGNMENT), size.width, size.height, pitch};
    return rehearsal;
}

void rehearsal_destroy(struct rehearsal *rehearsal)
{
    if (!rehearsal)
        return;
    stage_destroy(rehearsal->stage);
    for (int slot = 0; slot < STAGE_BUFFERS; slot++)
        g_aligned_free(rehearsal->buffers[slot].pixels);
    g_free(rehearsal);
}

const struct surface *rehearsal_frame(struct rehearsal *rehearsal, int64_t when_ns)
{
    int back = (rehearsal->shown + 1) % STAGE_BUFFERS;
    for (;; g_usleep(RETRY_MICROSECONDS)) {
        if (stage_draw(rehearsal->stage, rehearsal->player, when_ns, &rehearsal->buffers[back],
                       back, NULL) == STAGE_DRAWN)
            rehearsal->shown = back;
        if (!stage_is_lagging(rehearsal->stage))
            return &rehearsal->buffers[rehearsal->shown];
    }
}
