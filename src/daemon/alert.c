#include "daemon/alert.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "config/file.h"
#include "control/protocol.h"

#define FORMAT_VERSION 1

struct alert {
    char *text;
    int64_t ends_ns; /* 0 for never */
    unsigned timer;
    char *path;
    GThreadPool *writer; /* of one thread, so that writes keep their order */
    void (*changed)(void *data);
    void *data;
};

/* An empty string removes the copy. */
static void write_copy(void *job, void *path)
{
    g_autofree char *saved = job;
    g_autoptr(GError) error = NULL;
    if (!*saved) {
        if (unlink(path) != 0 && errno != ENOENT && access(path, F_OK) == 0)
            log_warning("%s cannot be removed, so the alert may return after a restart",
                        (const char *)path);
    } else if (!g_file_set_contents_full(
                   path, saved, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                   0640, &error)) {
        log_warning("the alert will not outlive a restart: %s", error->message);
    }
}

static void save(struct alert *alert, int seconds)
{
    if (!alert->writer)
        return;
    char *saved = NULL;
    if (alert->text) {
        g_autoptr(json_t) json = json_pack(
            "{s:i, s:s, s:I, s:i}", "version", FORMAT_VERSION, "text", alert->text, "raised",
            (json_int_t)(clock_now().unix_ns / NS_PER_SECOND), "seconds", seconds);
        saved = json_dumps(json, 0);
    }
    g_thread_pool_push(alert->writer, g_strdup(saved ? saved : ""), NULL);
    free(saved);
}

char *alert_restore(const char *saved, size_t length, int64_t unix_seconds, int *seconds_left)
{
    g_autoptr(json_t) json = json_loadb(saved, length, 0, NULL);
    const char *text = NULL;
    json_int_t version = 0, raised = 0, seconds = 0;
    if (json_unpack(json, "{s:I, s:s, s:I, s:I}", "version", &version, "text", &text, "raised",
                    &raised, "seconds", &seconds) != 0 ||
        version != FORMAT_VERSION || raised < 0 || seconds < 0 || seconds > ALERT_MAX_SECONDS ||
        !alert_text_check(text, NULL))
        return NULL;
    /* A board without a clock battery may wake before the alert was raised. */
    int64_t elapsed = unix_seconds > raised ? unix_seconds - raised : 0;
    if (seconds && elapsed >= seconds)
        return NULL;
    *seconds_left = seconds ? (int)(seconds - elapsed) : 0;
    return g_strdup(text);
}

static void arm(struct alert *alert);

static gboolean on_timer(void *data)
{
    struct alert *alert = data;
    alert->timer = 0;
    if (clock_now_ns() >= alert->ends_ns)
        alert_clear(alert);
    else
        arm(alert);
    return G_SOURCE_REMOVE;
}

/* A year is more than one timeout can count. */
static void arm(struct alert *alert)
{
    g_clear_handle_id(&alert->timer, g_source_remove);
    int64_t left_ms = (alert->ends_ns - clock_now_ns()) / NS_PER_MS + 1;
    if (alert->ends_ns)
        alert->timer = g_timeout_add(CLAMP(left_ms, 0, G_MAXINT), on_timer, alert);
}

/* Takes `text`. */
static void set(struct alert *alert, char *text, int seconds)
{
    g_free(alert->text);
    alert->text = text;
    alert->ends_ns = seconds ? clock_now_ns() + seconds * NS_PER_SECOND : 0;
    arm(alert);
    if (text)
        log_info("alert: %s", text);
}

void alert_raise(struct alert *alert, const char *text, int seconds)
{
    set(alert, g_strdup(text), seconds);
    save(alert, seconds);
    alert->changed(alert->data);
}

void alert_clear(struct alert *alert)
{
    if (alert->text)
        log_info("the alert has ended");
    set(alert, NULL, 0);
    save(alert, 0);
    alert->changed(alert->data);
}

const char *alert_text(const struct alert *alert)
{
    return alert->text;
}

int alert_seconds_left(const struct alert *alert)
{
    int64_t left_ns = MAX(alert->ends_ns - clock_now_ns(), 1);
    return alert->ends_ns ? (int)((left_ns + NS_PER_SECOND - 1) / NS_PER_SECOND) : 0;
}

static void take_up_copy(struct alert *alert)
{
    g_autoptr(GBytes) saved = file_read(alert->path, CONTROL_MAX_REQUEST_BYTES, false, NULL);
    if (!saved)
        return;
    int seconds = 0;
    char *text = alert_restore(g_bytes_get_data(saved, NULL), g_bytes_get_size(saved),
                               clock_now().unix_ns / NS_PER_SECOND, &seconds);
    set(alert, text, seconds);
    /* Left there, it would come back on a boot with the clock in the past. */
    if (!text)
        save(alert, 0);
}

struct alert *alert_create(const char *state_directory, void (*changed)(void *data), void *data)
{
    struct alert *alert = g_new0(struct alert, 1);
    alert->changed = changed;
    alert->data = data;
    if (state_directory) {
        alert->path = g_build_filename(state_directory, "alert.json", NULL);
        alert->writer = g_thread_pool_new(write_copy, alert->path, 1, false, NULL);
        take_up_copy(alert);
    }
    return alert;
}

void alert_destroy(struct alert *alert)
{
    if (!alert)
        return;
    if (alert->writer)
        g_thread_pool_free(alert->writer, false, true);
    g_clear_handle_id(&alert->timer, g_source_remove);
    g_free(alert->path);
    g_free(alert->text);
    g_free(alert);
}
