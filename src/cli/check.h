#pragma once

/* crawld check: loads a show, and prints either its problems or its running order. */
int check_command(int argc, char **argv);
