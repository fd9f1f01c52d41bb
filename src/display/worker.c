#include "display/worker.h"

#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

#include "base/clock.h"

#define SETTLE_POLL_US 1000

struct worker {
    GSource source; /* ready when a job has ended */
    pthread_t thread;
    sem_t started, ended;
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
        sem_post(&worker->ended);
        g_source_set_ready_time(&worker->source, 0);
    }
}

static gboolean dispatch(GSource *source, G_GNUC_UNUSED GSourceFunc callback,
                         G_GNUC_UNUSED void *data)
{
    struct worker *worker = (struct worker *)source;
    g_source_set_ready_time(source, -1);
    if (sem_trywait(&worker->ended) == 0) {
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
    sem_init(&worker->ended, 0, 0);
    /* Else GLib takes the source off the loop around each dispatch, and wakes the loop for it. */
    g_source_set_can_recurse(&worker->source, TRUE);
    g_source_attach(&worker->source, NULL);

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&worker->thread, NULL, serve, worker);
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
    sem_destroy(&worker->ended);
    g_source_destroy(&worker->source);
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
    while (sem_trywait(&worker->ended) != 0) {
        if (clock_now_ns() > deadline_ns)
            return false;
        g_usleep(SETTLE_POLL_US);
    }
    return true;
}
