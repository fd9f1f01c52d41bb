#include "cli/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "cli/command.h"
#include "config/hours.h"
#include "load/loader.h"
#include "show/order.h"
#include "show/pose.h"

static char *format_length(double seconds)
{
    if (seconds < 600)
        return g_strdup_printf("%.1f s", seconds);
    return seconds < 36000 ? g_strdup_printf("%.1f min", seconds / 60)
                           : g_strdup_printf("%.1f h", seconds / 3600);
}

static void print_clock(const struct settings *settings, int64_t now)
{
    g_autofree char *time = hours_format_time(settings->timezone, now);
    printf("%s is good. Running order at %s (%s):\n", settings->path, time,
           g_time_zone_get_identifier(settings->timezone));
    if (hours_clock_is_wrong(now))
        puts("That clock is plainly wrong, so only messages without hours play.");
}

/* One that is not due is timed as if it stood alone. */
static struct cue cue_of(const struct order *order, int act)
{
    if (order_plays(order, act))
        return order_cue(order, order_slot_from(order, 0, act));
    return cue_make(order_bundle(order), ACT_NONE, act, ACT_NONE);
}

static void print_message(const struct order *order, int act)
{
    const struct message *message = cue_message(order_bundle(order), act);
    const struct message_settings *settings = message->settings;
    struct cue cue = cue_of(order, act);
    g_autofree char *length = format_length(cue_seconds(&cue));
    g_autofree char *label = log_escape(message->label);
    g_autofree char *hours = hours_describe(settings->hours);
    printf("%5d  %-7s  %-5s  %9s  %s", act + 1, order_plays(order, act) ? "due" : "not due",
           cue.crawls ? "crawl" : "card", length, label);
    printf("  (%s%s)\n", settings->fallback ? "fallback, " : "", hours);
    if (settings->duration > 0 && !settings->folder && cue.body > settings->duration + 0.05)
        fprintf(stderr,
                "%s:%d: warning: this message cannot pass in %g s even at the highest speed; "
                "raise duration to %.0f or shorten it\n",
                order_bundle(order)->settings->path, settings->line, settings->duration,
                ceil(cue.body));
}

static void print_playlist(struct bundle *bundle, const struct screen_settings *screen, int64_t now)
{
    if (!screen->messages)
        return;
    g_autoptr(GHashTable) playlist = order_make_playlist((const char *const *)screen->messages);
    g_autoptr(order_t) order = order_create(bundle, playlist, now);
    g_autofree char *connector = log_escape(screen->connector ? screen->connector : "by default");
    g_autofree char *pass = format_length(order_pass_seconds(order));
    printf("Playing %s%s:", screen->connector ? "on " : "", connector);
    for (int act = 0; act < (int)bundle->message_count; act++)
        if (order_plays(order, act))
            printf(" %d", act + 1);
    printf("%s (%s a pass).\n", order_is_idle(order) ? " nothing" : "", pass);
}

static void print_running_order(struct bundle *bundle, int64_t now)
{
    g_autoptr(order_t) order = order_create(bundle, NULL, now);
    g_autofree char *intro = format_length(pose_intro_seconds(bundle));
    g_autofree char *pass = format_length(order_pass_seconds(order));
    print_clock(bundle->settings, now);
    if (bundle->logo && (!bundle->settings->sync || bundle->settings->intro.every > 0))
        printf("%21s  %9s\n", "intro", intro);
    for (int act = 0; act < (int)bundle->message_count; act++)
        print_message(order, act);
    if (order_is_idle(order))
        puts("Nothing is due, so the sign shows its logo and stars.");
    else
        printf("One pass takes %s.\n", pass);

    const struct display_settings *display = &bundle->settings->display;
    print_playlist(bundle, &display->defaults, now);
    for (unsigned i = 0; i < display->screens->len; i++)
        print_playlist(bundle, display->screens->pdata[i], now);
}

static void print_screen_hours(const struct settings *settings, int64_t now)
{
    const struct hours *hours = settings->display.hours;
    if (!hours || hours_clock_is_wrong(now))
        return;
    int64_t change = hours_next_change(hours, settings->timezone, now);
    g_autofree char *text = hours_describe(hours);
    printf("The screen is %s", hours_contain(hours, settings->timezone, now) ? "on" : "off");
    if (change != INT64_MAX) {
        g_autofree char *time = hours_format_time(settings->timezone, change);
        printf(" until %s", time);
    }
    printf(" (%s).\n", text);
}

int check_command(int argc, char **argv)
{
    const char *path = NULL;
    g_autofree char *now_text = NULL;
    const GOptionEntry options[] = {
        {"now", 0, 0, G_OPTION_ARG_STRING, &now_text,
         "Show what is due at this local time, such as \"2027-03-01 12:00\"", "TIME"},
        G_OPTION_ENTRY_NULL,
    };
    command_parse(
        &(struct command_line){
            .summary = "Loads a show, and lists either its problems or its running order.",
            .options = options,
            .config_path = &path,
        },
        &argc, &argv);

    g_autoptr(GError) error = NULL;
    g_autoptr(bundle_t) bundle = loader_load(&(struct load_request){.config_path = path}, &error);
    if (!bundle)
        return command_failure(error);
    int64_t now = clock_now().unix_ns / NS_PER_SECOND;
    if (now_text && !hours_parse_time(now_text, bundle->settings->timezone, &now, &error))
        return command_usage_error("--now %s: %s", now_text, error->message);

    for (char **warning = bundle->warnings; warning && *warning; warning++)
        fprintf(stderr, "%s\n", *warning);
    print_running_order(bundle, now);
    print_screen_hours(bundle->settings, now);
    printf("content_hash: %s\n", bundle->content_hash);
    return EXIT_SUCCESS;
}
