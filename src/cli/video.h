/* GIF, MP4 and WebM files, made by the ffmpeg program. */
#pragma once

#include "cli/reel.h"

enum video_format {
    VIDEO_GIF,
    VIDEO_MP4,
    VIDEO_WEBM,
};

/* The file appears whole or not at all. */
bool video_write(const struct reel *reel, enum video_format format, const char *path,
                 GError **error);
