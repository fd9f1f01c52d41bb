/* CEC on an adapter that is still claiming its address, a moment that no real one can be held in.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <glib.h>
#include <glob.h>
#include <linux/cec.h>
#include <sys/ioctl.h>

#include "base/clock.h"
#include "display/cec.h"

static struct {
    uint16_t position;
    int looks_until_claimed;
    int sent;
    struct cec_msg messages[4];
} adapter;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int glob(G_GNUC_UNUSED const char *pattern, G_GNUC_UNUSED int flags,
         G_GNUC_UNUSED int (*failed)(const char *, int), glob_t *found)
{
    static char *paths[] = {(char *)"/dev/null", NULL};
    *found = (glob_t){.gl_pathc = 1, .gl_pathv = paths};
    return 0;
}

void globfree(G_GNUC_UNUSED glob_t *found)
{
}

int ioctl(G_GNUC_UNUSED int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);

    bool plugged = adapter.position != CEC_PHYS_ADDR_INVALID;
    bool claiming = plugged && adapter.looks_until_claimed > 0;
    if (request == CEC_ADAP_G_PHYS_ADDR) {
        *(uint16_t *)argument = adapter.position;
    } else if (request == CEC_ADAP_G_LOG_ADDRS) {
        *(struct cec_log_addrs *)argument = (struct cec_log_addrs){
            .num_log_addrs = 1,
            .log_addr = {plugged && !claiming ? CEC_LOG_ADDR_PLAYBACK_1 : CEC_LOG_ADDR_INVALID},
            .log_addr_mask = plugged && !claiming ? CEC_LOG_ADDR_MASK_PLAYBACK : 0,
        };
        adapter.looks_until_claimed--;
    } else if (request == CEC_TRANSMIT && !claiming) {
        ((struct cec_msg *)argument)->tx_status = CEC_TX_STATUS_OK;
        adapter.messages[adapter.sent++] = *(struct cec_msg *)argument;
    } else {
        errno = ENONET;
        return -1;
    }
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void tell(uint16_t position, bool on)
{
    adapter.position = position;
    adapter.looks_until_claimed = 3;
    adapter.sent = 0;
    struct cec *cec = cec_create();
    cec_set_power(cec, on);
    cec_destroy(cec, clock_now_ns() + 60 * NS_PER_SECOND);
}

static void television_that_has_just_appeared_is_told_all_the_same(G_GNUC_UNUSED void **state)
{
    tell(0x1000, true);
    assert_int_equal(adapter.sent, 2);
    assert_int_equal(cec_msg_opcode(&adapter.messages[0]), CEC_MSG_IMAGE_VIEW_ON);
    assert_int_equal(cec_msg_opcode(&adapter.messages[1]), CEC_MSG_ACTIVE_SOURCE);
    tell(0x1000, false);
    assert_int_equal(adapter.sent, 1);
    assert_int_equal(cec_msg_opcode(&adapter.messages[0]), CEC_MSG_STANDBY);
}

static void television_that_hides_in_standby_is_woken_with_no_address(G_GNUC_UNUSED void **state)
{
    tell(CEC_PHYS_ADDR_INVALID, true);
    assert_int_equal(adapter.sent, 1);
    assert_int_equal(cec_msg_initiator(&adapter.messages[0]), CEC_LOG_ADDR_UNREGISTERED);
    assert_int_equal(cec_msg_opcode(&adapter.messages[0]), CEC_MSG_IMAGE_VIEW_ON);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(television_that_has_just_appeared_is_told_all_the_same),
        cmocka_unit_test(television_that_hides_in_standby_is_woken_with_no_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
