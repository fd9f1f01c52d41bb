#pragma once

/* crawld run: plays in the foreground until it is told to stop. */
int run_command(int argc, char **argv);
