#pragma once

#include "peers.h"

/* Peak signal to noise, in decibels, over the page and over the farthest quarter of its rows. */
struct quality {
    double whole, far;
};

/* Compares a white-on-black frame with the exact average of the page under each pixel. */
struct quality quality_of(const struct crawl_job *job, double scroll, const struct surface *frame);
