/* The service sees less of the file system than the operator does, so "no such file" can mislead.
 * The unit lists the folders that it hides in CRAWLD_HIDDEN, separated by colons. */
#pragma once

/* What to add to the message about an absolute path that cannot be opened: a cause and a remedy
 * if the sandbox hides it, and otherwise "". */
const char *sandbox_hint(const char *path);
