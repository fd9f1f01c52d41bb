/* Carries out crawlctl's requests. */
#pragma once

#include "control/server.h"

/* A request_handler whose data is the struct sign. */
void verbs_handle(const struct request *request, struct call *call, void *data);
