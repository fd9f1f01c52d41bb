/* Lets `q` quit a daemon that was started from a terminal, over SSH say. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct terminal;

/* Whether the process has a controlling terminal, wherever its standard input points. */
bool terminal_is_attached(void);

/* NULL unless standard input is a terminal and this is its foreground job. */
struct terminal *terminal_create(GSourceFunc quit, void *data);
/* Accepts NULL. */
void terminal_destroy(struct terminal *terminal);
