#include "cli/video.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "cli/draft.h"

/* ffmpeg is handed open files, so it never reads a user's file name as an option or a protocol. */
#define OUTPUT_FD 3
#define PALETTE_FD 4
#define FD_PATH(fd) "/proc/self/fd/" G_STRINGIFY(fd)

#define PALETTE_SAMPLES 48

/* Players want even sides, and guess the colour matrix from the size unless they are told. */
#define TO_YUV                                                                                     \
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p "             \
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv "

static const char palette_options[] = "-vf palettegen -c:v png -f image2pipe";
static const char *const format_options[] = {
    [VIDEO_GIF] = "-f png_pipe -i " FD_PATH(PALETTE_FD) " -lavfi paletteuse=dither=none -f gif",
    [VIDEO_MP4] = TO_YUV "-c:v libx264 -preset veryfast -crf 18 -movflags +faststart -f mp4",
    [VIDEO_WEBM] = TO_YUV "-c:v libvpx-vp9 -deadline realtime -cpu-used 7 -row-mt 1 -crf 28 -b:v 0 "
                          "-f webm",
};

/* Ctrl-C is for us alone; ffmpeg then goes without a word. */
static void tie_to_parent(G_GNUC_UNUSED void *data)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGTTOU, SIG_IGN);
}

static GStrv make_arguments(const struct reel *reel, const char *options)
{
    const struct surface *frame = projector_frame(reel->projector, reel->from_ns);
    g_autofree char *words =
        g_strdup_printf("ffmpeg -nostdin -loglevel error -xerror -y -f rawvideo -pixel_format bgr0 "
                        "-video_size %dx%d -framerate %.9g -i pipe:0 %s " FD_PATH(OUTPUT_FD),
                        frame->width, frame->height, reel->fps, options);

    return g_strsplit(words, " ", -1);
}

static GSubprocess *start_ffmpeg(const struct reel *reel, const char *options, int output,
                                 int palette, GError **error)
{
    g_auto(GStrv) arguments = make_arguments(reel, options);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE);
    g_autoptr(GError) cause = NULL;

    g_subprocess_launcher_set_child_setup(launcher, tie_to_parent, NULL, NULL);
    g_subprocess_launcher_take_fd(launcher, dup(output), OUTPUT_FD);
    if (palette >= 0)
        g_subprocess_launcher_take_fd(launcher, dup(palette), PALETTE_FD);

    GSubprocess *ffmpeg =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)arguments, &cause);
    if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        fail(error, "GIF and video files need the ffmpeg program; install it (apt install ffmpeg), "
                    "or write a .png");
    else if (cause)
        fail(error, "%s", cause->message);
    return ffmpeg;
}

static bool encode(const struct reel *reel, const char *options, int output, int palette,
                   GError **error)
{
    g_autoptr(GSubprocess) ffmpeg = start_ffmpeg(reel, options, output, palette, error);
    if (!ffmpeg)
        return false;

    GOutputStream *input = g_subprocess_get_stdin_pipe(ffmpeg);
    bool poured = reel_pour(reel, input, options != palette_options, NULL);

    g_output_stream_close(input, NULL, NULL);
    if (!g_subprocess_wait_check(ffmpeg, NULL, NULL) || !poured)
        return fail(error, "ffmpeg failed, so nothing was written");
    return true;
}

/* In one pass ffmpeg would hold every frame in memory until it had chosen the colours. */
static bool encode_gif(const struct reel *reel, int output, GError **error)
{
    struct reel samples = *reel;
    int palette = memfd_create("palette", MFD_CLOEXEC);

    if (palette < 0)
        return fail(error, "no room for the palette: %s", g_strerror(errno));
    samples.fps = MIN(reel->fps, (double)PALETTE_SAMPLES * NS_PER_SECOND /
                                     (double)(reel->to_ns - reel->from_ns));

    bool encoded = encode(&samples, palette_options, palette, -1, error) &&
                   encode(reel, format_options[VIDEO_GIF], output, palette, error);
    close(palette);
    return encoded;
}

bool video_write(const struct reel *reel, enum video_format format, const char *path,
                 GError **error)
{
    struct draft draft;

    signal(SIGPIPE, SIG_IGN);
    bool written =
        draft_init(&draft, path, error) &&
        (format == VIDEO_GIF ? encode_gif(reel, draft.fd, error)
                             : encode(reel, format_options[format], draft.fd, -1, error)) &&
        draft_publish(&draft, error);

    draft_finish(&draft);
    return written;
}
