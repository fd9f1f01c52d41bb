#include "display/console.h"

#include <linux/kd.h>
#include <linux/major.h>
#include <linux/vt.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

int console_number(void)
{
    struct stat node;
    if (fstat(STDIN_FILENO, &node) != 0 || !S_ISCHR(node.st_mode) ||
        major(node.st_rdev) != TTY_MAJOR || minor(node.st_rdev) > MAX_NR_CONSOLES)
        return 0;
    return (int)minor(node.st_rdev);
}

bool console_is_in_front(void)
{
    struct vt_stat state;
    int number = console_number();
    return !number || ioctl(STDIN_FILENO, VT_GETSTATE, &state) != 0 || state.v_active == number;
}

void console_claim(void)
{
    if (!console_number())
        return;
    struct vt_mode switching = {
        .mode = VT_PROCESS, .relsig = CONSOLE_LEAVE_SIGNAL, .acqsig = CONSOLE_ENTER_SIGNAL};
    /* Setting the mode again would cancel a switch that waits for our answer. But the first time,
     * a mode like ours is left from a crash, and its signals would go nowhere. */
    static bool claimed;
    struct vt_mode current = {0};
    ioctl(STDIN_FILENO, VT_GETMODE, &current);
    if (!claimed || current.mode != VT_PROCESS)
        claimed = ioctl(STDIN_FILENO, VT_SETMODE, &switching) == 0;
    ioctl(STDIN_FILENO, KDSETMODE, KD_GRAPHICS);
    /* Run by hand, nothing would bring the keyboard back after a crash. INVOCATION_ID is no
     * sign of a service: a console's shell inherits it from its getty. */
    if (getenv("NOTIFY_SOCKET"))
        ioctl(STDIN_FILENO, KDSKBMODE, K_OFF);
}

void console_allow_switch(void)
{
    if (console_number())
        ioctl(STDIN_FILENO, VT_RELDISP, 1);
}

void console_restore(void)
{
    if (!console_number())
        return;
    int keyboard = K_OFF;
    ioctl(STDIN_FILENO, KDGKBMODE, &keyboard);
    if (keyboard == K_OFF)
        ioctl(STDIN_FILENO, KDSKBMODE, K_UNICODE);
    ioctl(STDIN_FILENO, KDSETMODE, KD_TEXT);
    ioctl(STDIN_FILENO, VT_SETMODE, &(struct vt_mode){.mode = VT_AUTO});
    /* What was typed at the sign must not reach the shell. A background job would be stopped. */
    if (tcgetpgrp(STDIN_FILENO) == getpgrp())
        tcflush(STDIN_FILENO, TCIFLUSH);
}
