#include "cli/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"

static const char *_Atomic unfinished;

static void discard_and_die(int number)
{
    const char *path = unfinished;

    if (path)
        unlink(path);
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_endings(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (signal(endings[i], discard_and_die) == SIG_IGN)
            signal(endings[i], SIG_IGN); /* as under nohup */
}

static bool fail_to_write(const struct draft *draft, GError **error)
{
    return fail(error, "%s: cannot be written: %s", draft->path, g_strerror(errno));
}

bool draft_init(struct draft *draft, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    *draft = (struct draft){path, g_build_filename(folder, ".crawld-XXXXXX", NULL), -1};
    catch_endings();
    unfinished = draft->hidden_path;
    draft->fd = g_mkstemp_full(draft->hidden_path, O_RDWR | O_CLOEXEC, 0666);
    return draft->fd >= 0 || fail_to_write(draft, error);
}

bool draft_publish(struct draft *draft, GError **error)
{
    if (fsync(draft->fd) != 0 || rename(draft->hidden_path, draft->path) != 0)
        return fail_to_write(draft, error);
    unfinished = NULL;
    return true;
}

void draft_finish(struct draft *draft)
{
    if (draft->fd >= 0) {
        if (unfinished)
            unlink(draft->hidden_path);
        close(draft->fd);
    }
    unfinished = NULL;
    g_free(draft->hidden_path);
}
