"""Boards with no KMS driver, and framebuffers chosen by name."""
import struct

import numpy as np

from screens import CRAWL, VGA
from support import wait_until

# Gets the layout, changes the fields given as INDEX=VALUE, and writes it to standard output.
LAYOUT = """
import array, fcntl, sys
layout = array.array("I", [0] * 40)
with open(sys.argv[1], "rb") as device:
    fcntl.ioctl(device, 0x4600, layout)
    for change in sys.argv[2:]:
        index, value = map(int, change.split("="))
        layout[index] = value
    if sys.argv[2:]:
        fcntl.ioctl(device, 0x4601, layout)
sys.stdout.buffer.write(layout)
"""
WIDTH, HEIGHT, VIRTUAL_WIDTH, VIRTUAL_HEIGHT, Y_OFFSET, BITS, RED = 0, 1, 2, 3, 5, 6, 8
ALPHA_BITS = 18


def layout_of(guest, changes=None):
    words = " ".join(f"{index}={value}" for index, value in (changes or {}).items())
    return struct.unpack("40I", guest.run(f"python3 -IS - /dev/fb0 {words}", input=LAYOUT,
                                          text=False).stdout)


def read_page(guest, layout, page=0):
    """One page of /dev/fb0, decoded as its driver describes it."""
    pitch = int(guest.run("cat /sys/class/graphics/fb0/stride").stdout)
    raw = guest.run(f"dd if=/dev/fb0 bs={pitch * layout[HEIGHT]} skip={page} count=1",
                    text=False).stdout
    size = layout[BITS] // 8
    rows = np.frombuffer(raw, np.uint8).reshape(-1, pitch)[:, :layout[WIDTH] * size]
    pixels = rows.reshape(layout[HEIGHT], -1, size).astype(int) @ (256 ** np.arange(size))
    *colors, alpha = [(pixels >> shift) % 2 ** bits * 255 // (2 ** bits - 1) if bits else 255
                      for shift, bits in (layout[RED + 3 * channel:][:2] for channel in range(4))]
    return np.dstack([color * alpha // 255 for color in colors])


def test_a_board_without_kms_plays_in_any_depth_stride_and_channel_order(guest, screens):
    screens.virtio("unbind")
    guest.run("modprobe vfb vfb_enable=1 videomemorysize=600000")
    screens.play()
    screens.await_state("waiting", "8 bits")
    size = 322, 240
    picture = screens.expected(size).astype(int)
    # Two pages fit in 16 and 24 bits, but not in 32.
    for bits, pages in (16, 2), (24, 2), (32, 1):
        guest.run("crawlctl screen off")
        wait_until(lambda: not guest.succeeds(f"grep /dev/fb0 /proc/{screens.pid()}/maps"), "dark")
        layout = layout_of(guest, {WIDTH: size[0], HEIGHT: size[1], VIRTUAL_WIDTH: 350,
                                   VIRTUAL_HEIGHT: size[1], BITS: bits})
        assert layout[RED] == 0, "this driver puts red first"
        assert bits < 32 or layout[ALPHA_BITS] == 8
        guest.run("crawlctl screen on")

        def matches():
            now = layout_of(guest)
            shown = read_page(guest, now, now[Y_OFFSET] // size[1])
            return (now[VIRTUAL_HEIGHT] == pages * size[1]
                    and np.abs(shown - picture).max() <= (9 if bits == 16 else 0))
        wait_until(matches, f"the card in {bits} bits")
    assert screens.await_state("playing")["outputs"][0]["backend"] == "fbdev"

    # The real driver comes late.
    screens.virtio("bind")
    screens.await_card()
    assert screens.await_state("playing", screens=1)["outputs"][0]["backend"] == "atomic"


def test_a_framebuffer_is_chosen_by_name_and_kept_free_of_the_console(guest, screens):
    screens.play(messages=CRAWL)
    screens.await_crawl()
    screens.change('device = "/dev/fb0";', CRAWL)
    screens.wait_for(lambda status: [each["backend"] for each in status["outputs"]] == ["fbdev"],
                     state="playing")
    screens.await_crawl()
    screens.change('device = "/dev/fb0";')
    screens.await_card()
    guest.run("echo text >/dev/tty1; echo '<0>an emergency' >/dev/kmsg; sleep 0.5")
    assert np.array_equal(guest.screendump(), screens.expected(VGA))
