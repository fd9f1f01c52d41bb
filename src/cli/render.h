#pragma once

int render_command(int argc, char **argv);
