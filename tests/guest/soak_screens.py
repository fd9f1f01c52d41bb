"""The long runs on screens, for `make soak`. They also print how soon the picture came back."""
import re
import statistics

import cables
import machine
import test_hotplug
from screens import CRAWL

TRACING = "/sys/kernel/debug/tracing"
RELOADS = 20


def print_delays(screens, what, event):
    """From the kernel's last such event to the daemon's word that a flip has completed."""
    events = cables.events(screens.guest, event)
    pictures = re.findall(r"\[ *([\d.]+)\].* playing at", screens.journal("-o short-monotonic"))
    delays = [min(float(picture) - at for at in events if at < float(picture))
              for picture in pictures]
    print(f"\n{what}: {len(delays)} pictures, after {statistics.median(delays):.3f} s at the "
          f"median and {max(delays):.3f} s at worst")


def test_100_replugs(guest, screens):
    cables.watch_events(guest)
    test_hotplug.test_a_cable_that_is_out_at_boot_or_pulled_often_costs_nothing(guest, screens, 100)
    print_delays(screens, "replugs", "change")


def test_20_card_removals(guest, screens):
    cables.watch_events(guest)
    test_hotplug.test_cards_may_come_late_vanish_and_be_replaced(guest, screens, 20)
    print_delays(screens, "new cards", "add")


def test_vkms_flips_on_every_refresh_across_reloads(guest, screens, monkeypatch):
    """This machine's clock counts its instructions, one a nanosecond, so the host's load cannot
    drop a frame. The kernel, not the daemon, says on which refresh each flip landed."""
    monkeypatch.setattr(machine, "HARDWARE", [*machine.HARDWARE, "-icount", "shift=0,sleep=off"])
    guest.reboot()
    screens.virtio("unbind")
    # Every 10 s khugepaged would take this one core for a whole refresh.
    guest.run("echo never >/sys/kernel/mm/transparent_hugepage/enabled")
    # The clock would run on while the daemon's code was paged in from the host's disk.
    guest.run("modprobe vkms && cat /usr/bin/crawld $(ldd /usr/bin/crawld | grep -o '/[^ ]*') "
              ">/dev/null")
    screens.play('mode = "1920x1080@60";', CRAWL, adapt=True)
    screens.await_state("playing")
    # The boot leaves ten of these, and their exit takes this one core for a whole refresh.
    guest.run("while pgrep udev-worker; do sleep 0.5; done", timeout=machine.PATIENCE)
    before = screens.await_frames(60)
    guest.run(f"cd {TRACING} && echo 1 >events/drm/drm_vblank_event_delivered/enable")
    for turn in range(RELOADS):
        screens.change('mode = "1920x1080@60";', CRAWL.replace("hall", f"hall {turn}"))
        guest.run("sleep 1")
    trace = guest.run(f"cd {TRACING} && echo 0 >tracing_on && cat trace").stdout
    after = screens.status()

    flips = [(float(at), int(refresh))
             for at, refresh in re.findall(r"([\d.]+): drm_vblank_event.* seq=(\d+)", trace)]
    (start, first), (end, last) = flips[0], flips[-1]
    rate = (len(flips) - 1) / (end - start)
    print(f"\nvkms: {len(flips)} flips on {last - first + 1} refreshes, {rate:.2f} a second, "
          f"across {RELOADS} reloads")
    assert after["generation"] == before["generation"] + RELOADS
    assert [refresh for _, refresh in flips] == list(range(first, last + 1))
    assert len(flips) >= 60 * RELOADS and 59.9 < rate < 60.1
    assert after["dropped"] == before["dropped"]
