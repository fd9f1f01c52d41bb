#include "control/protocol.h"

#include <string.h>

#include "base/error.h"

static const char *const power_names[] = {
    [SCREEN_AUTO] = "auto",
    [SCREEN_ON] = "on",
    [SCREEN_OFF] = "off",
};

static const char *const action_verbs[] = {
    [ACTION_INTRO] = "intro", [ACTION_NEXT] = "next",     [ACTION_PREVIOUS] = "previous",
    [ACTION_PAUSE] = "pause", [ACTION_RESUME] = "resume",
};

static const char *const verb_names[] = {
    [VERB_STATUS] = "status", [VERB_RELOAD] = "reload",           [VERB_SCREENSHOT] = "screenshot",
    [VERB_ALERT] = "alert",   [VERB_CLEAR_ALERT] = "clear-alert", [VERB_SCREEN] = "screen",
};

/* -1 if `name` is not there. */
static int find_name(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && strcmp(names[i], name) == 0)
            return (int)i;
    return -1;
}

/* ACTION_NONE unless `verb` is one of those that only move the player. */
static enum action verb_action(const char *verb)
{
    int found = find_name(verb, action_verbs, G_N_ELEMENTS(action_verbs));
    return found < 0 ? ACTION_NONE : (enum action)found;
}

const char *screen_power_name(enum screen_power power)
{
    return power_names[power];
}

bool screen_power_parse(const char *name, enum screen_power *power, GError **error)
{
    int found = find_name(name, power_names, G_N_ELEMENTS(power_names));
    if (found < 0)
        return fail(error, "the screen cannot be \"%s\"; expected on, off or auto", name);
    *power = (enum screen_power)found;
    return true;
}

bool alert_length_check(size_t length, GError **error)
{
    return length <= ALERT_MAX_BYTES ||
           fail(error, "the alert is longer than %d bytes; shorten it", ALERT_MAX_BYTES);
}

bool alert_text_check(const char *text, GError **error)
{
    if (!alert_length_check(strlen(text), error))
        return false;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (g_unichar_isgraph(g_utf8_get_char(at)))
            return true;
    return fail(error, "the alert has no text; to end an alert, use --clear");
}

static bool parse_verb(struct request *request, const char *name, GError **error)
{
    request->action = verb_action(name);
    int verb = request->action != ACTION_NONE
                   ? VERB_ACT
                   : find_name(name, verb_names, G_N_ELEMENTS(verb_names));
    if (verb < 0)
        return fail(error, "this daemon does not know the verb \"%s\"", name);
    request->verb = (enum verb)verb;
    return true;
}

bool request_parse(struct request *request, const char *bytes, size_t length, GError **error)
{
    *request = (struct request){0};
    if (length > CONTROL_MAX_REQUEST_BYTES)
        return fail(error, "the request is longer than %d bytes", CONTROL_MAX_REQUEST_BYTES);

    json_error_t why;
    g_autoptr(json_t) json = json_loadb(bytes, length, JSON_REJECT_DUPLICATES, &why);
    const char *verb = NULL, *text = "", *power = "", *connector = NULL;
    int dry_run = 0;
    json_int_t seconds = 0;
    if (!json || json_unpack_ex(json, &why, JSON_STRICT, "{s:s, s?s, s?I, s?b, s?s, s?s}", "verb",
                                &verb, "text", &text, "seconds", &seconds, "dry_run", &dry_run,
                                "power", &power, "connector", &connector) != 0)
        return fail(error, "the request is garbled: %s", why.text);
    if (seconds < 0 || seconds > ALERT_MAX_SECONDS)
        return fail(error, "an alert can last from a second to a year, or forever");

    request->dry_run = dry_run;
    request->text = g_strdup(text);
    request->seconds = (int)seconds;
    request->connector = g_strdup(connector);
    if (!parse_verb(request, verb, error))
        return false;
    if (request->verb == VERB_SCREEN)
        return screen_power_parse(power, &request->power, error);
    return request->verb != VERB_ALERT || alert_text_check(text, error);
}

void request_finish(struct request *request)
{
    g_clear_pointer(&request->text, g_free);
    g_clear_pointer(&request->connector, g_free);
}

char *control_user_socket(void)
{
    return g_build_filename(g_get_user_runtime_dir(), "crawld", "control", NULL);
}

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}
