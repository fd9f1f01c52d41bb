"""Times `crawld render` to each format: /usr/bin/python3 tests/bench/export.py [CRAWLD [CONFIG]]"""
import os
import subprocess
import sys
import tempfile
import time

JOBS = [
    ("x.png", "--size 1920x1080 --at 30"),
    ("x.png", "--size 3840x2160 --at 30"),
    ("x.png", "--sheet"),
    ("-", "--size 1920x1080 --from 25 --to 35 --fps 60"),
    ("x.gif", "--from 25 --to 35"),
    ("x.mp4", "--size 1280x720 --from 25 --to 30"),
    ("x.webm", "--size 1280x720 --from 25 --to 30"),
]


def measure(command):
    """Seconds on the clock and of processor time, ffmpeg's included."""
    before, start = os.times(), time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def main(crawld="build/crawld", config="etc/crawld/crawld.conf"):
    with tempfile.TemporaryDirectory() as folder:
        for name, options in JOBS:
            output = name if name == "-" else f"{folder}/{name}"
            command = [crawld, "render", "-c", config, *options.split(), "-o", output]
            clock, processor = min(measure(command) for _ in range(3))
            print(f"{name:7} {options:45} {clock:6.3f} s, {processor:5.2f} s of processor time")


if __name__ == "__main__":
    main(*sys.argv[1:])
