/* Lets `q` quit a daemon that was started from a terminal, over SSH say. */
#pragma once

#include <glib.h>

struct terminal;

/* NULL unless standard input is a terminal and this is its foreground job. */
struct terminal *terminal_create(GSourceFunc quit, void *data);
/* Accepts NULL. */
void terminal_destroy(struct terminal *terminal);
