"""Modes, several screens, the console and power, on a real kernel."""
import io

import numpy as np
import pytest

import cables
from screens import CARD, CRAWL, VGA
from support import near, read_picture, wait_until


def assert_paused_crawl_is_what_a_whole_redraw_gives(screens):
    screens.guest.run("crawlctl pause")

    def compare():
        screens.guest.run("crawlctl pause && crawlctl screenshot -o /tmp/shot.png")
        shot = read_picture(io.BytesIO(screens.guest.get("/tmp/shot.png")))
        return shot.any() and np.array_equal(screens.guest.screendump(), shot)
    wait_until(compare, "the screen to equal the screenshot")
    screens.guest.run("crawlctl resume")


@pytest.mark.parametrize("backend", ["atomic", "legacy"])
def test_the_show_is_paced_and_exact_and_sleeps(guest, screens, backend):
    if backend == "legacy":
        screens.fault("no-atomic")
    screens.play(messages=CRAWL, shim=backend == "legacy")
    screens.await_crawl()
    status = screens.await_frames(30)
    output, = status["outputs"]
    assert (output["backend"], output["width"], output["height"]) == (backend, *VGA)
    # This card has no vertical blank, and would complete thousands of flips a second.
    assert status["frames"] <= output["refresh_hz"] * (status["uptime_seconds"] + 1)
    assert_paused_crawl_is_what_a_whole_redraw_gives(screens)

    power = "cat /sys/class/drm/card*-Virtual-1/dpms"
    guest.run("crawlctl screen off")
    wait_until(lambda: guest.run(power).stdout == "Off\n", "power off")
    wakes = f"cat /proc/{screens.pid()}/task/*/status | awk '/^vol/ {{n += $2}} END {{print n}}'"
    wait_until(lambda: guest.succeeds(f"a=$({wakes}); sleep 1; (($({wakes}) - a < 3))"),
               "a second with no frames")
    guest.run("crawlctl screen on")
    screens.await_crawl()
    assert guest.run(power).stdout == "On\n"


def test_the_console_never_shows_through_and_returns_after_an_exit_or_a_crash(guest, screens):
    def await_console():
        guest.run(r"printf '\033[45m\033[2J' >/dev/tty1")
        wait_until(lambda: near(guest.screendump(), 0xAA00AA).mean() > 0.5, "the console")
        assert "Unicode" in guest.run("kbd_mode -C /dev/tty1").stdout

    screens.play()
    screens.await_card()
    guest.run("echo text >/dev/tty1; echo '<0>an emergency' >/dev/kmsg; sleep 0.3")
    assert np.array_equal(guest.screendump(), screens.expected())

    pid = screens.pid()
    guest.run(r"printf '\033[46m\033[2J' >/dev/tty9; chvt 9")
    wait_until(lambda: near(guest.screendump(), 0x00AAAA).mean() > 0.5, "the other console")
    assert "chvt" in screens.await_state("waiting", "another console")["remedy"]
    assert "crawld" not in guest.run("cat /sys/kernel/debug/dri/?/clients").stdout
    guest.run("chvt 1")
    screens.await_card()
    assert screens.pid() == pid

    guest.run("systemctl stop crawld")
    await_console()
    screens.override("Restart=no")
    screens.play()
    screens.await_card()
    guest.run(f"kill -9 {screens.pid()}")
    wait_until(lambda: guest.succeeds("systemctl is-failed crawld"), "the crash")
    await_console()


def test_each_screen_has_its_own_mode_turn_margin_messages_and_tile(guest, screens):
    def await_screen(connector, size, **screen):
        screens.await_picture(screens.expected(size, "--screen", connector), **screen)

    screens.play()
    cables.plug(guest, (720, 400), head=1)
    screens.add_bochs()
    screens.await_card()
    screens.await_card((720, 400), head=1)
    screens.await_card((800, 600), device="bochs")

    screens.change("""messages = ["card"]; screens = (
        { connector = "Virtual-1"; messages = ["crawl"]; },
        { connector = "Virtual-2"; rotate = 90; margin = 0.1; },
        { connector = "Virtual-3"; mode = "640x480"; rotate = 180; });""", f"{CARD}, {CRAWL}")
    screens.await_crawl()
    await_screen("Virtual-2", (720, 400), head=1)
    await_screen("Virtual-3", VGA, device="bochs")

    screens.change("""mode = "640x480"; screens = (
        { connector = "Virtual-1"; wall = { columns = 2; column = 1; }; },
        { connector = "Virtual-2"; enabled = false; },
        { connector = "Virtual-3"; wall = { columns = 2; column = 2; }; });""")
    tiles = [screens.expected(VGA, "--screen", name) for name in ("Virtual-1", "Virtual-3")]
    screens.await_picture(tiles[0])
    screens.await_picture(tiles[1], device="bochs")
    status = screens.await_state("playing")
    assert sorted(output["state"] for output in status["outputs"]) == ["off", "playing", "playing"]
    assert guest.run("cat /sys/class/drm/card*-Virtual-2/enabled").stdout == "disabled\n"

    screens.change('screens = ({ connector = "HDMI-A-1"; });')
    screens.await_state("degraded", "HDMI-A-1 is not connected")
    assert np.array_equal(np.hstack(tiles), screens.expected((1280, 480)))
    screens.change('mode = "123x45";')
    screens.await_state("degraded", "does not offer")
    screens.await_card()


def test_crawld_outputs_lists_what_is_there_and_what_would_be_chosen(guest, screens):
    guest.run("modprobe vgem")
    screens.write("rotate = 90;")
    listing = guest.run("CRAWLD_ADAPT=no crawld outputs").stdout
    for line in ("Virtual-1: connected; would play at 640x480@", "turned by 90", "(preferred)",
                 "Virtual-2: not connected", "cannot drive a screen", "Virtio Keyboard (keyboard)"):
        assert line in listing
    assert "group video" in guest.run("runuser -u nobody crawld outputs", status=1).stderr
    result = guest.run("crawld outputs -c /missing.conf")
    assert "would play" in result.stdout and "default settings" in result.stderr

    screens.play()
    screens.await_state("playing")
    result = guest.run("crawld outputs", status=1)
    assert "Virtual-1: connected" in result.stdout
    assert "another program controls" in result.stderr


def test_auto_steps_down_from_4k_on_a_slow_board_and_a_set_mode_overrides_it(guest, screens):
    """An emulated processor is such a board."""
    cables.plug(guest, (3840, 2160))
    screens.play(adapt=True)
    output, = screens.wait_for(lambda status: status["frames"])["outputs"]
    assert output["width"] < 3840 and output["refresh_hz"] >= 49.5
    assert output["width"] / output["height"] == pytest.approx(16 / 9, rel=0.02)
    screens.change('mode = "3840x2160";')
    wait_until(lambda: guest.screendump().shape == (2160, 3840, 3), "4K", interval=0.5)


def test_panels_that_the_kernel_calls_sideways_are_upright(guest, screens):
    """The kernel's options say that Virtual-4 is right side up, and Virtual-5 left side up."""
    screens.play('mode = "640x480";')
    for count, name in enumerate(("plain", "right", "left"), start=2):
        screens.add_bochs(name)
        screens.await_state("playing", screens=count)
    portrait, landscape = screens.expected(VGA[::-1]), screens.expected(VGA)
    screens.await_picture(np.rot90(portrait, -1), device="right")
    screens.await_picture(np.rot90(portrait, 1), device="left")
    screens.change('mode = "640x480"; rotate = 270;')
    screens.await_picture(landscape, device="right")


def test_the_television_follows_over_cec(guest, screens):
    def heard(message, times):
        return guest.run("cat /tmp/bus").stdout.count(message) >= times

    wake, standby = "to TV (4 to 0): IMAGE_VIEW_ON", "to TV (4 to 0): STANDBY"
    guest.run("modprobe vivid num_inputs=1 input_types=3 num_outputs=1 output_types=1 "
              "node_types=0x101 && udevadm settle && cec-ctl -d0 --tv && "
              "(stdbuf -oL cec-ctl -d0 --monitor >/tmp/bus &)")
    wait_until(lambda: heard("Event", 1), "the monitor")
    screens.play()
    wait_until(lambda: heard(wake, 1) and heard("(4 to 15): ACTIVE_SOURCE", 1), "the wake-up")
    guest.run("crawlctl screen off")
    wait_until(lambda: heard(standby, 1), "standby")
    guest.run("crawlctl screen on")
    wait_until(lambda: heard(wake, 2), "the second wake-up")

    screens.change("cec = false;")
    guest.run("crawlctl screen off; sleep 1")
    assert not heard(standby, 2)
    assert "/dev/cec" not in screens.journal()
