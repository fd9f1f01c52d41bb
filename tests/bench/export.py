"""Times `crawld render` and `check`. Run it on an idle machine, after make."""
import os
import subprocess
import tempfile
import time
from pathlib import Path

from daemon import large_show
from support import BUILD, ROOT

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


def row(title, command):
    clock, processor = min(measure([BUILD / "crawld", *command]) for _ in range(3))
    print(f"  {title:53} {clock:6.3f} s, {processor:5.2f} s of processor time", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        for title, config in (("The shipped show", ROOT / "etc/crawld/crawld.conf"),
                              ("1,000 texts and 100 photos", large_show(Path(folder, "large")))):
            print(title)
            row("check", ["check", "-c", config])
            for name, options in JOBS:
                output = name if name == "-" else f"{folder}/{name}"
                row(f"{name:7} {options}", ["render", "-c", config, *options.split(), "-o", output])


if __name__ == "__main__":
    main()
