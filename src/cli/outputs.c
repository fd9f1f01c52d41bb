#include "cli/outputs.h"

#include <libudev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/command.h"
#include "daemon/output_mode.h"
#include "display/devices.h"

#define LINE_WIDTH 79
#define MODES_HEADING "    modes:"

/* Listing screens must work before there is a config, and while it is broken. */
static struct settings *read_settings_or_defaults(const char *path)
{
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    struct settings *settings = settings_read(path, problems);
    if (settings)
        return settings;
    log_warning("%s", (const char *)problems->pdata[0]);
    log_warning("going by the default settings");
    return settings_parse("messages = ({ text = \"-\"; });", path, problems);
}

static void print_modes(const GArray *modes)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int column = printf(MODES_HEADING);
    for (guint i = 0; i < modes->len; i++) {
        const struct mode *mode = &g_array_index(modes, struct mode, i);
        char *name = mode_name(mode);
        g_autofree char *entry =
            g_strconcat(" ", name, mode->preferred ? " (preferred)" : "", NULL);
        if (!g_hash_table_add(seen, name))
            continue;
        if (column + (int)strlen(entry) > LINE_WIDTH)
            column = printf("\n%*s", (int)strlen(MODES_HEADING), "") - 1;
        column += printf("%s", entry);
    }
    putchar('\n');
}

static bool would_play(const struct sighting *sighting, const struct settings *settings)
{
    return sighting->modes->len > 0 &&
           settings_screen(settings, sighting->screen->connector)->enabled;
}

static void print_choice(const struct sighting *sighting, const struct settings *settings,
                         int screens)
{
    const struct screen *screen = sighting->screen;
    struct mode_wish wish = output_make_wish(screen, settings_screen(settings, screen->connector),
                                             sighting->orientation, screens);
    g_autoptr(GArray) ranked = output_rank_modes(sighting->modes, &wish);
    const struct mode *mode = &g_array_index(ranked, struct mode, 0);
    g_autofree char *name = mode_name(mode);
    printf("connected; would play at %s", name);
    int rotation =
        output_make_view(&wish.settings, wish.orientation, mode->size, wish.format).rotation;
    if (rotation)
        printf(", turned by %d degrees", rotation);
    if (!screen->inherits_mode && !output_mode_meets(mode, &wish.settings.mode))
        printf(", as it does not offer the mode that is set");
    putchar('\n');
}

static void print_screen(const struct sighting *sighting, const struct settings *settings,
                         int screens)
{
    printf("  %s: ", sighting->screen->connector);
    if (sighting->modes->len == 0) {
        puts("not connected");
        return;
    }
    if (would_play(sighting, settings))
        print_choice(sighting, settings, screens);
    else
        puts("connected; disabled in the settings");
    print_modes(sighting->modes);
}

/* Returns how many would play. */
static int print_screens(const struct survey *survey, const struct settings *settings)
{
    const struct sighting *sightings = (const void *)survey->sightings->data;
    int screens = 0;
    for (guint i = 0; i < survey->sightings->len; i++)
        screens += would_play(&sightings[i], settings);
    for (guint i = 0; i < survey->sightings->len; i++) {
        const struct screen *screen = sightings[i].screen;
        if (i == 0 || strcmp(screen->device, sightings[i - 1].screen->device) != 0)
            printf("%s (%s)\n", screen->device, screen->backend);
        print_screen(&sightings[i], settings, screens);
    }
    for (guint i = 0; i < survey->unfit->len; i++)
        puts(((const GError *)survey->unfit->pdata[i])->message);
    return screens;
}

static void print_input(struct udev_device *device)
{
    static const char *const kinds[] = {"keyboard", "key",    "mouse",    "touchscreen",
                                        "touchpad", "tablet", "joystick", "switch"};
    const char *node = udev_device_get_devnode(device);
    const char *name = udev_device_get_sysattr_value(udev_device_get_parent(device), "name");
    g_autofree char *safe_name = log_escape(name ? name : "unnamed");
    printf("%s: %s", node, safe_name);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *upper = g_ascii_strup(kinds[i], -1);
        g_autofree char *property = g_strconcat("ID_INPUT_", upper, NULL);
        if (udev_device_get_property_value(device, property)) {
            printf(" (%s)", kinds[i]);
            break;
        }
    }
    puts(access(node, R_OK) == 0 ? "" : "; reading it needs the group input");
}

static void print_inputs(void)
{
    struct udev *udev = udev_new();
    struct udev_enumerate *search = udev_enumerate_new(udev);
    udev_enumerate_add_match_subsystem(search, "input");
    udev_enumerate_add_match_sysname(search, "event*");
    udev_enumerate_scan_devices(search);
    struct udev_list_entry *entry = udev_enumerate_get_list_entry(search);
    if (!entry)
        puts("No input devices.");
    for (; entry; entry = udev_list_entry_get_next(entry)) {
        struct udev_device *device =
            udev_device_new_from_syspath(udev, udev_list_entry_get_name(entry));
        if (udev_device_get_devnode(device))
            print_input(device);
        udev_device_unref(device);
    }
    udev_enumerate_unref(search);
    udev_unref(udev);
}

/* False if every screen that would play is on a card that another program controls. */
static bool any_is_free(const struct survey *survey, const struct settings *settings)
{
    for (guint i = 0; i < survey->sightings->len; i++) {
        const struct sighting *sighting = &g_array_index(survey->sightings, struct sighting, i);
        if (would_play(sighting, settings) && !sighting->owned)
            return true;
    }
    return false;
}

static int print_all(const struct survey *survey, const struct settings *settings)
{
    int screens = print_screens(survey, settings);
    print_inputs();
    fflush(stdout);
    for (guint i = 0; i < survey->obstacles->len; i++) {
        const GError *obstacle = survey->obstacles->pdata[i];
        if (obstacle->code == SCREEN_ERROR_OWNED)
            log_warning("%s; unless that is crawld, %s", obstacle->message,
                        screen_remedy(obstacle));
        else
            log_warning("%s; %s", obstacle->message, screen_remedy(obstacle));
    }
    if (screens == 0 && survey->obstacles->len == 0)
        log_warning("every connected screen is disabled; enable one in display.screens");
    return any_is_free(survey, settings) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int outputs_command(int argc, char **argv)
{
    const char *path = NULL;
    command_parse(
        &(struct command_line){
            .summary =
                "Lists cards, connectors, modes and input devices, and which would be chosen.",
            .epilogue = "Exits with 1 if crawld could not start to play on any screen just now.",
            .config_path = &path,
        },
        &argc, &argv);

    struct settings *settings = read_settings_or_defaults(path);
    struct devices *devices = devices_create(DEVICES_TO_LIST);
    struct survey *survey = devices_survey(devices, settings->display.device);
    int status = print_all(survey, settings);
    survey_destroy(survey);
    devices_destroy(devices);
    settings_destroy(settings);
    return status;
}
