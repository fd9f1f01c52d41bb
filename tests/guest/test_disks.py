"""The loader against disks that are full, read-only or stalled, under the real service."""
import pytest

from service import Service

STATE = "/var/lib/crawld"
RED, GREEN, BLUE = 0xff0000, 0x00ff00, 0x0000ff

# A FUSE mount that nothing serves: the kernel holds every request, as for a dead file server.
STALL = """import ctypes, os, time
options = b"fd=%d,rootmode=40000,user_id=0,group_id=0,allow_other" % os.open("/dev/fuse", os.O_RDWR)
assert ctypes.CDLL(None).mount(b"stalled", b"/srv/far", b"fuse", 0, options) == 0
time.sleep(3600)
"""


def card(color):
    """Enough different letters for their shapes to need a piece of their own."""
    return ('intro = { logo = "none"; };\n'
            f'messages = ({{ text = "Quick waltz: #{color:06x} BJGSX@&%"; color = "#{color:06x}";'
            ' style = "card"; duration = 3600; });\n')


@pytest.mark.parametrize("spoil, mend, cause", [
    (f"cat /dev/zero >{STATE}/filler; true", f"rm {STATE}/filler", "No space left"),
    (f"mount -o remount,ro {STATE}", f"mount -o remount,rw {STATE}", "Read-only"),
], ids=["full", "read-only"])
def test_bad_disk_costs_only_the_kept_copy(guest, spoil, mend, cause):
    service = Service(guest)
    guest.run(f"mkdir -p {STATE} && mount -t tmpfs -o size=1m small {STATE}")
    service.override("InaccessiblePaths=/var/tmp")
    service.start(card(RED))
    guest.run(spoil)
    service.reload(card(GREEN))
    service.wait_to_show(GREEN)
    assert cause in service.status()["warnings"][0]

    guest.run("systemctl stop crawld")
    guest.run(mend)
    assert service.start("nonsense")["show"] == "kept"
    service.wait_to_show(RED)


def test_stalled_mount_is_a_rejected_reload(guest):
    service = Service(guest)
    service.override("Environment=CRAWLD_LOAD_SECONDS=10")
    service.start(card(RED))
    guest.put("/root/stall.py", STALL)
    guest.run("modprobe fuse && mkdir /srv/far && systemd-run -u stall python3 /root/stall.py && "
              "until grep -q ^stalled /proc/$(systemctl show -P MainPID crawld)/mounts; "
              "do sleep 0.2; done")
    service.reload('messages = ({ file = "/srv/far/news.txt"; });\n', status=1)
    assert "news.txt stalled the loader" in service.status()["last_error"]
    assert service.shows(RED)
    service.reload(card(BLUE))
    service.wait_to_show(BLUE)
