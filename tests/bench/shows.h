/* The shows that the benchmark plays, written to a scratch folder and loaded like any other. */
#pragma once

#include "peers.h"
#include "stage/rehearsal.h"

#define FRAME_NS (NS_PER_SECOND / 60)

struct content {
    const char *folder;
    const char *font;  /* or NULL for the default */
    const char *crawl; /* settings that replace the default geometry, or NULL */
    int seed;
};

enum dress {
    DRESS_PLAIN,   /* white text on black, with a hard far edge */
    DRESS_DEFAULT, /* stars, fade and a docked logo */
    DRESS_PICTURE, /* a full-colour picture for a page */
    DRESS_LOGO,    /* the intro on black */
};

struct show {
    struct bundle *bundle;
    struct player *player;
    int64_t start_ns; /* of the second pass, when the page fills the plane */
    int frames;       /* in a pass */
};

struct show show_open(const struct content *content, bool classic, enum dress dress, int width);
void show_close(struct show *show);
