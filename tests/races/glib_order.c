/* GLib locks with futexes, which ThreadSanitizer cannot see, so it would take every hand-over
 * between threads for a race. Each wrapper here declares the order that GLib promises, and no more.
 */
#include <gio/gio.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __tsan_acquire(void *address);
void __tsan_release(void *address);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

WRAP(gboolean, g_cond_wait_until, GCond *condition, GMutex *mutex, gint64 deadline)
{
    __tsan_release(mutex);
    gboolean signalled = __real_g_cond_wait_until(condition, mutex, deadline);
    __tsan_acquire(mutex);
    return signalled;
}

WRAP(gboolean, g_atomic_ref_count_dec, gatomicrefcount *count)
{
    __tsan_release(count);
    gboolean was_last = __real_g_atomic_ref_count_dec(count);
    if (was_last)
        __tsan_acquire(count);
    return was_last;
}

static _Thread_local GDestroyNotify clear_box;

static void acquire_and_clear(void *box)
{
    __tsan_acquire(box);
    if (clear_box)
        clear_box(box);
}

WRAP(void, g_atomic_rc_box_release_full, void *box, GDestroyNotify clear)
{
    __tsan_release(box);
    clear_box = clear;
    __real_g_atomic_rc_box_release_full(box, acquire_and_clear);
}

/* Whatever was done to a task, on any thread, comes before each of these is called. */
struct task_calls {
    GTaskThreadFunc work;
    GAsyncReadyCallback done;
    void *done_data;
    GDestroyNotify destroy;
    void *task_data;
};

static struct task_calls *calls_of(GTask *task)
{
    return g_object_get_data(G_OBJECT(task), "calls");
}

static void task_work(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    struct task_calls *calls = calls_of(task);
    __tsan_acquire(calls);
    calls->work(task, source, data, cancellable);
    __tsan_release(calls);
}

static void task_done(GObject *source, GAsyncResult *result, void *data)
{
    struct task_calls *calls = data;
    __tsan_acquire(calls);
    if (calls->done)
        calls->done(source, result, calls->done_data);
    __tsan_release(calls);
}

static void task_finish(void *data)
{
    struct task_calls *calls = data;
    __tsan_acquire(calls);
    if (calls->destroy)
        calls->destroy(calls->task_data);
    g_free(calls);
}

WRAP(GTask *, g_task_new, void *source, GCancellable *cancel, GAsyncReadyCallback done, void *data)
{
    struct task_calls *calls = g_new(struct task_calls, 1);
    *calls = (struct task_calls){.done = done, .done_data = data};
    GTask *task = __real_g_task_new(source, cancel, task_done, calls);
    g_object_set_data_full(G_OBJECT(task), "calls", calls, task_finish);
    return task;
}

WRAP(void, g_task_set_task_data, GTask *task, void *data, GDestroyNotify destroy)
{
    calls_of(task)->task_data = data;
    calls_of(task)->destroy = destroy;
    __real_g_task_set_task_data(task, data, NULL);
}

WRAP(void, g_task_run_in_thread, GTask *task, GTaskThreadFunc work)
{
    calls_of(task)->work = work;
    __tsan_release(calls_of(task));
    __real_g_task_run_in_thread(task, task_work);
}

/* Kept, as a pool may be until the process ends. */
struct pool_calls {
    GFunc work;
    void *data;
};

static void pool_work(void *job, void *data)
{
    struct pool_calls *calls = data;
    __tsan_acquire(job);
    calls->work(job, calls->data);
    __tsan_release(calls);
}

WRAP(GThreadPool *, g_thread_pool_new, GFunc work, void *data, int most, gboolean own, GError **why)
{
    struct pool_calls *calls = g_new(struct pool_calls, 1);
    *calls = (struct pool_calls){work, data};
    return __real_g_thread_pool_new(pool_work, calls, most, own, why);
}

WRAP(gboolean, g_thread_pool_push, GThreadPool *pool, void *job, GError **error)
{
    __tsan_release(job);
    return __real_g_thread_pool_push(pool, job, error);
}

WRAP(void, g_thread_pool_free, GThreadPool *pool, gboolean immediate, gboolean wait)
{
    void *calls = pool->user_data;
    __real_g_thread_pool_free(pool, immediate, wait);
    if (wait)
        __tsan_acquire(calls);
}
