#include "show/pose.h"

#include "show/ease.h"

/* The steps at which the phases start; docs/picture.md has the formulas. */
#define OPEN_STEP 256
#define HOLD_STEP 320
#define SPIN_STEP 448
#define FLIP_STEP 640
#define SETTLE_STEP 896
#define STEPS 960
#define STEPS_PER_TURN 256

#define IDLE_SIZE 0.6
#define IDLE_STILL_SECONDS 15.0
#define IDLE_TURN_SECONDS 5.0

double pose_intro_seconds(const struct bundle *bundle)
{
    return bundle->logo ? bundle->settings->intro.duration + bundle->settings->intro.hold : 0;
}

static struct scene_logo make_pose(const struct bundle *bundle, struct point spin, double docked)
{
    const struct intro_settings *intro = &bundle->settings->intro;
    if (!bundle->logo || (docked >= 1 && intro->dock == CORNER_NONE))
        return (struct scene_logo){0};
    return (struct scene_logo){bundle->logo, spin, docked, intro->dock, intro->dock_size};
}

static double angle_since(double step, int start)
{
    return 2 * G_PI * (step - start) / STEPS_PER_TURN;
}

static struct point spin_at(double step)
{
    double growth = step / HOLD_STEP;
    if (step < OPEN_STEP)
        return (struct point){growth * sin(angle_since(step, 0)),
                              growth * cos(angle_since(step, 0))};
    if (step < HOLD_STEP)
        return (struct point){growth * sin(angle_since(step, OPEN_STEP)), growth};
    if (step < SPIN_STEP)
        return (struct point){1, 1};
    if (step < FLIP_STEP)
        return (struct point){cos(angle_since(step, SPIN_STEP)), 1};
    if (step < SETTLE_STEP)
        return (struct point){sin(angle_since(step, FLIP_STEP)), cos(angle_since(step, FLIP_STEP))};
    return (struct point){sin(angle_since(step, SETTLE_STEP)), 1};
}

struct scene_logo pose_in_intro(const struct bundle *bundle, double seconds)
{
    const struct intro_settings *intro = &bundle->settings->intro;
    double hold_start = intro->duration * HOLD_STEP / STEPS;
    double moving = seconds - CLAMP(seconds - hold_start, 0, intro->hold);
    double step = fmin(moving / intro->duration, 1) * STEPS;
    return make_pose(bundle, spin_at(step), fmax(step - FLIP_STEP, 0) / (STEPS - FLIP_STEP));
}

struct scene_logo pose_at_rest(const struct bundle *bundle)
{
    return make_pose(bundle, (struct point){1, 1}, 1);
}

/* It turns right round on both axes now and then, so that no pixel stays lit. */
struct scene_logo pose_idle(const struct bundle *bundle, double seconds)
{
    double turning = fmod(seconds, IDLE_STILL_SECONDS + IDLE_TURN_SECONDS) - IDLE_STILL_SECONDS;
    double angle = 2 * G_PI * ease(turning / IDLE_TURN_SECONDS);
    return make_pose(bundle, (struct point){IDLE_SIZE * cos(2 * angle), IDLE_SIZE * cos(angle)}, 0);
}

static struct scene_logo shrink(struct scene_logo pose, double share)
{
    pose.spin = (struct point){pose.spin.x * share, pose.spin.y * share};
    return share > 0 ? pose : (struct scene_logo){0};
}

struct scene_logo pose_between(struct scene_logo from, struct scene_logo to, double share)
{
    if (!from.logo || !to.logo)
        return from.logo ? shrink(from, 1 - share) : shrink(to, share);
    if (from.logo->id != to.logo->id || from.dock != to.dock)
        return share < 0.5 ? shrink(from, 1 - 2 * share) : shrink(to, 2 * share - 1);
    to.spin =
        (struct point){mix(from.spin.x, to.spin.x, share), mix(from.spin.y, to.spin.y, share)};
    to.docked = mix(from.docked, to.docked, share);
    to.dock_size = mix(from.dock_size, to.dock_size, share);
    return to;
}
