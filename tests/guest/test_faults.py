"""Faults of drivers and screens that no virtual card has; tests/shim/faults.c supplies them."""
import re

import cables
from screens import CRAWL, VGA
from support import wait_until

HD = 1280, 720


def modesets(screens):
    return re.findall("shim: (on|off)", screens.journal())


def test_failed_and_lost_flips_are_reported_once_and_recovered_from(screens):
    screens.play(messages=CRAWL, shim=True)
    screens.await_crawl()
    screens.fault("busy-flips", 2)
    screens.await_log("shim: busy 2")
    screens.await_crawl()
    assert modesets(screens) == ["on"], "a passing fault must not blank the screen"

    for fault, reason in ("failing-flips", "cannot flip"), ("lost-events", "never completed"):
        screens.fault(fault)
        screens.await_state("waiting", reason)
        screens.await_log("shim: on", modesets(screens).count("on") + 2)
        assert screens.status()["state"] == "waiting", "a modeset alone is not a picture"
        screens.mend(fault)
        screens.await_state("playing")
        screens.await_crawl()
        assert screens.journal().count(reason) == 1


def test_a_bad_link_and_a_replug_too_quick_to_see_each_get_a_full_modeset(guest, screens):
    cables.plug(guest, VGA)
    screens.play(shim=True)
    screens.await_card()
    screens.fault("bad-link")
    guest.run("udevadm trigger -s drm -c change")
    wait_until(lambda: modesets(screens)[:3] == ["on", "off", "on"], "a modeset")
    screens.await_card()
    screens.mend("bad-link")

    screens.fault("hung-probe", 0)
    guest.run("udevadm trigger -s drm -c change")
    screens.await_log("shim: hung-probe")
    guest.run("sleep 5")  # An event sooner after a modeset is taken for the screen's answer to it.
    before = len(modesets(screens))
    cables.watch_events(guest)
    cables.unplug(guest)
    wait_until(lambda: len(cables.events(guest, "change")) >= 1, "the first event")
    cables.plug(guest, VGA)
    wait_until(lambda: len(cables.events(guest, "change")) >= 2, "the second event")
    screens.mend("hung-probe")
    wait_until(lambda: modesets(screens)[before:][:2] == ["off", "on"], "another modeset")
    screens.await_card()
    assert "unplugged" not in screens.journal()


def test_the_mode_is_the_best_that_screen_and_card_allow_at_the_time(guest, screens):
    cables.plug(guest, HD)
    screens.fault("no-edid")
    screens.play(shim=True)
    screens.await_card((1024, 768))
    screens.mend("no-edid")
    screens.await_card(HD)

    for fault, number, reason in ("most-pixels", 500000, "memory"), ("refused-width", 1280, "mode"):
        screens.fault(fault, number)
        guest.run("crawlctl screen off")
        wait_until(lambda: modesets(screens)[-1] == "off", "power off")
        guest.run("crawlctl screen on")
        status = screens.await_state("degraded", "give up 1280x720")
        assert reason in status["reason"]
        size = status["outputs"][0]["width"], status["outputs"][0]["height"]
        assert size[0] < HD[0]
        screens.await_card(size)
        screens.mend(fault)


def test_a_mode_that_was_given_up_returns_when_another_screen_goes_dark(guest, screens):
    cables.plug(guest, HD)
    cables.plug(guest, VGA, head=1)
    screens.fault("refused-width", HD[0])
    screens.play(shim=True)
    screens.await_card(head=1)
    screens.await_state("degraded", "give up 1280x720")
    screens.mend("refused-width")
    cables.unplug(guest, head=1)
    screens.await_card(HD)
    screens.await_state("playing")


def test_another_name_for_the_same_card_does_not_disturb_it(guest, screens):
    screens.play(shim=True)
    screens.await_card()
    path = guest.run("ls /dev/dri/by-path/*-card").stdout.strip()
    screens.change(f'device = "{path}";', CRAWL)
    screens.await_crawl()
    assert modesets(screens) == ["on"]
    assert "another program" not in screens.journal()


def test_no_keyboard_is_taken_before_the_display_is_known_to_be_free(guest, screens):
    screens.fault("hung-probe", 0)
    screens.play(shim=True)
    screens.await_log("shim: hung-probe")
    screens.await_state("waiting", "looking for screens")
    assert "/dev/input" not in guest.run(f"sleep 1; ls -l /proc/{screens.pid()}/fd").stdout
    screens.mend("hung-probe")
    screens.await_log("Keyboard")


def test_a_hung_screen_or_probe_stalls_no_other(guest, screens):
    screens.play(messages=CRAWL, shim=True)
    screens.await_crawl()
    screens.fault("hung-probe", 1)
    screens.fault("hung-modeset", 1)
    screens.add_bochs()
    for fault in "hung-probe", "hung-modeset":
        screens.await_log(f"shim: {fault}")
        screens.await_frames()
        screens.mend(fault)
    screens.await_crawl(device="bochs")

    screens.fault("hung-flip", 1)
    screens.await_state("degraded", "Virtual-3: the driver does not answer")
    screens.await_crawl()
    guest.run("systemctl stop crawld")
    assert screens.property("Result") == "success"


def test_a_slow_small_panel_gets_16_bits_damage_clips_and_an_even_lower_rate(guest, screens):
    screens.virtio("unbind")
    guest.run("modprobe vkms")
    screens.fault("spi-panel")
    screens.play('mode = "640x480"; margin = 0.1;', CRAWL, shim=True)
    screens.await_log("shim: clip", 20)
    assert "format=RG16" in guest.run("cat /sys/kernel/debug/dri/?/state").stdout
    first, *_, last = [[int(edge) for edge in clip.split()]
                       for clip in re.findall("shim: clip (.*)", screens.journal())]
    assert first == [0, 0, *VGA]
    assert 0 < last[0] < last[2] < VGA[0] and 0 < last[1] < last[3] < VGA[1]

    guest.run("systemctl stop crawld; echo 0 >/sys/class/vtconsole/vtcon1/bind")
    screens.mend("spi-panel")
    screens.virtio("bind")
    screens.fault("slow-flips", 20)
    screens.play(f'device = "/dev/dri/card{screens.card_of("virtio-pci")}";', CRAWL, shim=True,
                 adapt=True)
    output, = screens.await_state("degraded", "cannot keep up")["outputs"]
    assert output["frame_hz"] <= output["refresh_hz"] / 2
