#include "shows.h"

#include "base/png_file.h"
#include "load/loader.h"

#define WORDS 520
#define CLASSIC                                                                                    \
    "horizon = 0.0; distance = 0.375; depth = 1.0; width = 1.0; size = 0.04; spacing = 1.25; "     \
    "speed = 60;"

/* One paragraph of made-up words, with the letter frequencies of English. */
static char *dense_text(GRand *random)
{
    static const char letters[] = "eeeeeeeeeeeetttttttttaaaaaaaaooooooooiiiiiiinnnnnnnsssssshhhhhh"
                                  "rrrrrrddddllllcccuuummwwffggyyppbvk";
    GString *text = g_string_new(NULL);
    for (int word = 0; word < WORDS; word++) {
        for (int length = g_rand_int_range(random, 2, 9); length > 0; length--)
            g_string_append_c(text, letters[g_rand_int_range(random, 0, sizeof letters - 1)]);
        g_string_append_c(text, ' ');
    }
    return g_string_free(text, false);
}

/* Gradients with grain, and nothing blank. */
static void write_picture(const char *path, GRand *random, int width)
{
    int height = width * 3 / 2;
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)width * height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            pixels[y * width + x] = ((x * 200 / width) << 16 | (y * 200 / height) << 8 | 90) +
                                    (g_rand_int(random) & 0x0f0f0f);
    g_autoptr(GError) error = NULL;
    png_file_write(path, &(struct surface){(uint8_t *)pixels, width, height, 4L * width}, &error);
    g_assert_no_error(error);
}

static char *config_text(const struct content *content, bool classic, enum dress dress, int width)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(content->seed);
    GString *config = g_string_new(NULL);
    if (dress == DRESS_DEFAULT || dress == DRESS_LOGO)
        g_string_append(config, "intro = { dock = \"top-left\"; };\n");
    else
        g_string_append(config, "intro = { logo = \"none\"; };\n");
    if (dress != DRESS_DEFAULT)
        g_string_append(config, "sky = { stars = 0; };\n");
    g_string_append_printf(config, "crawl = { gap = 0; %s %s",
                           classic          ? CLASSIC
                           : content->crawl ? content->crawl
                                            : "",
                           dress == DRESS_DEFAULT ? "" : "fade = 0.0; color = \"#ffffff\";");
    if (content->font)
        g_string_append_printf(config, " font = \"%s\";", content->font);
    if (dress == DRESS_PICTURE) {
        g_autofree char *path = g_build_filename(content->folder, "page.png", NULL);
        write_picture(path, random, width);
        g_string_append(config, " };\nmessages = ({ image = \"page.png\"; }, "
                                "{ image = \"page.png\"; });\n");
    } else {
        g_autofree char *text = dense_text(random);
        g_string_append_printf(config, " };\nmessages = ({ text = \"%s\"; });\n", text);
    }
    return g_string_free(config, false);
}

struct show show_open(const struct content *content, bool classic, enum dress dress, int width)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = config_text(content, classic, dress, width);
    g_autofree char *path = g_build_filename(content->folder, "bench.conf", NULL);
    g_file_set_contents(path, text, -1, &error);
    g_assert_no_error(error);

    struct show show = {.bundle = loader_load(&(struct load_request){.config_path = path}, &error)};
    g_assert_no_error(error);
    show.player = player_create(show.bundle, NULL, (struct moment){0, clock_now().unix_ns});
    show.start_ns = player_intro_ns(show.player) + player_pass_ns(show.player);
    show.frames = (int)(player_pass_ns(show.player) / FRAME_NS);
    return show;
}

void show_close(struct show *show)
{
    player_destroy(show->player);
    bundle_unref(show->bundle);
}
