"""Cables, cards and other programs come and go; one process plays throughout."""
import time

import cables
from screens import CRAWL, VGA
from support import wait_until

# The C library's heaps settle within this. One lost buffer would be far more.
SLACK_KIB = 1024


def test_a_cable_that_is_out_at_boot_or_pulled_often_costs_nothing(guest, screens, times=6):
    cables.plug(guest, VGA)  # QEMU passes on changes only, and starts out with no size.
    cables.unplug(guest)
    screens.play()
    assert "cable" in screens.await_state("waiting", "no screen is connected")["remedy"]
    pid = screens.pid()
    sizes = VGA, (720, 400)
    pictures = [screens.expected(size) for size in sizes]
    usage, memory = None, []
    for turn in range(times):
        cables.plug(guest, sizes[turn % 2])
        screens.await_picture(pictures[turn % 2])
        usage = usage or screens.usage()
        memory.append(screens.heap_kib())
        cables.unplug(guest)
        screens.await_state("waiting", "no screen is connected")
    cables.plug(guest, VGA)
    screens.await_picture(pictures[0])
    wait_until(lambda: screens.usage() == usage, "the same use of resources")
    assert screens.pid() == pid
    print(f"heap after each replug, in KiB: {memory}")
    assert min(memory[-2:]) < max(memory[:times // 2]) + SLACK_KIB

    # Some screens look unplugged whenever they have no signal.
    guest.run("crawlctl screen off")
    cables.unplug(guest)
    screens.await_state("asleep", screens=0)
    assert screens.journal().count("unplugged") == times


def test_cards_may_come_late_vanish_and_be_replaced(guest, screens, times=2):
    screens.virtio("unbind")
    guest.run("modprobe vgem")
    screens.play(messages=CRAWL)
    screens.await_state("waiting", "no display device")
    pid = screens.pid()
    usage = None
    for _ in range(times):
        screens.add_bochs()
        screens.await_crawl(device="bochs")
        usage = usage or screens.usage()
        screens.remove_bochs()
        screens.await_state("waiting", "no display device")

    # As at boot, where the real driver arrives before the firmware's card has gone.
    screens.add_bochs()
    screens.await_crawl(device="bochs")
    screens.virtio("bind")
    screens.remove_bochs()
    screens.await_crawl()
    output, = screens.await_state("playing", screens=1)["outputs"]
    assert output["device"] != "/dev/dri/card0", "that is the card with no connectors"
    wait_until(lambda: screens.usage() == usage, "the same use of resources")
    assert screens.pid() == pid


def start_splash(guest):
    guest.run("systemd-run -u splash sh -c 'exec sleep 600 3<>/dev/dri/card0'")
    wait_until(lambda: guest.succeeds("grep sleep /sys/kernel/debug/dri/0/clients"), "the splash")


def test_the_picture_appears_once_a_boot_splash_lets_go(guest, screens):
    start_splash(guest)
    screens.play()
    status = screens.await_state("waiting", "another program controls")
    assert "desktop" in status["remedy"] and status["frames"] == 0
    guest.run("sleep 1.2; systemctl stop splash")
    screens.await_card()
    screens.await_state("playing")
    assert screens.journal().count("another program controls") == 1

    # A sign that boots outside its hours must not be left lit.
    guest.run("systemctl stop crawld")
    start_splash(guest)
    screens.play()
    guest.run("crawlctl screen off; sleep 1; systemctl stop splash")
    wait_until(lambda: guest.succeeds("grep Off /sys/class/drm/card0-Virtual-1/dpms"), "power off")


def test_the_picture_returns_after_suspend(guest, screens):
    """On bochs, since virtio's driver cannot resume."""
    screens.virtio("unbind")
    screens.add_bochs()
    screens.play(shim=True)
    screens.await_card((800, 600), device="bochs")
    pid = screens.pid()
    guest.run("(sleep 0.2; echo mem >/sys/power/state) >/dev/null 2>&1 &")
    wait_until(lambda: guest.state() == "suspended", "suspend")
    time.sleep(2)  # The hardware clock, which times the suspend, counts whole seconds.
    guest.qmp("system_wakeup")
    screens.await_log("shim: on", times=2)
    screens.await_card((800, 600), device="bochs")
    assert screens.pid() == pid


def test_vkms_is_followed_refresh_by_refresh_across_reloads(guest, screens):
    screens.virtio("unbind")
    guest.run("modprobe vkms")
    screens.play('mode = "640x480@60";', CRAWL, shim=True)
    screens.await_state("playing")
    for turn in range(2):
        screens.change('mode = "640x480@60";', CRAWL.replace("hall", f"hall {turn}"))
        status = screens.await_frames(30)
    # How many are dropped depends on the host; soak_screens.py rules the host out.
    assert status["frames"] <= 60 * (status["uptime_seconds"] + 1)
    assert screens.journal().count("shim: on") == 1
