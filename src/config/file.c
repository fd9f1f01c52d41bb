#include "config/file.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/sandbox.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool explain_failure(const char *path, int code, GError **error)
{
    if ((code == ENOENT || code == EACCES) && *sandbox_hint(path))
        return fail(error, "cannot be opened%s", sandbox_hint(path));
    if (code == ENOENT)
        return fail(error, "does not exist; check the name, with its upper and lower case");
    if (code == EACCES)
        return fail(error, "may not be read by user %s; allow it with chmod a+r",
                    g_get_user_name());
    return fail(error, "cannot be read (%s); check the name and the disk", g_strerror(code));
}

static bool check_status(const struct stat *status, size_t limit, bool follow_links, GError **error)
{
    if (S_ISDIR(status->st_mode))
        return fail(error, "is a folder, not a file; name a file in it");
    if (!follow_links && (S_ISLNK(status->st_mode) || status->st_nlink > 1))
        return fail(error, "is a link, which could lead anywhere; put a copy of the file here");
    if (!S_ISREG(status->st_mode))
        return fail(error, "is a pipe, socket or device; name a regular file");
    if ((uint64_t)status->st_size > limit)
        return fail(error, "is larger than the limit of %zu MB; make it smaller", limit >> 20);
    return true;
}

/* Looks first, as opening a device can set it going. */
static int open_regular(int pin, const char *path, size_t limit, bool follow_links,
                        struct stat *status, GError **error)
{
    int fd = -1;
    if (pin >= 0 && fstat(pin, status) == 0) {
        if (!check_status(status, limit, follow_links, error))
            return -1;
        g_autofree char *pinned = g_strdup_printf("/proc/self/fd/%d", pin);
        fd = open(pinned, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    }
    if (fd < 0)
        explain_failure(path, errno, error);
    return fd;
}

GBytes *file_read(const char *path, size_t limit, bool follow_links, GError **error)
{
    int pin = open(path, O_PATH | O_CLOEXEC | (follow_links ? 0 : O_NOFOLLOW));
    return file_read_pinned(pin, path, limit, follow_links, error);
}

GBytes *file_read_pinned(int pin, const char *path, size_t limit, bool follow_links, GError **error)
{
    struct stat status;
    int fd = open_regular(pin, path, limit, follow_links, &status, error);
    if (pin >= 0)
        close(pin);
    if (fd < 0)
        return NULL;
    size_t size = (size_t)status.st_size;
    g_autofree char *bytes = g_malloc(size + 1);
    g_autoptr(GInputStream) stream = g_unix_input_stream_new(fd, false);
    bool whole = g_input_stream_read_all(stream, bytes, size, &size, NULL, error);
    /* Not by the stream: ThreadSanitizer would miss that, and mistake the number's next use. */
    close(fd);
    if (!whole) {
        g_prefix_error(error, "cannot be read: ");
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

static int line_at(const char *text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'));
    return line;
}

static bool starts_with(const char *text, size_t length, const char *mark)
{
    return length >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0;
}

/* Some of these are valid UTF-8, and their source would play. */
static bool check_not_document(const char *text, size_t length, GError **error)
{
    if (starts_with(text, length, "\x89PNG") || starts_with(text, length, "\xff\xd8\xff"))
        return fail(error, "is a picture, not text; name it with image");
    if (starts_with(text, length, "{\\rtf") || starts_with(text, length, "%PDF-") ||
        starts_with(text, length, "PK\x03\x04"))
        return fail(error, "is an RTF, PDF or office document; save it as plain text, or as a "
                           "picture for image");
    return true;
}

static bool check_utf8(const char *text, size_t length, int *bad_line, GError **error)
{
    const char *end = NULL;
    if (g_utf8_validate_len(text, length, &end))
        return true;
    *bad_line = line_at(text, (size_t)(end - text));
    if (memchr(text, 0, length) || starts_with(text, length, "\xff\xfe") ||
        starts_with(text, length, "\xfe\xff"))
        return fail(error, "is UTF-16 (which Windows calls \"Unicode\"), or holds NUL bytes and is "
                           "not text; save it as UTF-8");
    return fail(error,
                "is not UTF-8: byte 0x%02X suggests a legacy code page such as Windows-1252; save "
                "it as UTF-8 (or, for a message's file, set encoding)",
                (unsigned char)*end);
}

static char *unify_line_endings(const char *text, size_t length)
{
    char *unified = g_malloc(length + 1);
    char *out = unified;
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '\r')
            *out++ = text[i];
        else if (i + 1 == length || text[i + 1] != '\n')
            *out++ = '\n';
    }
    *out = '\0';
    return unified;
}

char *file_decode_text(GBytes *bytes, const char *encoding, int *bad_line, GError **error)
{
    size_t length = 0;
    const char *text = g_bytes_get_data(bytes, &length);
    if (length == 0)
        return g_strdup("");
    *bad_line = 1;
    if (!check_not_document(text, length, error))
        return NULL;
    g_autofree char *converted = NULL;
    if (encoding) {
        size_t used = 0;
        size_t written = 0;
        converted = g_convert(text, (gssize)length, "UTF-8", encoding, &used, &written, NULL);
        if (!converted || used < length) {
            *bad_line = line_at(text, used);
            fail(error, "is not valid %s; correct encoding, or save the file as UTF-8", encoding);
            return NULL;
        }
        text = converted;
        length = written;
    }
    if (!check_utf8(text, length, bad_line, error))
        return NULL;
    size_t skip = starts_with(text, length, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return unify_line_endings(text + skip, length - skip);
}

bool file_name_is_font(const char *name)
{
    return g_regex_match_simple("/|\\.([ot]t[fc]|woff2?|pfb)$", name, G_REGEX_CASELESS, 0);
}
