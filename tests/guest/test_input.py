"""Keys, pointers and touch screens, through the kernel and libinput."""
from pathlib import Path

import pytest

import gadget
from service import Service
from support import wait_until

BUS_USB = 3
KEY_POWER, KEY_CHANNELUP, BTN_0 = 116, 402, 256


def letters(extra=""):
    """Still cards leave the guest's one slow processor to the test."""
    cards = ", ".join(f'{{ text = "{text}"; style = "card"; duration = 600; }}' for text in "ABC")
    return f'intro = {{ logo = "none"; }}; sky = {{ stars = 0; }}; messages = ({cards});\n{extra}'


class Gadget:
    """A device that is plugged in while the sign plays."""

    def __init__(self, service, name, bus, *keys):
        self.guest, self.pipe = service.guest, f"/run/{name}"
        self.guest.put("/run/gadget.py", Path(gadget.__file__))
        self.guest.run(f"modprobe uinput; mkfifo {self.pipe}; python3 /run/gadget.py {name} {bus} "
                       f"{' '.join(map(str, keys))} <>{self.pipe} &")
        wait_until(lambda: f"input: {name}" in service.journal(), name)

    def send(self, *reports):
        self.guest.run(f"cat >{self.pipe}",
                       input="".join(" ".join(map(str, report)) + "\n" for report in reports))

    def press(self, key):
        self.send((gadget.EV_KEY, key, 1), (gadget.EV_KEY, key, 0))

    def stroke(self, start, end):
        def at(point):
            return gadget.EV_ABS, gadget.TOUCH_X, point[0], gadget.EV_ABS, gadget.TOUCH_Y, point[1]

        finger = gadget.EV_ABS, gadget.TRACKING_ID
        self.send((*finger, 1, *at(start)), at(end), (*finger, -1))


@pytest.fixture
def service(guest):
    started = Service(guest)
    started.start(letters())
    wait_until(lambda: all(name in started.journal() for name in ("Keyboard", "Tablet")))
    return started


def test_keys_clicks_and_buttons_follow_their_bindings(guest, service):
    guest.press("right")
    service.wait_for(message="B")
    guest.press("left")
    service.wait_for(message="A")
    for event in ({"type": "abs", "data": {"axis": "x", "value": 9000}},
                  {"type": "btn", "data": {"button": "left", "down": True}},
                  {"type": "btn", "data": {"button": "left", "down": False}}):
        guest.qmp("input-send-event", events=[event])
    service.wait_for(paused=True)
    guest.press("spc")
    service.wait_for(paused=False)

    service.reload(letters('input = { next = ["KEY_CHANNELUP"]; pause_seconds = 3; };'))
    Gadget(service, "remote", BUS_USB, KEY_CHANNELUP).press(KEY_CHANNELUP)
    service.wait_for(message="B")
    guest.press("spc")
    service.wait_for(paused=True)
    service.wait_for(paused=False)


def test_swipes_and_taps_are_right_at_every_rotation(service):
    screen = Gadget(service, "glass", BUS_USB)
    leftward = {0: ((700, 500), (300, 500)), 90: ((500, 700), (500, 300)),
                180: ((300, 500), (700, 500)), 270: ((500, 300), (500, 700))}
    for (rotate, (start, end)), corner in zip(leftward.items(),
                                              [(5, 5), (995, 5), (995, 995), (5, 995)]):
        service.reload(letters(f"display = {{ rotate = {rotate}; margin = 0.1; }};"))
        service.wait_for(lambda status: status["outputs"][0]["rotation"] == rotate, message="A")
        screen.stroke(start, end)
        service.wait_for(message="B")
        screen.stroke(end, start)
        service.wait_for(message="A")
        screen.stroke(corner, corner)
        service.wait_for(paused=rotate % 180 == 0)


def test_keyboard_can_do_no_harm_but_the_case_button_powers_off(guest, service):
    pid = service.property("MainPID")
    guest.run("echo 1 >/proc/sys/kernel/sysrq; crawlctl alert Stay")
    plugged = Gadget(service, "plugged", BUS_USB, KEY_POWER, BTN_0)
    wait_until(lambda: "(plugged)" in guest.run("journalctl -u systemd-logind").stdout, "logind")
    plugged.press(KEY_POWER)
    for keys in ("q", "esc", "ctrl c", "ctrl alt f2", "ctrl alt delete", "alt print b", "power"):
        guest.press(*keys.split())
    assert service.status()["alert"]["text"] == "Stay"

    guest.run("crawlctl alert --clear")
    guest.press("right")
    service.wait_for(message="B")
    assert service.property("MainPID") == pid
    assert guest.run("cat /sys/class/tty/tty0/active").stdout == "tty1\n"
    assert "pressed" not in guest.run("journalctl -u systemd-logind").stdout
    guest.qmp("system_powerdown")
    guest.wait_until_off()


def test_keyboard_goes_with_the_display_to_another_console(guest, service):
    def console_hears():
        guest.press("x")
        return "x" in guest.run("cat /dev/vcs9").stdout

    guest.run("sleep 1000 </dev/tty9 & chvt 9")
    wait_until(console_hears, "the other console to get keys", interval=0.3)
    guest.run("chvt 1")
    wait_until(lambda: service.journal().count("Keyboard") == 2)
    service.wait_for(state="playing")
    guest.press("right")
    service.wait_for(message="B")


def test_by_hand_on_a_console_q_quits_even_with_input_redirected(guest):
    guest.put("/run/sign.conf", letters())
    guest.run("(env -u NOTIFY_SOCKET INVOCATION_ID=getty openvt -c 9 -s -w -- sh -c "
              "'crawld -c /run/sign.conf </dev/null 2>/run/sign.log; echo $? >/run/code') &")
    Service(guest).wait_for(state="playing")
    wait_until(lambda: guest.succeeds("grep -q Keyboard /run/sign.log"))
    assert "Unicode" in guest.run("kbd_mode -C /dev/tty9").stdout, "a crash would leave it dead"
    guest.press("q")
    assert wait_until(lambda: guest.run("cat /run/code", status=None).stdout) == "0\n"
