/* The parts of a running sign, for the files in this folder that join them. */
#pragma once

#include "control/server.h"
#include "daemon/alert.h"
#include "daemon/daemon.h"
#include "daemon/outputs.h"
#include "daemon/players.h"
#include "daemon/reload.h"

struct sign {
    const struct daemon_options *options;
    int64_t started_ns;
    bool by_hand, stopping;
    struct terminal *terminal; /* may be NULL */
    struct service *service;
    struct server *server;
    struct reloader *reloader;
    struct alert *alert;
    enum screen_power screen_order;
    /* These come with the first show. */
    struct players *players;
    struct outputs *outputs;
    struct input *input; /* NULL on a display in memory */
};

/* Brings the screens' power, the hold on input devices and systemd's status up to date. */
void sign_refresh(struct sign *sign);

/* What plays on the first screen that shows anything. */
struct player_state sign_describe(const struct sign *sign);
