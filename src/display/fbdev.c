#include "display/fbdev.h"

#include <errno.h>
#include <linux/fb.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/view.h"

#define PICOSECONDS_PER_KILOSECOND 1e15
/* Many drivers report made-up timings. */
#define LEAST_REAL_MILLIHERTZ 20000
#define MOST_REAL_MILLIHERTZ 250000
/* A call that takes this long has waited for the vertical blank. */
#define WAITED_NS (2 * NS_PER_MS)

struct fbdev {
    struct screen screen;
    int fd;
    struct fb_var_screeninfo found; /* to put back */
    struct fb_var_screeninfo layout;
    uint8_t *mapping; /* NULL while dark */
    size_t mapping_size;
    size_t lead; /* the bytes at its start that are not the framebuffer's */
    /* The visible page. Without panning, frames are drawn in memory and copied here: that keeps
     * half-drawn frames off the screen, and a slow panel's page faults off the frame thread. */
    struct surface page;
    uint32_t opaque; /* a pixel's alpha bits, which the renderer leaves clear */
    bool pans, has_vsync, blanked;
};

static bool is_drawable(const struct fb_var_screeninfo *layout)
{
    unsigned bits = layout->bits_per_pixel;
    const struct fb_bitfield *channels[] = {&layout->red, &layout->green, &layout->blue};
    for (size_t i = 0; i < G_N_ELEMENTS(channels); i++)
        if (channels[i]->length < 1 || channels[i]->length > 8 ||
            channels[i]->offset + channels[i]->length > bits)
            return false;
    return (bits == 16 || bits == 24 || bits == 32) && !layout->grayscale && layout->xres > 0 &&
           layout->yres > 0 && MAX(layout->xres, layout->yres) <= VIEW_MAX_SIDE;
}

static struct pixel_format format_of(const struct fb_var_screeninfo *layout)
{
    return (struct pixel_format){
        layout->bits_per_pixel / 8,
        {layout->red.offset, layout->red.length},
        {layout->green.offset, layout->green.length},
        {layout->blue.offset, layout->blue.length},
    };
}

static uint32_t alpha_bits_of(const struct fb_var_screeninfo *layout)
{
    struct fb_bitfield alpha = layout->transp;
    bool fits = alpha.length <= 8 && alpha.offset < layout->bits_per_pixel;
    return fits ? ((1U << alpha.length) - 1) << alpha.offset : 0;
}

static int millihertz_of(const struct fb_var_screeninfo *layout)
{
    double across = layout->left_margin + layout->xres + layout->right_margin + layout->hsync_len;
    double down = layout->upper_margin + layout->yres + layout->lower_margin + layout->vsync_len;
    double rate = PICOSECONDS_PER_KILOSECOND / MAX(layout->pixclock * across * down, 1);
    bool real = rate >= LEAST_REAL_MILLIHERTZ && rate <= MOST_REAL_MILLIHERTZ;
    return real ? (int)rate : SCREEN_USUAL_MILLIHERTZ;
}

static bool read_layout(int fd, struct fb_var_screeninfo *layout, GError **error)
{
    if (ioctl(fd, FBIOGET_VSCREENINFO, layout) != 0)
        return screen_fail_errno(error, "cannot read the framebuffer's layout");
    return is_drawable(layout) || screen_fail(error, SCREEN_ERROR_UNFIT,
                                              "it is %ux%u in %u bits, and crawld draws colour in "
                                              "16, 24 or 32; fbset -depth sets that",
                                              layout->xres, layout->yres, layout->bits_per_pixel);
}

bool fbdev_probe(struct screen *screen, struct survey *survey, GError **error)
{
    struct fb_var_screeninfo layout;
    if (!read_layout(((struct fbdev *)screen)->fd, &layout, error))
        return false;
    struct mode mode = {
        .size = {(int)layout.xres, (int)layout.yres},
        .millihertz = millihertz_of(&layout),
        .preferred = true,
    };
    g_array_append_val(survey_add(survey, screen)->modes, mode);
    return true;
}

static bool pan_to(struct fbdev *fbdev, int page)
{
    fbdev->layout.xoffset = 0;
    fbdev->layout.yoffset = page * fbdev->layout.yres;
    fbdev->layout.activate = FB_ACTIVATE_VBL;
    return ioctl(fbdev->fd, FBIOPAN_DISPLAY, &fbdev->layout) == 0;
}

static bool await_vsync(const struct fbdev *fbdev)
{
    return ioctl(fbdev->fd, FBIO_WAITFORVSYNC, &(uint32_t){0}) == 0;
}

/* Drivers with no vertical blank may report one at once. The second wait spans a whole refresh. */
static bool detect_vsync(const struct fbdev *fbdev)
{
    await_vsync(fbdev);
    int64_t start_ns = clock_now_ns();
    return await_vsync(fbdev) && clock_now_ns() - start_ns > WAITED_NS;
}

static void ask_for_second_page(const struct fbdev *fbdev)
{
    struct fb_var_screeninfo wish = fbdev->found;
    wish.yres_virtual = SCREEN_BUFFERS * wish.yres;
    wish.activate = FB_ACTIVATE_NOW;
    if (fbdev->found.yres_virtual < wish.yres_virtual)
        ioctl(fbdev->fd, FBIOPUT_VSCREENINFO, &wish);
}

static void release(struct fbdev *fbdev)
{
    if (!fbdev->mapping)
        return;
    if (!fbdev->pans)
        screen_free_buffers(&fbdev->screen);
    memset(fbdev->screen.buffers, 0, sizeof fbdev->screen.buffers);
    memset(fbdev->mapping + fbdev->lead, 0, fbdev->mapping_size - fbdev->lead);
    munmap(g_steal_pointer(&fbdev->mapping), fbdev->mapping_size);
    fbdev->found.activate = FB_ACTIVATE_NOW;
    if (fbdev->pans || fbdev->layout.yres_virtual != fbdev->found.yres_virtual)
        ioctl(fbdev->fd, FBIOPUT_VSCREENINFO, &fbdev->found);
}

static bool map_pages(struct fbdev *fbdev, GError **error)
{
    struct fb_fix_screeninfo fixed;
    if (ioctl(fbdev->fd, FBIOGET_FSCREENINFO, &fixed) != 0)
        return screen_fail_errno(error, "cannot read the framebuffer's layout");
    struct fb_var_screeninfo *layout = &fbdev->layout;
    size_t pixel_bytes = layout->bits_per_pixel / 8;
    size_t pitch = fixed.line_length ? fixed.line_length : layout->xres_virtual * pixel_bytes;
    size_t page_size = pitch * layout->yres;
    size_t start = layout->yoffset * pitch + layout->xoffset * pixel_bytes;
    fbdev->pans = !fbdev->opaque && fixed.ypanstep && layout->yres % fixed.ypanstep == 0 &&
                  layout->yres_virtual >= SCREEN_BUFFERS * layout->yres &&
                  fixed.smem_len >= SCREEN_BUFFERS * page_size && pan_to(fbdev, 0);
    if (fbdev->pans)
        start = 0;
    size_t end = start + (fbdev->pans ? SCREEN_BUFFERS - 1 : 0) * page_size + page_size - pitch +
                 layout->xres * pixel_bytes;
    if (pitch < layout->xres * pixel_bytes || end > fixed.smem_len)
        return screen_fail(error, SCREEN_ERROR_DRIVER, "its memory is smaller than its picture");

    /* A mapping starts at the page that holds the memory's first byte. */
    size_t lead = fixed.smem_start % sysconf(_SC_PAGESIZE);
    void *mapping = mmap(NULL, lead + end, PROT_READ | PROT_WRITE, MAP_SHARED, fbdev->fd, 0);
    if (mapping == MAP_FAILED)
        return screen_fail_errno(error, "cannot map the framebuffer");
    fbdev->mapping = mapping;
    fbdev->lead = lead;
    fbdev->mapping_size = lead + end;
    fbdev->page = (struct surface){fbdev->mapping + lead + start, (int)layout->xres,
                                   (int)layout->yres, (ptrdiff_t)pitch};
    memset(fbdev->mapping + lead, 0, end);
    return true;
}

static bool light(struct screen *screen, G_GNUC_UNUSED const struct mode *mode, GError **error)
{
    struct fbdev *fbdev = (struct fbdev *)screen;
    release(fbdev);
    if (!read_layout(fbdev->fd, &fbdev->found, error))
        return false;
    ioctl(fbdev->fd, FBIOBLANK, FB_BLANK_UNBLANK);
    fbdev->blanked = false;
    /* A DRM card's framebuffer is out of sight while the card has a master. */
    if (!await_vsync(fbdev) && errno == EBUSY)
        return screen_fail(error, SCREEN_ERROR_OWNED, "another program controls the display");
    /* Some controllers show nothing where alpha is 0. It is set as frames are copied. */
    fbdev->opaque = alpha_bits_of(&fbdev->found);
    if (!fbdev->opaque)
        ask_for_second_page(fbdev);
    if (!read_layout(fbdev->fd, &fbdev->layout, error) || !map_pages(fbdev, error))
        return false;

    screen->format = format_of(&fbdev->layout);
    screen->back = 1;
    fbdev->has_vsync = detect_vsync(fbdev);
    struct surface page = fbdev->page;
    if (!fbdev->pans)
        return screen_allocate_buffers(screen, (struct size){page.width, page.height}, error);
    for (int i = 0; i < SCREEN_BUFFERS; i++, page.pixels += page.pitch * page.height)
        screen->buffers[i] = page;
    return true;
}

static void set_bits(uint8_t *row, size_t width, size_t pixel_bytes, uint32_t bits)
{
    for (size_t byte = 0; byte < pixel_bytes; byte++, bits >>= 8)
        for (size_t x = 0; (uint8_t)bits && x < width; x++)
            row[x * pixel_bytes + byte] |= (uint8_t)bits;
}

static void copy_to_page(const struct fbdev *fbdev, struct rect damage)
{
    const struct surface *frame = &fbdev->screen.buffers[fbdev->screen.back];
    size_t bytes = fbdev->screen.format.bytes;
    for (int y = damage.y; y < damage.y + damage.height; y++) {
        uint8_t *row = frame->pixels + y * frame->pitch + damage.x * bytes;
        set_bits(row, damage.width, bytes, fbdev->opaque);
        memcpy(fbdev->page.pixels + y * fbdev->page.pitch + damage.x * bytes, row,
               damage.width * bytes);
    }
}

static bool show(struct screen *screen, struct rect damage, struct showing *showing, GError **error)
{
    struct fbdev *fbdev = (struct fbdev *)screen;
    int64_t start_ns = clock_now_ns();
    if (fbdev->pans && !pan_to(fbdev, screen->back))
        return screen_fail_errno(error, "cannot pan");
    /* Some drivers wait for the vertical blank as they pan, and some do not. */
    if (fbdev->has_vsync && clock_now_ns() - start_ns < WAITED_NS)
        await_vsync(fbdev);
    int64_t blank_ns = clock_now_ns();
    if (!fbdev->pans)
        copy_to_page(fbdev, damage);
    *showing = (struct showing){fbdev->has_vsync ? blank_ns : clock_now_ns(), fbdev->has_vsync};
    screen->back ^= 1;
    return true;
}

/* Where the driver cannot power down, the screen is at least black. */
static bool darken(struct screen *screen, G_GNUC_UNUSED GError **error)
{
    struct fbdev *fbdev = (struct fbdev *)screen;
    release(fbdev);
    fbdev->blanked = ioctl(fbdev->fd, FBIOBLANK, FB_BLANK_POWERDOWN) == 0;
    return true;
}

static void destroy(struct screen *screen)
{
    struct fbdev *fbdev = (struct fbdev *)screen;
    release(fbdev);
    if (fbdev->blanked)
        ioctl(fbdev->fd, FBIOBLANK, FB_BLANK_UNBLANK);
    close(fbdev->fd);
    g_free(fbdev);
}

struct screen *fbdev_create(int fd, const char *path)
{
    static const struct screen_ops ops = {light, show, darken, destroy};
    struct fbdev *fbdev = g_new0(struct fbdev, 1);
    g_autofree char *name = g_path_get_basename(path);
    screen_init(&fbdev->screen, &ops, name, path, "fbdev");
    fbdev->screen.inherits_mode = true;
    fbdev->fd = fd;
    return &fbdev->screen;
}
