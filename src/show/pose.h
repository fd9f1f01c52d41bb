/* The logo's timeline. */
#pragma once

#include "load/bundle.h"
#include "show/scene.h"

/* 0 if the show has no logo. */
double pose_intro_seconds(const struct bundle *bundle);

struct scene_logo pose_in_intro(const struct bundle *bundle, double seconds);
/* Where the intro leaves it: in its dock, or gone. */
struct scene_logo pose_at_rest(const struct bundle *bundle);
/* While nothing is due. */
struct scene_logo pose_idle(const struct bundle *bundle, double seconds);

/* Part of the way between any two. One logo shrinks away before a different one grows. */
struct scene_logo pose_between(struct scene_logo from, struct scene_logo to, double share);
