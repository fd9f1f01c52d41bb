#include "cli/preview_window.h"

#include <SDL.h>

#include "base/error.h"
#include "cli/caption.h"

#define BAR_HEIGHT 6
#define BAR_COLOR 0x4bd5ee
#define PROBLEM_COLOR 0xa01010

struct window {
    SDL_Window *window;
};

static const struct {
    SDL_Keycode key;
    struct window_event event;
} bindings[] = {
    {SDLK_q, {WINDOW_QUIT, 0}},
    {SDLK_ESCAPE, {WINDOW_QUIT, 0}},
    {SDLK_SPACE, {WINDOW_TOGGLE_PAUSE, 0}},
    {SDLK_HOME, {WINDOW_SCRUB, 0}},
    {SDLK_LEFT, {WINDOW_STEP, -1}},
    {SDLK_RIGHT, {WINDOW_STEP, 1}},
    {SDLK_PAGEUP, {WINDOW_STEP, -10}},
    {SDLK_PAGEDOWN, {WINDOW_STEP, 10}},
    {SDLK_COMMA, {WINDOW_STEP, -0.1}},
    {SDLK_PERIOD, {WINDOW_STEP, 0.1}},
};

struct window *window_create(GError **error)
{
    SDL_Window *window = NULL;

    /* Left to itself, SDL would settle for a window that nobody can see. */
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_Init(SDL_INIT_VIDEO) == 0)
        window = SDL_CreateWindow("crawld", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 640,
                                  360, SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE);
    if (!window) {
        fail(error, "cannot open a window: %s; without a desktop, use \"crawld render\"",
             SDL_GetError());
        SDL_Quit();
        return NULL;
    }
    return g_memdup2(&(struct window){window}, sizeof(struct window));
}

void window_destroy(struct window *window)
{
    SDL_DestroyWindow(window->window);
    SDL_Quit();
    g_free(window);
}

struct size window_room(void)
{
    SDL_Rect desktop = {0, 0, 1280, 720};

    SDL_GetDisplayUsableBounds(0, &desktop);
    return (struct size){desktop.w * 3 / 4, desktop.h * 3 / 4};
}

void window_resize(struct window *window, struct size size)
{
    SDL_SetWindowSize(window->window, size.width, size.height);
    SDL_SetWindowPosition(window->window, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
    SDL_ShowWindow(window->window);
}

struct size window_size(const struct window *window)
{
    struct size size;

    SDL_GetWindowSize(window->window, &size.width, &size.height);
    return size;
}

static struct window_event scrub_to(const struct window *window, int x)
{
    return (struct window_event){WINDOW_SCRUB, CLAMP((double)x / window_size(window).width, 0, 1)};
}

static bool translate_key(SDL_Keycode key, struct window_event *event)
{
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++) {
        if (bindings[i].key == key) {
            *event = bindings[i].event;
            return true;
        }
    }
    return false;
}

static bool translate(const struct window *window, const SDL_Event *raw, struct window_event *event)
{
    switch (raw->type) {
    case SDL_QUIT:
        *event = (struct window_event){WINDOW_QUIT, 0};
        return true;
    case SDL_WINDOWEVENT:
        *event = (struct window_event){WINDOW_REPAINT, 0};
        return true;
    case SDL_KEYDOWN:
        return translate_key(raw->key.keysym.sym, event);
    case SDL_MOUSEBUTTONDOWN:
        *event = scrub_to(window, raw->button.x);
        return raw->button.button == SDL_BUTTON_LEFT;
    case SDL_MOUSEMOTION:
        *event = scrub_to(window, raw->motion.x);
        return raw->motion.state & SDL_BUTTON_LMASK;
    default:
        return false;
    }
}

bool window_poll(struct window *window, struct window_event *event)
{
    for (SDL_Event raw; SDL_PollEvent(&raw);)
        if (translate(window, &raw, event))
            return true;
    return false;
}

static void blit(const struct surface *pixels, int x, int y, SDL_Surface *target)
{
    SDL_Surface *source =
        SDL_CreateRGBSurfaceWithFormatFrom(pixels->pixels, pixels->width, pixels->height, 32,
                                           (int)pixels->pitch, SDL_PIXELFORMAT_XRGB8888);

    SDL_BlitSurface(source, NULL, target, &(SDL_Rect){x, y, 0, 0});
    SDL_FreeSurface(source);
}

static void show_problems(const char *problems, SDL_Surface *target)
{
    struct rect box = {0, 0, target->w, target->h / 2 + 1};
    g_autofree uint8_t *pixels = g_malloc0_n((size_t)box.width * box.height, 4);
    struct surface panel = {pixels, box.width, box.height, (ptrdiff_t)box.width * 4};

    panel.height = caption_draw(&panel, box, PROBLEM_COLOR, problems);
    blit(&panel, 0, 0, target);
}

void window_show(struct window *window, const struct window_picture *picture)
{
    SDL_Surface *target = SDL_GetWindowSurface(window->window);
    const struct surface *frame = picture->frame;

    if (!target)
        return;
    SDL_FillRect(target, NULL, SDL_MapRGB(target->format, 0x20, 0x20, 0x20));
    if (frame)
        blit(frame, (target->w - frame->width) / 2, (target->h - frame->height) / 2, target);
    if (*picture->problems)
        show_problems(picture->problems, target);
    if (picture->progress >= 0)
        SDL_FillRect(
            target,
            &(SDL_Rect){0, target->h - BAR_HEIGHT, (int)(picture->progress * target->w),
                        BAR_HEIGHT},
            SDL_MapRGB(target->format, BAR_COLOR >> 16, BAR_COLOR >> 8 & 255, BAR_COLOR & 255));
    SDL_UpdateWindowSurface(window->window);
    SDL_SetWindowTitle(window->window, picture->title);
}
