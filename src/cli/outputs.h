#pragma once

/* Lists cards, connectors, modes and input devices. Fails if no screen would play. */
int outputs_command(int argc, char **argv);
