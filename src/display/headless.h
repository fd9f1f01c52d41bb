/* A screen in memory, with a vertical blank by the clock. */
#pragma once

#include "config/settings.h"
#include "display/survey.h"

/* A survey of one new such screen. */
struct survey *headless_survey(const struct mode_request *request);
