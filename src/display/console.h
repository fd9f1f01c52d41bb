/* The virtual terminal on standard input. Where that is anything else, these do nothing. All may
 * block, as the kernel holds one lock over every console. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Sent once the console is claimed, when someone asks to switch away and on switching back. */
#define CONSOLE_LEAVE_SIGNAL SIGUSR1
#define CONSOLE_ENTER_SIGNAL SIGUSR2

/* Its number; 0 if there is none. */
int console_number(void);
bool console_is_in_front(void);

/* Keeps its text and cursor off the screen. In a service, it also stops taking keys. */
void console_claim(void);
/* Answers CONSOLE_LEAVE_SIGNAL. */
void console_allow_switch(void);
/* Undoes console_claim(), which outlives a crash: a service runs this after it has stopped. */
void console_restore(void);
