/* Screenshots. Scan-out memory can take several refreshes to read, and is drawn over meanwhile.
 * So the screen's own stage draws the frame that is going up a second time, in ordinary memory. */
#include <gio/gio.h>
#include <string.h>

#include "base/error.h"
#include "daemon/output.h"

struct shot {
    screenshot_done done;
    void *data;
    struct screenshot result;
    GError *error;
    uint8_t *pixels;
    size_t size;
    bool preparing; /* a thread has `pixels` */
};

static gboolean deliver(void *data)
{
    struct shot *shot = data;
    g_autoptr(GBytes) pixels = g_bytes_new_take(shot->pixels, shot->pixels ? shot->size : 0);
    shot->result.pixels = pixels;
    shot->done(shot->data, shot->error ? NULL : &shot->result, shot->error);
    g_clear_error(&shot->error);
    g_free(shot);
    return G_SOURCE_REMOVE;
}

static void deliver_soon(struct shot *shot)
{
    g_idle_add_full(G_PRIORITY_DEFAULT, deliver, shot, NULL);
}

static void refuse(struct shot *shot, const char *why)
{
    fail(&shot->error, "%s", why);
    if (!shot->preparing)
        deliver_soon(shot);
}

/* Page faults would cost the frame thread more than the drawing does. */
static void touch_pages(GTask *task, G_GNUC_UNUSED void *source, void *data,
                        G_GNUC_UNUSED GCancellable *cancellable)
{
    const struct shot *shot = data;
    memset(shot->pixels, 0, shot->size);
    g_task_return_boolean(task, TRUE);
}

static void on_prepared(G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result,
                        void *data)
{
    struct shot *shot = data;
    shot->preparing = false;
    if (shot->error)
        deliver(shot);
}

void output_shot_request(struct output *output, const char *refusal, screenshot_done done,
                         void *data)
{
    struct shot *shot = g_new(struct shot, 1);
    *shot = (struct shot){.done = done, .data = data};
    if (!output) {
        refuse(shot, refusal);
        return;
    }
    shot->result.pitch = (ptrdiff_t)output->view.panel.width * output->view.format.bytes;
    shot->size = (size_t)shot->result.pitch * output->view.panel.height;
    shot->pixels = g_try_malloc(shot->size);
    if (!shot->pixels) {
        refuse(shot, "there is too little memory for a screenshot");
        return;
    }
    shot->preparing = true;
    g_queue_push_tail(&output->shots, shot);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_prepared, shot);
    g_task_set_task_data(task, shot, NULL);
    g_task_run_in_thread(task, touch_pages);
}

void output_shot_serve(struct output *output, const struct player *player, int64_t when_ns)
{
    struct shot *shot = g_queue_peek_head(&output->shots);
    if (!shot || shot->preparing)
        return;
    struct size panel = output->view.panel;
    struct surface copy = {shot->pixels, panel.width, panel.height, shot->result.pitch};
    stage_forget_buffers(output->stage);
    enum stage_result result = stage_draw(output->stage, player, when_ns, &copy, 0, NULL);
    stage_forget_buffers(output->stage);
    if (result != STAGE_DRAWN)
        return;
    shot->result.view = output->view;
    shot->result.when_ns = when_ns;
    deliver_soon(g_queue_pop_head(&output->shots));
}

void output_shot_refuse_all(struct output *output)
{
    while (!g_queue_is_empty(&output->shots))
        refuse(g_queue_pop_head(&output->shots), "the screen went dark before it could be copied");
}
