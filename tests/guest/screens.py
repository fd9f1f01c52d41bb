"""The service in a guest, judged by what its screens show."""
import numpy as np
import pytest
from PIL import Image

from service import CONFIG, Service
from support import BUILD, near, wait_until

YELLOW = 0xFFD54E
VGA = 640, 480
# Every corner of the card differs, so a turned, mirrored or shifted picture shows.
CORNERS = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 255)]], np.uint8)
PLAIN = 'intro = { logo = "none"; }; sky = { stars = 0; };'
CARD = '{ name = "card"; image = "corners.png"; style = "card"; duration = 86400; }'
CRAWL = '{ name = "crawl"; text = "%s"; color = "#ffd54e"; speed = 200; }' % (
    "Tours leave every hour from the great hall. " * 40)


class Screens(Service):
    def __init__(self, guest, render, folder):
        super().__init__(guest)
        self.render, self.config, self.slot = render, None, 32
        picture = folder / "corners.png"
        Image.fromarray(CORNERS.repeat(120, 0).repeat(160, 1)).save(picture)
        guest.put("/etc/crawld/corners.png", picture)

    def write(self, display="", messages=CARD):
        self.config = f"{PLAIN} display = {{ {display} }}; messages = ({messages});\n"
        self.guest.put(CONFIG, self.config)

    def play(self, display="", messages=CARD, shim=False, adapt=False):
        self.write(display, messages)
        settings = f"CRAWLD_ADAPT={'yes' if adapt else 'no'}"
        if shim:
            self.guest.put("/usr/lib/faults.so", BUILD / "tests/shim/faults.so")
            settings += " LD_PRELOAD=/usr/lib/faults.so"
        self.guest.run(f"systemctl set-environment {settings} && systemctl start crawld")

    def change(self, display="", messages=CARD):
        self.write(display, messages)
        self.guest.run("crawlctl reload")

    def fault(self, name, number=0):
        self.guest.run(f"mkdir -p /run/faults && echo {number} >/run/faults/.new && "
                       f"mv /run/faults/.new /run/faults/{name}")

    def mend(self, name):
        self.guest.run(f"rm /run/faults/{name}")

    def await_state(self, state, reason="", screens=None):
        return self.wait_for(
            lambda status: status["state"] == state and reason in (status["reason"] or "")
            and screens in (None, len(status["outputs"])))

    def await_frames(self, count=10, index=0):
        target = self.status()["outputs"][index]["frames"] + count
        return self.wait_for(lambda status: status["outputs"][index]["frames"] >= target)

    def expected(self, size=VGA, *options):
        """The card as the config lays it on a panel."""
        return self.render(self.config, *options, at=5, size=size)

    def await_picture(self, picture, **screen):
        assert picture.any()
        wait_until(lambda: np.array_equal(self.guest.screendump(**screen), picture),
                   f"the picture on {screen or 'the screen'}")

    def await_card(self, size=VGA, **screen):
        self.await_picture(self.expected(size), **screen)

    def await_crawl(self, **screen):
        """Until the screen has shown three different frames of text."""
        seen = set()

        def look():
            picture = self.guest.screendump(**screen)
            if near(picture, YELLOW).sum() > 100:
                seen.add(picture.tobytes())
            return len(seen) >= 3
        wait_until(look, "a moving crawl")

    def await_log(self, line, times=1):
        wait_until(lambda: self.journal().count(line) >= times, f"{line!r} in the journal")

    def pid(self):
        return int(self.property("MainPID"))

    def card_of(self, driver):
        """Its number, which changes from boot to boot."""
        path = self.guest.run(f"ls -d /sys/bus/pci/drivers/{driver}/*/drm/card*").stdout
        return int(path.split("card")[-1])

    def add_bochs(self, name="bochs"):
        """QEMU aborts if this kind of card returns to a slot that it has left."""
        self.slot -= 1
        self.guest.qmp("device_add", driver="bochs-display", id=name, addr=f"{self.slot:x}",
                       xres=800, yres=600)

    def remove_bochs(self):
        self.guest.qmp("device_del", id="bochs")
        wait_until(lambda: all(child["name"] != "bochs" for child in
                               self.guest.qmp("qom-list", path="/machine/peripheral")),
                   "the card to leave")

    def virtio(self, verb):
        """`verb` is bind or unbind."""
        self.guest.run("cd /sys/bus/virtio && basename $(dirname $(grep -l 0x0010 "
                       f"devices/*/device)) >drivers/virtio_gpu/{verb}")

    def heap_kib(self):
        return int(self.guest.run("grep RssAnon /proc/$(pidof -s crawld)/status").stdout.split()[1])

    def usage(self):
        """What must not grow: descriptors, mappings of cards, threads, and framebuffers."""
        pid = self.pid()
        return self.guest.run(
            f"ls /proc/{pid}/fd | wc -l; grep -c /dev/dri /proc/{pid}/maps; "
            f"cat /proc/{pid}/task/*/comm | grep -c ^screen; "
            "cat /sys/kernel/debug/dri/?/framebuffer | grep -c ^framebuffer").stdout.split()


@pytest.fixture
def screens(guest, render, tmp_path):
    return Screens(guest, render, tmp_path)
