#include "input/input.h"

#include <glib-unix.h>
#include <libudev.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/log.h"
#include "input/grab.h"

struct input {
    input_handler handler;
    void *data;
    GAsyncQueue *events; /* of struct press, for the main context */
    int events_ready, orders_ready;
    unsigned source;
    GThread *thread;
    atomic_bool held, stopping;
};

/* What one device is in the middle of. Only the first finger down counts. */
struct device_state {
    struct press touch;
    bool touching, absolute;
    int slot;
    bool left_control, right_control;
};

static void post(struct input *input, const struct press *event)
{
    g_async_queue_push(input->events, g_memdup2(event, sizeof *event));
    eventfd_write(input->events_ready, 1);
}

static void on_key(struct input *input, struct device_state *state,
                   struct libinput_event_keyboard *event)
{
    unsigned key = libinput_event_keyboard_get_key(event);
    bool down = libinput_event_keyboard_get_key_state(event) == LIBINPUT_KEY_STATE_PRESSED;
    if (key == KEY_LEFTCTRL)
        state->left_control = down;
    if (key == KEY_RIGHTCTRL)
        state->right_control = down;
    bool control = state->left_control || state->right_control;
    if (down && key)
        post(input, &(struct press){.key = key, .control = control});
}

/* Many touch screens present themselves as an absolute pointer with a left button. */
static void on_button(struct input *input, struct device_state *state,
                      struct libinput_event_pointer *event)
{
    unsigned button = libinput_event_pointer_get_button(event);
    bool down = libinput_event_pointer_get_button_state(event) == LIBINPUT_BUTTON_STATE_PRESSED;
    bool is_touch = state->absolute && button == BTN_LEFT;
    if (is_touch && down)
        state->touch.from = state->touch.to;
    else if (is_touch)
        post(input, &state->touch);
    else if (down)
        post(input, &(struct press){.key = button});
}

static void on_absolute_motion(struct device_state *state, struct libinput_event_pointer *event)
{
    state->absolute = true;
    state->touch.to = (struct point){libinput_event_pointer_get_absolute_x_transformed(event, 1),
                                     libinput_event_pointer_get_absolute_y_transformed(event, 1)};
}

static void on_touch(struct input *input, struct device_state *state, struct libinput_event *any)
{
    enum libinput_event_type type = libinput_event_get_type(any);
    struct libinput_event_touch *event = libinput_event_get_touch_event(any);
    int slot = libinput_event_touch_get_slot(event);
    if (state->touching ? slot != state->slot : type != LIBINPUT_EVENT_TOUCH_DOWN)
        return;
    state->slot = slot;
    state->touching = type == LIBINPUT_EVENT_TOUCH_DOWN || type == LIBINPUT_EVENT_TOUCH_MOTION;
    if (state->touching)
        state->touch.to = (struct point){libinput_event_touch_get_x_transformed(event, 1),
                                         libinput_event_touch_get_y_transformed(event, 1)};
    if (type == LIBINPUT_EVENT_TOUCH_DOWN)
        state->touch.from = state->touch.to;
    if (type == LIBINPUT_EVENT_TOUCH_UP)
        post(input, &state->touch);
}

static void add_device(struct libinput_device *device)
{
    struct device_state *state = g_new0(struct device_state, 1);
    const char *connector = libinput_device_get_output_name(device);
    g_strlcpy(state->touch.connector, connector ? connector : "", sizeof state->touch.connector);
    libinput_device_set_user_data(device, state);
    log_info("input: %s (%s)", libinput_device_get_name(device),
             libinput_device_get_sysname(device));
}

static void on_event(struct input *input, struct libinput_event *event)
{
    struct libinput_device *device = libinput_event_get_device(event);
    struct device_state *state = libinput_device_get_user_data(device);
    switch (libinput_event_get_type(event)) {
    case LIBINPUT_EVENT_DEVICE_ADDED:
        add_device(device);
        break;
    case LIBINPUT_EVENT_DEVICE_REMOVED:
        g_free(state);
        break;
    case LIBINPUT_EVENT_KEYBOARD_KEY:
        on_key(input, state, libinput_event_get_keyboard_event(event));
        break;
    case LIBINPUT_EVENT_POINTER_BUTTON:
        on_button(input, state, libinput_event_get_pointer_event(event));
        break;
    case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
        on_absolute_motion(state, libinput_event_get_pointer_event(event));
        break;
    case LIBINPUT_EVENT_TOUCH_DOWN:
    case LIBINPUT_EVENT_TOUCH_MOTION:
    case LIBINPUT_EVENT_TOUCH_UP:
    case LIBINPUT_EVENT_TOUCH_CANCEL:
        on_touch(input, state, event);
        break;
    default:
        break;
    }
}

static void drain(struct input *input, struct libinput *seat)
{
    libinput_dispatch(seat);
    for (struct libinput_event *event; (event = libinput_get_event(seat));) {
        on_event(input, event);
        libinput_event_destroy(event);
    }
}

G_GNUC_PRINTF(3, 0)
static void log_for_libinput(G_GNUC_UNUSED struct libinput *seat,
                             G_GNUC_UNUSED enum libinput_log_priority priority, const char *format,
                             va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    log_warning("libinput: %s", g_strchomp(text));
}

static struct libinput *open_seat(void)
{
    struct udev *udev = udev_new();
    struct libinput *seat = libinput_udev_create_context(&grabbing_interface, NULL, udev);
    udev_unref(udev);
    if (seat) {
        libinput_log_set_handler(seat, log_for_libinput);
        if (libinput_udev_assign_seat(seat, "seat0") == 0)
            return seat;
    }
    log_warning("cannot follow input devices; keys and touches will do nothing");
    return libinput_unref(seat);
}

/* Suspending reports each device as removed, which frees its state. */
static struct libinput *close_seat(struct input *input, struct libinput *seat)
{
    libinput_suspend(seat);
    drain(input, seat);
    libinput_unref(seat);
    return NULL;
}

/* Opening or closing one device can take longer than several frames. */
static void *serve_devices(void *data)
{
    struct input *input = data;
    struct libinput *seat = NULL;
    while (!input->stopping) {
        if (input->held != (seat != NULL))
            seat = seat ? close_seat(input, seat) : open_seat();
        if (seat)
            drain(input, seat);
        struct pollfd ready[] = {
            {.fd = input->orders_ready, .events = POLLIN},
            {.fd = seat ? libinput_get_fd(seat) : -1, .events = POLLIN},
        };
        eventfd_t count;
        if (poll(ready, G_N_ELEMENTS(ready), -1) > 0 && ready[0].revents)
            eventfd_read(input->orders_ready, &count);
    }
    return seat ? close_seat(input, seat) : NULL;
}

static gboolean deliver_events(int fd, G_GNUC_UNUSED GIOCondition condition, void *data)
{
    struct input *input = data;
    eventfd_t count;
    eventfd_read(fd, &count);
    for (struct press *event; (event = g_async_queue_try_pop(input->events)); g_free(event))
        input->handler(event, input->data);
    return G_SOURCE_CONTINUE;
}

struct input *input_create(input_handler handler, void *data)
{
    struct input *input = g_new0(struct input, 1);
    input->handler = handler;
    input->data = data;
    input->events = g_async_queue_new_full(g_free);
    input->events_ready = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    input->orders_ready = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    input->source = g_unix_fd_add(input->events_ready, G_IO_IN, deliver_events, input);
    input->thread = g_thread_new("input", serve_devices, input);
    return input;
}

void input_destroy(struct input *input)
{
    if (!input)
        return;
    input->stopping = true;
    eventfd_write(input->orders_ready, 1);
    g_thread_join(input->thread);
    g_source_remove(input->source);
    close(input->events_ready);
    close(input->orders_ready);
    g_async_queue_unref(input->events);
    g_free(input);
}

void input_hold(struct input *input, bool held)
{
    if (atomic_exchange(&input->held, held) != held)
        eventfd_write(input->orders_ready, 1);
}
