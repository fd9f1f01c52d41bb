#include "cli/render.h"

#include <gio/gunixoutputstream.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/log.h"
#include "base/png_file.h"
#include "cli/command.h"
#include "cli/contact_sheet.h"
#include "cli/video.h"
#include "load/loader.h"

/* Far enough past the intro for text to fill the screen. */
#define DEFAULT_STILL_NS (25 * NS_PER_SECOND)
#define NOT_GIVEN (-1)

enum kind {
    KIND_STILL,
    KIND_SHEET,
    KIND_RAW,
    KIND_VIDEO,
};

static const struct product {
    const char *suffix;
    enum kind kind;
    enum video_format format;
    int longer_side; /* unless --size is given; 0 for the panel's own */
    double fps, most_fps;
} products[] = {
    {".png", KIND_STILL, 0, 0, 1, 1000},
    /* A GIF counts in hundredths of a second, and viewers slow down what is faster than two. */
    {".gif", KIND_VIDEO, VIDEO_GIF, 640, 25, 50},
    {".mp4", KIND_VIDEO, VIDEO_MP4, 0, 30, 1000},
    {".webm", KIND_VIDEO, VIDEO_WEBM, 0, 30, 1000},
};
static const struct product raw_product = {"-", KIND_RAW, 0, 0, 60, 1000};
static const struct product sheet_product = {".png", KIND_SHEET, 0, 480, 0.25, 1000};

/* The options as typed. */
struct options {
    const char *config;
    char *output, *size, *at, *from, *to, *fps, *now, *screen;
    gboolean sheet, upright;
};

struct job {
    const struct product *product;
    struct projector_request request;
    int64_t at_ns, from_ns, to_ns; /* each may be NOT_GIVEN */
    double fps;
};

static void read_options(struct options *o, int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o->output,
         "A .png, .gif, .mp4 or .webm file, or - for raw frames (bytes B,G,R,X)", "FILE"},
        {"size", 0, 0, G_OPTION_ARG_STRING, &o->size,
         "The panel's size (default: display.mode or 1920x1080; less for a GIF or sheet)", "WxH"},
        {"at", 0, 0, G_OPTION_ARG_STRING, &o->at, "The moment of a single frame", "SECONDS"},
        {"from", 0, 0, G_OPTION_ARG_STRING, &o->from, "The first frame (default: 0)", "SECONDS"},
        {"to", 0, 0, G_OPTION_ARG_STRING, &o->to,
         "Stop before this moment (default: after the intro and one pass)", "SECONDS"},
        {"fps", 0, 0, G_OPTION_ARG_STRING, &o->fps,
         "Frames a second (default: 25 for a GIF, 30 for video, 60 raw)", "N"},
        {"sheet", 0, 0, G_OPTION_ARG_NONE, &o->sheet, "A contact sheet of the whole show", NULL},
        PROJECTOR_OPTIONS(&o->now, &o->screen),
        {"upright", 0, 0, G_OPTION_ARG_NONE, &o->upright,
         "Show a rotated sign as its viewers see it", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .summary = "Writes the show as a picture, an animation or a video.",
        .options = entries,
        .config_path = &o->config,
    };

    command_parse(&line, &argc, &argv);
}

static void options_finish(struct options *o)
{
    char *texts[] = {o->output, o->size, o->at, o->from, o->to, o->fps, o->now, o->screen};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

static bool parse_moment(const char *option, const char *text, int64_t *ns, GError **error)
{
    *ns = NOT_GIVEN;
    return !text || command_parse_seconds(option, text, ns, error);
}

static const struct product *choose_product(const struct options *o, GError **error)
{
    if (!o->output) {
        fail(error, "say what to write, such as -o frame.png");
        return NULL;
    }

    g_autofree char *name = g_ascii_strdown(o->output, -1);
    if (o->sheet && g_str_has_suffix(name, sheet_product.suffix))
        return &sheet_product;
    if (o->sheet) {
        fail(error, "--sheet writes a .png file");
        return NULL;
    }
    if (strcmp(name, raw_product.suffix) == 0)
        return &raw_product;
    for (size_t i = 0; i < G_N_ELEMENTS(products); i++)
        if (g_str_has_suffix(name, products[i].suffix))
            return &products[i];
    fail(error, "cannot tell what kind of file \"%s\" is; end it in .png, .gif, .mp4 or .webm",
         o->output);
    return NULL;
}

static bool check_combination(const struct options *o, enum kind kind, GError **error)
{
    bool ranged = o->from || o->to || o->fps;

    if (kind == KIND_STILL && ranged)
        return fail(error, "a .png holds one frame; use --at, or add --sheet");
    if (o->at && (ranged || kind == KIND_SHEET || kind == KIND_VIDEO))
        return fail(error, "--at is for one frame; for several use --from and --to");
    if (kind == KIND_RAW && isatty(STDOUT_FILENO))
        return fail(error, "raw frames would garble the terminal; send them to a pipe or a file");
    return true;
}

static bool plan(const struct options *o, struct job *job, GError **error)
{
    job->product = choose_product(o, error);
    if (!job->product)
        return false;
    job->fps = job->product->fps;
    job->request = (struct projector_request){
        .screen = o->screen, .now = o->now, .upright = o->upright || o->sheet};
    return check_combination(o, job->product->kind, error) &&
           (!o->size || command_parse_size(o->size, &job->request.size, error)) &&
           parse_moment("--at", o->at, &job->at_ns, error) &&
           parse_moment("--from", o->from, &job->from_ns, error) &&
           parse_moment("--to", o->to, &job->to_ns, error) &&
           (!o->fps ||
            command_parse_number("--fps", o->fps, 0.001, job->product->most_fps, &job->fps, error));
}

static struct size default_size(const struct job *job, const struct bundle *bundle)
{
    struct size size = projector_natural_size(bundle, job->request.screen, job->request.upright);
    int side = job->product->longer_side;

    return side ? projector_fit(size, (struct size){side, side}) : size;
}

static struct reel make_reel(const struct job *job, struct projector *projector)
{
    int64_t length_ns = projector_length_ns(projector);
    struct reel reel = {projector, MAX(job->from_ns, 0),
                        job->to_ns == NOT_GIVEN ? length_ns : job->to_ns, job->fps};

    if (job->at_ns != NOT_GIVEN)
        reel.from_ns = job->at_ns;
    else if (job->product->kind == KIND_STILL)
        reel.from_ns = projector_intro_ns(projector) + DEFAULT_STILL_NS;
    else
        return reel;
    reel.to_ns = reel.from_ns + 1;
    return reel;
}

static bool write_raw(const struct reel *reel, GError **error)
{
    g_autoptr(GOutputStream) stream = g_unix_output_stream_new(STDOUT_FILENO, FALSE);

    return reel_pour(reel, stream, true, error);
}

static bool write_product(const struct product *product, const struct reel *reel, const char *path,
                          GError **error)
{
    switch (product->kind) {
    case KIND_STILL:
        return png_file_write(path, projector_frame(reel->projector, reel->from_ns), error);
    case KIND_SHEET:
        return contact_sheet_write(reel, path, error);
    case KIND_RAW:
        return write_raw(reel, error);
    default:
        return video_write(reel, product->format, path, error);
    }
}

static int render(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    struct job job = {0};

    if (!plan(options, &job, &error))
        return command_usage_error("%s", error->message);

    g_autoptr(bundle_t) bundle =
        loader_load(&(struct load_request){.config_path = options->config}, &error);
    if (!bundle)
        return command_failure(error);
    for (GStrv warning = bundle->warnings; warning && *warning; warning++)
        log_warning("%s", *warning);
    if (!options->size)
        job.request.size = default_size(&job, bundle);

    g_autoptr(projector_t) projector = projector_create(bundle, &job.request, &error);
    if (!projector)
        return command_usage_error("--now: %s", error->message);

    struct reel reel = make_reel(&job, projector);
    if (reel.to_ns <= reel.from_ns)
        return command_usage_error("--from must come before the end, at %g seconds (--to)",
                                   (double)reel.to_ns / NS_PER_SECOND);
    if (!write_product(job.product, &reel, options->output, &error))
        return command_failure(error);
    return EXIT_SUCCESS;
}

int render_command(int argc, char **argv)
{
    struct options options = {0};

    read_options(&options, argc, argv);
    int status = render(&options);
    options_finish(&options);
    return status;
}
