/* What every program and subcommand shares: options, exit codes, and how failures are told. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/geometry.h"

#define EXIT_USAGE 2

struct command_line {
    const char *arguments;       /* what --help shows after the options; NULL if it takes none */
    const char *summary;         /* above the options in --help */
    const char *epilogue;        /* below them; may be NULL */
    const GOptionEntry *options; /* may be NULL */
    const char **config_path;    /* if not NULL, -c is accepted and this gets it or the default */
};

/* Takes the options out of argv, leaving argv[0] and the arguments. Exits after --help, --version
 * and wrong usage. */
void command_parse(const struct command_line *line, int *argc, char ***argv);

/* Each prints a line on standard error and returns the exit code to go with it. */
int command_usage_error(const char *format, ...) G_GNUC_PRINTF(1, 2);
int command_failure(const GError *error);

/* The value of an option such as --size: "1920x1080". */
bool command_parse_size(const char *text, struct size *size, GError **error);
/* The same for a number, and for a moment of the show. Errors name the option. */
bool command_parse_number(const char *option, const char *text, double least, double most,
                          double *number, GError **error);
bool command_parse_seconds(const char *option, const char *text, int64_t *ns, GError **error);
