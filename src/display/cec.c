#include "display/cec.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <glob.h>
#include <linux/cec-funcs.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/log.h"
#include "display/worker.h"

/* The root of the HDMI tree. An adapter there is itself a television's input. */
#define TELEVISION_ADDRESS 0x0000
#define CLAIM_LOOKS 60
#define CLAIM_LOOK_US 50000

struct cec {
    struct worker *worker;
    bool wish, unsent;
    /* The worker's. */
    bool on;
    struct fault fault;
};

static bool control(int fd, unsigned long request, void *argument, GError **error)
{
    return ioctl(fd, request, argument) == 0 || fail(error, "%s", g_strerror(errno));
}

/* An adapter that someone has set up is left as it is. The remote's keys are not passed on: its
 * power key would shut the board down. */
static bool join_bus(int fd, struct cec_log_addrs *addresses, GError **error)
{
    if (!control(fd, CEC_ADAP_G_LOG_ADDRS, addresses, error))
        return false;
    if (addresses->num_log_addrs > 0)
        return true;
    *addresses = (struct cec_log_addrs){
        .cec_version = CEC_OP_CEC_VERSION_1_4,
        .num_log_addrs = 1,
        .vendor_id = CEC_VENDOR_ID_NONE,
        .flags = CEC_LOG_ADDRS_FL_ALLOW_UNREG_FALLBACK,
        .osd_name = "crawld",
        .primary_device_type = {CEC_OP_PRIM_DEVTYPE_PLAYBACK},
        .log_addr_type = {CEC_LOG_ADDR_TYPE_PLAYBACK},
        .all_device_types = {CEC_OP_ALL_DEVTYPE_PLAYBACK},
    };
    return control(fd, CEC_ADAP_S_LOG_ADDRS, addresses, error);
}

/* When a screen appears, the kernel claims an address in the background, and until it has one it
 * refuses every message. */
static bool await_claim(int fd, struct cec_log_addrs *addresses, GError **error)
{
    for (int i = 0; i < CLAIM_LOOKS && addresses->log_addr_mask == 0; i++) {
        g_usleep(CLAIM_LOOK_US);
        if (!control(fd, CEC_ADAP_G_LOG_ADDRS, addresses, error))
            return false;
    }
    return true;
}

static bool transmit(int fd, struct cec_msg *message, GError **error)
{
    if (!control(fd, CEC_TRANSMIT, message, error))
        return false;
    return message->tx_status & CEC_TX_STATUS_OK || fail(error, "the television does not answer");
}

static bool tell_television(int fd, bool on, GError **error)
{
    uint16_t position = CEC_PHYS_ADDR_INVALID;
    struct cec_log_addrs addresses;
    if (!control(fd, CEC_ADAP_G_PHYS_ADDR, &position, error))
        return false;
    if (position == TELEVISION_ADDRESS)
        return true;
    if (!join_bus(fd, &addresses, error) ||
        (position != CEC_PHYS_ADDR_INVALID && !await_claim(fd, &addresses, error)))
        return false;

    struct cec_msg message;
    if (addresses.log_addr_mask == 0) {
        /* Nothing is plugged in, or the television hides in standby. Such a one can be woken
         * with no address, and shows up as a new screen. */
        cec_msg_init(&message, CEC_LOG_ADDR_UNREGISTERED, CEC_LOG_ADDR_TV);
        cec_msg_image_view_on(&message);
        if (on)
            transmit(fd, &message, NULL);
        return true;
    }
    cec_msg_init(&message, addresses.log_addr[0], CEC_LOG_ADDR_TV);
    if (!on) {
        cec_msg_standby(&message);
        return transmit(fd, &message, error);
    }
    cec_msg_image_view_on(&message);
    if (!transmit(fd, &message, error))
        return false;
    cec_msg_init(&message, addresses.log_addr[0], CEC_LOG_ADDR_BROADCAST);
    cec_msg_active_source(&message, position);
    return transmit(fd, &message, error);
}

static bool use_adapter(const char *path, bool on, GError **error)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return fail(error, "%s", g_strerror(errno));
    bool told = tell_television(fd, on, error);
    close(fd);
    return told;
}

static void send_to_all(void *data)
{
    struct cec *cec = data;
    g_autoptr(GString) failures = g_string_new(NULL);
    glob_t adapters = {0};
    glob("/dev/cec[0-9]*", 0, NULL, &adapters);
    for (size_t i = 0; i < adapters.gl_pathc; i++) {
        g_autoptr(GError) error = NULL;
        if (!use_adapter(adapters.gl_pathv[i], cec->on, &error))
            g_string_append_printf(failures, "%s: %s; ", adapters.gl_pathv[i], error->message);
    }
    globfree(&adapters);
    if (failures->len > 0)
        fault_raise(&cec->fault, "%sswitch CEC on in the television, or set display.cec = false",
                    failures->str);
    else
        fault_clear(&cec->fault);
}

static void send_wish(void *data)
{
    struct cec *cec = data;
    if (!cec->unsent || worker_is_busy(cec->worker))
        return;
    cec->unsent = false;
    cec->on = cec->wish;
    worker_run(cec->worker, send_to_all, send_wish);
}

void cec_set_power(struct cec *cec, bool on)
{
    cec->wish = on;
    cec->unsent = true;
    send_wish(cec);
}

struct cec *cec_create(void)
{
    struct cec *cec = g_new0(struct cec, 1);
    cec->worker = worker_create("cec", cec);
    return cec;
}

void cec_destroy(struct cec *cec, int64_t deadline_ns)
{
    if (!cec || !worker_settle(cec->worker, deadline_ns))
        return;
    worker_destroy(cec->worker);
    fault_clear(&cec->fault);
    g_free(cec);
}
