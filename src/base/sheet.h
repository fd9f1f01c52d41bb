/* A rectangle of text or picture that can be painted at any size. Immutable and shared between
 * threads. page/ makes sheets and paints them; everything else only places them. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum sheet_kind {
    SHEET_TINTED, /* coverage of one colour */
    SHEET_GREY,   /* grey with alpha */
    SHEET_COLOR,  /* colour with alpha */
};

struct sheet {
    uint64_t id; /* equal ids paint equal pixels, so bands outlive a reload */
    enum sheet_kind kind;
    uint32_t color; /* 0xRRGGBB, for SHEET_TINTED */
    double aspect;  /* height over width; 0 if it takes the shape of the box that it is given */
    gatomicrefcount references;
    void (*destroy)(struct sheet *);
};

struct sheet *sheet_ref(struct sheet *sheet);
/* Accepts NULL. */
void sheet_unref(struct sheet *sheet);

typedef struct sheet sheet_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sheet_t, sheet_unref)
