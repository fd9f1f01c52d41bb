/* Every setting, declared once. Defaults, validation, the digest and the reference read this. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "config/hours.h"

#define SCHEMA_FORMAT 1
#define SCHEMA_NAME_COLOR "#ffee70"
#define SCHEMA_NAME_ACCENT "#ff5000"
#define SCHEMA_MAX_MESSAGES 10000
#define SCHEMA_MAX_SPEED 600

enum setting_type {
    SETTING_BOOL,
    SETTING_INT,
    SETTING_REAL,
    SETTING_PLACE,  /* counted from 1 in the file, and from 0 once stored */
    SETTING_ANGLE,  /* a quarter turn */
    SETTING_CHOICE, /* one of `words`, stored as its index */
    SETTING_COLOR,
    SETTING_WORDING, /* what a message says */
    SETTING_NAME,
    SETTING_NAMES,
    SETTING_PATH, /* or one of `words` */
    SETTING_DEVICE,
    SETTING_FONT,
    SETTING_ENCODING,
    SETTING_MODE,
    SETTING_ZONE,
    SETTING_BINDINGS,
    SETTING_HOURS, /* its `part` of them */
    SETTING_GROUP, /* `members` in braces */
    SETTING_LIST,  /* of such groups, each `size` bytes, `max` at most */
    SETTING_SPLICE /* `members` with no braces of their own */
};

struct setting {
    const char *name; /* NULL for a splice */
    enum setting_type type;
    size_t offset;       /* in the struct of the enclosing group */
    const char *initial; /* the default as it would be written, without quotes; NULL for unset */
    double min, max;
    const char *const *words;
    enum hours_part part;
    const struct setting *members;
    size_t size;
    /* A splice with this set starts as a copy of the `size` bytes there in struct settings. */
    size_t inherits;
    const char *help;
};

/* The members of struct settings. A table ends with a row that schema_ends(). */
extern const struct setting schema_root[];

bool schema_ends(const struct setting *setting);

/* What a value must be, such as "a number from 1 to 600". */
char *schema_expectation(const struct setting *setting);
