#include "peers.h"

#include <glib.h>
#include <libyuv.h>
#include <pixman.h>
#include <string.h>

/* The part of row y inside the page's outline, and how much of the page that shows. */
struct outline {
    uint8_t *pixels;
    int left, width, page_left, page_width;
};

static struct outline outline_of(const struct crawl_job *job, const struct surface *frame, int y)
{
    double z = job_z(job, y + 0.5);
    int width = MIN(2 * (int)lround(job->page.width / z / 2), frame->width);
    int page_width =
        width < frame->width ? job->page.width : MIN((int)(width * z), job->page.width);
    int left = (frame->width - width) / 2;
    return (struct outline){frame->pixels + y * frame->pitch + 4L * left, left, width,
                            (job->page.width - page_width) / 2, page_width};
}

static void *start_with_two_rows(const struct crawl_job *job)
{
    return g_malloc(job->page.width + job->screen.width + 128);
}

/* It draws white, which spares it the tint. */
static void draw_with_libyuv(void *state, const struct crawl_job *job, double scroll,
                             const struct surface *frame)
{
    uint8_t *blended = state;
    uint8_t *scaled = blended + job->page.width + 64;
    for (int y = job_first_row(job); y < frame->height; y++) {
        struct outline row = outline_of(job, frame, y);
        double at = scroll - job_behind(job, y + 0.5) - 0.5;
        const uint8_t *upper = job->page.pixels + (int)at * job->page.pitch + row.page_left;
        InterpolatePlane(upper, 0, upper + job->page.pitch, 0, blended, 0, row.page_width, 1,
                         (int)((at - (int)at) * 256));
        ScalePlane(blended, 0, row.page_width, 1, scaled, 0, row.width, 1, kFilterLinear);
        J400ToARGB(scaled, 0, row.pixels, 0, row.width, 1);
    }
}

const struct peer peer_libyuv = {"libyuv", start_with_two_rows, draw_with_libyuv, g_free, NULL};

/* Its fast bilinear path wants 32-bit pixels, so the page is widened beforehand. */
static void *start_pixman(const struct crawl_job *job)
{
    const struct surface *page = &job->page;
    pixman_image_t *image =
        pixman_image_create_bits(PIXMAN_a8r8g8b8, page->width, page->height, NULL, 0);
    J400ToARGB(page->pixels, (int)page->pitch, (uint8_t *)pixman_image_get_data(image),
               pixman_image_get_stride(image), page->width, page->height);
    pixman_image_set_filter(image, PIXMAN_FILTER_BILINEAR, NULL, 0);
    return image;
}

static void draw_with_pixman(void *state, const struct crawl_job *job, double scroll,
                             const struct surface *frame)
{
    pixman_image_t *target = pixman_image_create_bits(PIXMAN_a8r8g8b8, frame->width, frame->height,
                                                      (uint32_t *)frame->pixels, (int)frame->pitch);
    for (int y = job_first_row(job); y < frame->height; y++) {
        struct outline row = outline_of(job, frame, y);
        double z = job_z(job, y + 0.5);
        double left = job->page.width / 2.0 + (row.left - frame->width / 2.0) * z;
        double top = scroll - job_behind(job, y + 0.5) - 0.5;
        pixman_transform_t scale = {{{pixman_double_to_fixed(z), 0, pixman_double_to_fixed(left)},
                                     {0, pixman_fixed_1, pixman_double_to_fixed(top)},
                                     {0, 0, pixman_fixed_1}}};
        pixman_image_set_transform(state, &scale);
        pixman_image_composite32(PIXMAN_OP_SRC, state, NULL, target, 0, 0, 0, 0, row.left, y,
                                 row.width, 1);
    }
    pixman_image_unref(target);
}

static void stop_pixman(void *state)
{
    pixman_image_unref(state);
}

const struct peer peer_pixman = {"pixman", start_pixman, draw_with_pixman, stop_pixman, NULL};

/* No picture: the cost of only filling the page's outline. */
static void fill_outline(G_GNUC_UNUSED void *state, const struct crawl_job *job, double scroll,
                         const struct surface *frame)
{
    for (int y = job_first_row(job); y < frame->height; y++) {
        struct outline row = outline_of(job, frame, y);
        memset(row.pixels, (int)scroll, 4L * row.width);
    }
}

const struct peer peer_memset = {"memset", start_with_two_rows, fill_outline, g_free, NULL};
