#include "page/piece.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct piece {
    char *path;
    int *spill;
    int64_t offset;
    size_t size;
    int damaged;
};

int *spill_create(int descriptor)
{
    return g_atomic_rc_box_dup(sizeof descriptor, &descriptor);
}

static void close_spill(void *spill)
{
    close(*(int *)spill);
}

void spill_unref(int *spill)
{
    if (spill)
        g_atomic_rc_box_release_full(spill, close_spill);
}

struct piece *piece_in_file(const char *path, size_t size)
{
    struct piece *piece = g_atomic_rc_box_new0(struct piece);
    *piece = (struct piece){.path = g_strdup(path), .size = size};
    return piece;
}

struct piece *piece_in_spill(int *spill, int64_t offset, size_t size)
{
    struct piece *piece = g_atomic_rc_box_new0(struct piece);
    piece->spill = g_atomic_rc_box_acquire(spill);
    piece->offset = offset;
    piece->size = size;
    return piece;
}

struct piece *piece_ref(struct piece *piece)
{
    return g_atomic_rc_box_acquire(piece);
}

static void clear_piece(void *data)
{
    struct piece *piece = data;
    g_free(piece->path);
    spill_unref(piece->spill);
}

void piece_unref(struct piece *piece)
{
    if (piece)
        g_atomic_rc_box_release_full(piece, clear_piece);
}

size_t piece_size(const struct piece *piece)
{
    return piece->size;
}

const char *piece_path(const struct piece *piece)
{
    return piece->path;
}

GBytes *piece_read(struct piece *piece, size_t offset, size_t size)
{
    int file = piece->path ? open(piece->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : *piece->spill;
    if (file < 0)
        return NULL;
    g_autofree void *data = g_malloc(size);
    ssize_t got = pread(file, data, size, piece->offset + (int64_t)offset);
    if (piece->path)
        close(file);
    return got == (ssize_t)size ? g_bytes_new_take(g_steal_pointer(&data), size) : NULL;
}

void piece_mark_damaged(struct piece *piece)
{
    g_atomic_int_set(&piece->damaged, true);
}

bool piece_is_intact(struct piece *piece)
{
    struct stat status;
    if (g_atomic_int_get(&piece->damaged))
        return false;
    return !piece->path || (stat(piece->path, &status) == 0 && S_ISREG(status.st_mode) &&
                            (size_t)status.st_size == piece->size);
}
