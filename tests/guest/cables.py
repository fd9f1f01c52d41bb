"""Plugs screens into the guest's virtio card, and pulls them out.

QEMU takes the size that a VNC viewer asks for as that of a new screen: the card gets another EDID
and raises its interrupt, and the kernel sends a real hotplug event. No size means no screen.
"""
import re
import socket
import struct

from support import wait_until

SET_ENCODINGS, SET_DESKTOP_SIZE, EXTENDED_DESKTOP_SIZE = 2, 251, -308
NO_AUTHENTICATION, SHARED = b"\1", b"\1"


def ask_for_size(guest, size, head):
    with socket.socket(socket.AF_UNIX) as viewer, viewer.makefile("rb") as replies:
        viewer.settimeout(120)
        viewer.connect(str(guest.folder / f"head{head}"))
        viewer.sendall(replies.read(12))
        assert NO_AUTHENTICATION in replies.read(replies.read(1)[0])
        viewer.sendall(NO_AUTHENTICATION)
        assert replies.read(4) == bytes(4)
        viewer.sendall(SHARED)
        replies.read(struct.unpack(">20xI", replies.read(24))[0])
        viewer.sendall(struct.pack(">BxHi", SET_ENCODINGS, 1, EXTENDED_DESKTOP_SIZE))
        viewer.sendall(struct.pack(">BxHHBx8xHH4x", SET_DESKTOP_SIZE, *size, 1, *size))
        # An answer whose reason is 1 is to our request, which has then been passed on.
        while struct.unpack(">4xH10x", replies.read(16)) != (1,):
            replies.read(20)


def plug(guest, size, head=0):
    """Waits for the kernel, which loses a change that comes while it handles the one before."""
    def event_count():
        return guest.run("cat /sys/kernel/uevent_seqnum").stdout

    before = event_count()
    ask_for_size(guest, size, head)
    wait_until(lambda: event_count() != before, "the kernel's event")


def unplug(guest, head=0):
    plug(guest, (0, 0), head)


def watch_events(guest):
    guest.run("(stdbuf -oL udevadm monitor --kernel -s drm >/tmp/events &); "
              "until grep -q KERNEL /tmp/events; do sleep 0.1; done")


def events(guest, action):
    """When the kernel has reported that of a card since watch_events(), in seconds from boot."""
    return [float(at) for at in re.findall(rf"KERNEL\[([\d.]+)\] {action} .*/card\d ",
                                           guest.get("/tmp/events").decode())]
