#include "display/worker.h"

#include <errno.h>
#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"

struct worker {
    GSource source; /* ready when a job has ended */
    pthread_t thread;
    sem_t started;
    int ended;              /* an eventfd */
    worker_step work, done; /* `done` is NULL while idle */
    void *data;
};

static void *serve(void *data)
{
    struct worker *worker = data;
    for (;;) {
        /* Stopping and continuing the process interrupts the wait, blocked signals or not. */
        if (sem_wait(&worker->started) != 0)
            continue;
        if (!worker->work)
            return NULL;
        worker->work(worker->data);
        eventfd_write(worker->ended, 1);
    }
}

static bool collect(const struct worker *worker)
{
    return eventfd_read(worker->ended, &(eventfd_t){0}) == 0;
}

static gboolean dispatch(GSource *source, G_GNUC_UNUSED GSourceFunc callback,
                         G_GNUC_UNUSED void *data)
{
    struct worker *worker = (struct worker *)source;
    if (collect(worker)) {
        worker_step done = worker->done;
        worker->done = NULL;
        if (done)
            done(worker->data);
    }
    return G_SOURCE_CONTINUE;
}

struct worker *worker_create(const char *name, void *data)
{
    static GSourceFuncs functions = {.dispatch = dispatch};
    struct worker *worker = (struct worker *)g_source_new(&functions, sizeof *worker);
    worker->data = data;
    sem_init(&worker->started, 0, 0);
    worker->ended = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    g_source_add_unix_fd(&worker->source, worker->ended, G_IO_IN);
    /* Else GLib takes the source off the loop around each dispatch, and wakes the loop for it. */
    g_source_set_can_recurse(&worker->source, TRUE);
    g_source_attach(&worker->source, NULL);

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = worker->ended < 0 ? errno : pthread_create(&worker->thread, NULL, serve, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure)
        g_error("cannot start a thread: %s", g_strerror(failure));
    pthread_setname_np(worker->thread, name);
    return worker;
}

void worker_destroy(struct worker *worker)
{
    if (!worker)
        return;
    worker->work = NULL;
    sem_post(&worker->started);
    pthread_join(worker->thread, NULL);
    sem_destroy(&worker->started);
    g_source_destroy(&worker->source);
    close(worker->ended);
    g_source_unref(&worker->source);
}

void worker_run(struct worker *worker, worker_step work, worker_step done)
{
    g_assert(!worker_is_busy(worker));
    worker->work = work;
    worker->done = done;
    sem_post(&worker->started);
}

bool worker_is_busy(const struct worker *worker)
{
    return worker->done;
}

bool worker_settle(struct worker *worker, int64_t deadline_ns)
{
    if (!worker_is_busy(worker))
        return true;
    worker->done = NULL;
    while (!collect(worker)) {
        int64_t left_ms = (deadline_ns - clock_now_ns()) / NS_PER_MS;
        if (left_ms <= 0)
            return false;
        g_poll(&(GPollFD){.fd = worker->ended, .events = G_IO_IN}, 1, (int)left_ms);
    }
    return true;
}
