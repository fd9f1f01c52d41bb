#include "quality.h"

#include <glib.h>

/* How much of the pixel at `index` lies in a box, as a share of the box. */
static double share_in_box(int index, double centre, double extent)
{
    double overlap = fmin(index + 1, centre + extent / 2) - fmax(index, centre - extent / 2);
    return fmax(overlap, 0) / extent;
}

static void blend_exactly(double *row, const struct crawl_job *job, double scroll, int y)
{
    double far = job_behind(job, y), near = job_behind(job, y + 1);
    double centre = scroll - (far + near) / 2, extent = fmax(far - near, 1);
    memset(row, 0, job->page.width * sizeof *row);
    for (int source = (int)(centre - extent / 2); source < centre + extent / 2; source++)
        for (int x = 0; x < job->page.width; x++)
            row[x] += job->page.pixels[source * job->page.pitch + x] *
                      share_in_box(source, centre, extent);
}

struct quality quality_of(const struct crawl_job *job, double scroll, const struct surface *frame)
{
    g_autofree double *row = g_new(double, job->page.width);
    double squares = 0, count = 0;
    struct quality quality = {0};
    int first = job_first_row(job) + 2;
    for (int y = first; y < frame->height; y++) {
        blend_exactly(row, job, scroll, y);
        double z = job_z(job, y + 0.5);
        for (int x = 0; x < frame->width; x++) {
            double centre = (x + 0.5 - frame->width / 2.0) * z + job->page.width / 2.0;
            if (centre < 0 || centre > job->page.width)
                continue;
            double error = -frame->pixels[y * frame->pitch + 4L * x + 1];
            int end = (int)fmin(ceil(centre + z / 2), job->page.width);
            for (int source = (int)fmax(centre - z / 2, 0); source < end; source++)
                error += row[source] * share_in_box(source, centre, z);
            squares += error * error;
            count++;
        }
        quality.whole = 10 * log10(255 * 255 * count / squares);
        if (y < first + (frame->height - first) / 4)
            quality.far = quality.whole;
    }
    return quality;
}
