/* What reading the settings and playing cost as the number of messages grows. */
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "load/loader.h"
#include "show/player.h"

#define FRAMES 200000
#define MINUTES 200
#define NOON_NS (INT64_C(1803902400) * NS_PER_SECOND)

static char *make_config(int messages)
{
    GString *text = g_string_new("timezone = \"Europe/Paris\"; messages = (");
    for (int i = 0; i < messages; i++)
        g_string_append_printf(text, "{ text = \"Gate %d\"; speed = %d; when = \"daily\"; },\n", i,
                               20 + i % 30);
    return g_string_free(g_string_append(text, ");"), false);
}

static struct bundle *load(const char *text)
{
    g_autofree char *path = NULL;
    g_autoptr(GError) error = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_file_set_contents(path, text, -1, NULL);
    struct bundle *bundle = loader_load(&(struct load_request){.config_path = path}, &error);
    g_unlink(path);
    if (!bundle)
        g_error("%s", error->message);
    return bundle;
}

/* Prints the processor time since `*mark`, in microseconds for each of `count`. */
static void print_lap(int64_t *mark, int count)
{
    printf(" %10.2f", (double)(clock_thread_cpu_ns() - *mark) / 1e3 / count);
    *mark = clock_thread_cpu_ns();
}

static void measure(int messages)
{
    g_autofree char *text = make_config(messages);
    g_autoptr(bundle_t) bundle = load(text);
    g_autoptr(player_t) player = player_create(bundle, NULL, (struct moment){0, NOON_NS});
    g_autoptr(GPtrArray) problems = g_ptr_array_new();
    struct scene scene;
    scene_init(&scene);
    printf("%10d", messages);

    int64_t mark = clock_thread_cpu_ns();
    settings_destroy(settings_parse(text, "/crawld.conf", problems));
    print_lap(&mark, 1);
    for (int64_t frame = 0; frame < FRAMES; frame++)
        player_scene_at(player, frame * 1571 * NS_PER_SECOND, 9.0 / 16, &scene);
    print_lap(&mark, FRAMES);
    struct moment now = {0};
    for (int minute = 1; minute <= MINUTES; minute++) {
        now.ns += 60 * NS_PER_SECOND;
        now.unix_ns = NOON_NS + now.ns;
        player_advance(player, now);
    }
    print_lap(&mark, MINUTES);
    player_replace_bundle(player, bundle, now);
    print_lap(&mark, 1);
    putchar('\n');
    scene_finish(&scene);
}

int main(int argc, char **argv)
{
    loader_serve_if_child(argc, argv);
    puts("Microseconds of processor time; every message has hours, and scenes span ten years.");
    printf("%10s %10s %10s %10s %10s\n", "messages", "parse", "a scene", "a minute", "a reload");
    for (int messages = 10; messages <= 10000; messages *= 10)
        measure(messages);
    return EXIT_SUCCESS;
}
