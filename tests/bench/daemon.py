#!/usr/bin/python3
"""Times the daemon's start, reload and verbs, and measures its processor share and memory.

Run it on an idle machine, after make: tests/bench/daemon.py [times] [load]
"""
import os
import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in (".", "cli")]
os.environ["CRAWLD_ADAPT"] = "no"

from running import Daemon, proc_field, read_answer  # noqa: E402
from support import ROOT, wait_until  # noqa: E402

MODE, SCAN_OUT_KB = "1920x1080@60", 2 * 1920 * 1080 * 4 // 1024
REPEATS = 9
STEADY_SECONDS = 20


def prose(size, seed):
    chance, words = random.Random(seed), (ROOT / "LICENSE").read_text().split()
    text = "".join(chance.choice(words) + ("\n\n" if chance.random() < 0.02 else " ")
                   for _ in range(size // 2))
    return text[:size]


def text_show(folder, size):
    folder.mkdir()
    (folder / "edited.txt").write_text(prose(size, 1))
    (folder / "crawld.conf").write_text('messages = ({ file = "edited.txt"; });')
    return folder / "crawld.conf"


def large_show(folder):
    """1,000 texts of 1 kB, and 100 photos of 2 megapixels."""
    config = text_show(folder, 1000)
    (folder / "drop").mkdir()
    for number in range(1000):
        (folder / f"drop/{number}.txt").write_text(prose(1000, number))
    for number in range(100):
        grain = Image.frombytes("RGB", (96, 54), random.Random(number).randbytes(96 * 54 * 3))
        grain.resize((1920, 1080), Image.BICUBIC).save(folder / f"drop/{number}0.jpg")
    config.write_text('messages = ({ file = "edited.txt"; }, { folder = "drop"; });')
    return config


def quick_status(daemon):
    """Without the cost of starting crawlctl."""
    try:
        return read_answer(daemon.send(b'{"verb": "status"}'))[0]
    except (FileNotFoundError, ConnectionError):
        return {}


def row(name, daemon, action, before=lambda: None, repeats=REPEATS):
    """Drops are counted until any fade is over."""
    times, dropped = [], 0
    for _ in range(repeats):
        before()
        dropped -= quick_status(daemon).get("dropped", 0)
        began = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - began))
        time.sleep(1 if "edited" in name else 0.1)
        dropped += quick_status(daemon)["dropped"]
    print(f"  {name:46}{statistics.median(times):10.1f}{max(times):10.1f}{dropped:9}", flush=True)


def time_show(title, config):
    def until(condition):
        wait_until(lambda: condition(quick_status(daemon)), interval=0.002, timeout=600)

    def first_frame():
        daemon.spawn()
        until(lambda status: status.get("frames") and status["show"] != "placeholder")

    def stop():
        until(lambda status: not status["loading"])
        daemon.stop()

    def stop_and_forget():
        stop()
        shutil.rmtree(state)

    def edit():
        (config.parent / "edited.txt").write_text(prose(1000, time.time_ns()))

    def fetch_pixels():
        read_answer(daemon.send(b'{"verb": "screenshot"}'))

    def alert_to_frame():
        daemon.ctl("alert", f"Closing at {time.time_ns()}")
        fetch_pixels()

    print(f"{title:48}{'median ms':>10}{'most ms':>10}{'dropped':>9}")
    state = config.parent / "state"
    with Daemon(config, MODE, state) as daemon:
        row("start to first frame, nothing kept", daemon, first_frame, stop_and_forget, 3)
        row("start to first frame, show kept", daemon, first_frame, stop, 5)
        daemon.wait_for(loading=False, in_intro=False)
        row("reload, one text edited", daemon, lambda: daemon.ctl("reload"), edit)
        row("alert, until a frame has it", daemon, alert_to_frame,
            lambda: daemon.ctl("alert", "--clear"))
        for words in ("reload", "reload --dry-run", "alert Closed", "alert --clear", "status",
                      "status --json", "status --prometheus", "next", "previous", "pause", "resume",
                      f"screenshot -o {daemon.folder}/shot.png", "intro", "screen auto"):
            row(words.split(" -o")[0], daemon, lambda: daemon.ctl(*words.split()))
        row("screenshot, before it is made a PNG", daemon, fetch_pixels)


def processor_seconds(pid):
    """Of all its threads, living or not, and of the children that it has reaped."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    children = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    return time.clock_gettime(~pid << 3 | 2) + children


def measure_load(title, config):
    with Daemon(config, MODE, config.parent / "state") as daemon:
        pid = daemon.process.pid
        daemon.wait_for(in_intro=False)
        # At the default speed, the page takes this long to fill with text.
        time.sleep(45)
        before, spent, began = daemon.status(), processor_seconds(pid), time.monotonic()
        time.sleep(STEADY_SECONDS)
        share = (processor_seconds(pid) - spent) / (time.monotonic() - began)
        after = daemon.status()
        resident = sum(proc_field(f"/proc/{each}/status", "VmRSS")
                       for each in [pid, *daemon.children()]) - SCAN_OUT_KB
        print(f"  {title:16}{share:9.2%} of a core{resident / 1024:8.1f} MiB resident"
              f"{after['frames'] - before['frames']:7} frames"
              f"{after['dropped'] - before['dropped']:4} dropped", flush=True)


def main(parts):
    print(f"Headless at {MODE}; load average {os.getloadavg()[0]:.2f}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "times" in parts:
            time_show("1 kB of text", text_show(folder / "small", 1000))
            time_show("1,000 texts and 100 photos", large_show(folder / "large"))
        if "load" in parts:
            print(f"Steady state over {STEADY_SECONDS} s, without the scan-out buffers")
            measure_load("1 kB of text", text_show(folder / "kB", 1000))
            measure_load("1 MB of text", text_show(folder / "MB", 1000000))


if __name__ == "__main__":
    main(sys.argv[1:] or ["times", "load"])
