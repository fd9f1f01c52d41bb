#pragma once

int bench_command(int argc, char **argv);
