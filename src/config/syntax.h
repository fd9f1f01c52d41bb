#pragma once

#include "config/problems.h"

/* Rewrites a config, line for line, into the part of libconfig's syntax that all its versions read
 * alike, and reports what libconfig would misread, drop in silence or die of.
 *
 * Every number becomes a float and every array a list. A value that was reported becomes the
 * integer 0, so that later problems are still found. NULL if the rest cannot be read. */
char *syntax_prepare(const char *text, struct problems *problems);
