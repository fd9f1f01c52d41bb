#include "daemon/verbs.h"

#include "base/log.h"
#include "control/picture.h"
#include "daemon/sign.h"
#include "daemon/status.h"

static void on_screenshot(void *call, const struct screenshot *shot, const GError *error)
{
    if (!shot) {
        call_refuse(call, error->message);
        return;
    }
    struct moment now = clock_now();
    json_t *reply = picture_describe(&shot->view, shot->pitch);
    json_object_set_new(reply, "unix_ns", json_integer(now.unix_ns + (shot->when_ns - now.ns)));
    call_reply(call, reply, shot->pixels);
}

static void act(struct sign *sign, enum action action, struct call *call)
{
    g_autoptr(GError) error = NULL;
    if (players_act(sign->players, action, 0, &error))
        call_reply(call, NULL, NULL);
    else
        call_refuse(call, error->message);
}

void verbs_handle(const struct request *request, struct call *call, void *data)
{
    struct sign *sign = data;
    switch (request->verb) {
    case VERB_STATUS:
        call_reply(call, status_to_json(sign), NULL);
        break;
    case VERB_RELOAD:
        (request->dry_run ? reloader_dry_run : reloader_reload)(sign->reloader, call);
        break;
    case VERB_SCREENSHOT:
        outputs_screenshot(sign->outputs, request->connector, on_screenshot, call);
        break;
    case VERB_ACT:
        act(sign, request->action, call);
        break;
    case VERB_ALERT:
        alert_raise(sign->alert, request->text, request->seconds);
        call_reply(call, NULL, NULL);
        break;
    case VERB_CLEAR_ALERT:
        alert_clear(sign->alert);
        call_reply(call, NULL, NULL);
        break;
    case VERB_SCREEN:
        log_info("screen %s, by request", screen_power_name(request->power));
        sign->screen_order = request->power;
        sign_refresh(sign);
        call_reply(call, NULL, NULL);
        break;
    }
}
