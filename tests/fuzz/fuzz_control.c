/* Any bytes as a request, as a saved alert, as a duration and as the daemon's status. */
#include "control/duration.h"
#include "control/metrics.h"
#include "control/report.h"
#include "daemon/alert.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_alert(const char *text, int seconds)
{
    g_assert(g_utf8_validate(text, -1, NULL) && *text && strlen(text) <= ALERT_MAX_BYTES);
    g_assert(seconds >= 0 && seconds <= ALERT_MAX_SECONDS);
}

static void try_request(const char *bytes, size_t size)
{
    struct request request;
    g_autoptr(GError) error = NULL;
    if (!request_parse(&request, bytes, size, &error)) {
        g_autoptr(json_t) refusal = json_text(error->message);
        g_assert(json_string_length(refusal) > 0);
    } else if (request.verb == VERB_ALERT) {
        check_alert(request.text, request.seconds);
    } else if (request.verb == VERB_ACT) {
        g_assert(request.action != ACTION_NONE && request.action != ACTION_QUIT);
    }
    request_finish(&request);
}

static void try_status(const char *bytes, size_t size)
{
    g_autoptr(json_t) status = json_loadb(bytes, size, 0, NULL);
    if (!status)
        return;
    g_autofree char *report = report_format(status);
    g_assert(!strpbrk(report, "\x1b\r\b"));
    g_autofree char *metrics = metrics_format(status);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(metrics), "\n", -1);
    for (char **line = lines; *line; line++)
        g_assert(g_str_has_prefix(*line, "# ") || g_str_has_prefix(*line, "crawld_"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *bytes = (const char *)data;
    try_request(bytes, size);
    try_status(bytes, size);

    int seconds = 0;
    g_autofree char *restored = alert_restore(bytes, size, 2000, &seconds);
    if (restored)
        check_alert(restored, seconds);
    g_autofree char *text = g_strndup(bytes, size);
    if (duration_parse(text, &seconds, NULL))
        check_alert("a", seconds);
    return 0;
}
