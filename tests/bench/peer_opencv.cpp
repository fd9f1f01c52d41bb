#include <opencv2/imgproc.hpp>

extern "C" {
#include "peers.h"
}

static void *start(const crawl_job *)
{
    cv::setNumThreads(1);
    return new cv::Mat;
}

/* One channel through warpPerspective, then widened. */
static void draw(void *state, const crawl_job *job, double scroll, const surface *frame)
{
    int first = job_first_row(job);
    double height = job->screen.height;
    double horizon = job->plane.horizon * height;
    double drop = height - horizon;
    double distance = job->plane.distance * height;

    /* OpenCV counts from pixel centres. Its divisor here is 1/z. */
    cv::Vec3d divisor(0, 1 / drop, (first + 0.5 - horizon) / drop);
    cv::Vec3d column =
        cv::Vec3d(1, 0, 0.5 - frame->width / 2.0) + (job->page.width / 2.0 - 0.5) * divisor;
    cv::Vec3d row = cv::Vec3d(0, 0, -distance) + (scroll + distance - 0.5) * divisor;
    cv::Matx33d to_page(column[0], column[1], column[2], row[0], row[1], row[2], divisor[0],
                        divisor[1], divisor[2]);

    cv::Mat page(job->page.height, job->page.width, CV_8UC1, job->page.pixels, job->page.pitch);
    cv::Mat rows(frame->height - first, frame->width, CV_8UC4, frame->pixels + first * frame->pitch,
                 frame->pitch);
    cv::Mat &grey = *static_cast<cv::Mat *>(state);
    cv::warpPerspective(page, grey, to_page, rows.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    cv::cvtColor(grey, rows, cv::COLOR_GRAY2BGRA);
}

static void stop(void *state)
{
    delete static_cast<cv::Mat *>(state);
}

const peer peer_opencv = {"OpenCV", start, draw, stop, nullptr};
