#!/usr/bin/python3
"""What a show costs to load and to play, by its size. Run it on an idle machine.

tests/bench/load.py [--photos N] [WORD]     only the shows whose names contain WORD
"""
import argparse
import io
import os
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / name) for name in ("", "cli")]
from running import Daemon  # noqa: E402
from support import BUILD, run  # noqa: E402

WORDS = ("visitors who arrive before nine may wait in the garden where coffee is served "
         "until our first guided tour of the observatory begins").split()
PLAY_SECONDS = 4


def prose(size, paragraphs, seed=1):
    chance = random.Random(seed)
    text = " ".join(chance.choice(WORDS) + "\n" * (paragraphs and chance.random() < 0.02)
                    for _ in range(size // 5))
    return text[:size]


def text_show(size, paragraphs):
    def write(folder):
        (folder / "a.txt").write_text(prose(size, paragraphs))
        return '{ file = "a.txt"; }'
    return write


def messages_show(count):
    return lambda folder: ",".join(
        f'{{ title = "Notice {n}"; text = "{prose(300, False, n)}"; }}' for n in range(count))


def photos_show(count):
    """12 megapixels with grain, about 3 MB. Each differs, so that none is recognised as another."""
    def write(folder):
        chance = np.random.default_rng(1)
        smooth = Image.fromarray(chance.integers(0, 256, (60, 80, 3), np.uint8))
        pixels = np.asarray(smooth.resize((4032, 3024), Image.BICUBIC)) * 0.9
        photo = Image.fromarray((pixels + chance.integers(0, 16, (3024, 4032, 1))).astype(np.uint8))
        (folder / "photos").mkdir()
        for n in range(count):
            photo.paste((n % 32 * 8, n // 32 * 8, 0), (0, 0, 64, 64))
            file = io.BytesIO()
            photo.save(file, "JPEG", quality=88)
            (folder / f"photos/{n}.jpg").write_bytes(file.getvalue())
        time.sleep(3)  # The loader does not trust the times of files that have only just changed.
        return '{ folder = "photos"; duration = 2; }'
    return write


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def cpu_seconds(pid):
    return sum(int((task / "schedstat").read_text().split()[0])
               for task in Path(f"/proc/{pid}/task").iterdir()) / 1e9


def measure(name, write, folder):
    config, state = folder / "crawld.conf", folder / "state"
    head = 'intro = { logo = "none"; }; crawl = { speed = 120; };'
    config.write_text(head + 'messages = ({ text = "Soon"; });')
    with Daemon(config, "1920x1080", state, env={"CRAWLD_ADAPT": "no"}) as daemon:
        def reload():
            run(BUILD / "crawlctl", "--socket", daemon.socket, "reload", timeout=3600)

        config.write_text(f"{head} messages = ({write(folder)});")
        first, again = seconds(reload), min(seconds(reload) for _ in range(3))
        time.sleep(PLAY_SECONDS)
        before = cpu_seconds(daemon.process.pid)
        elapsed = seconds(lambda: time.sleep(PLAY_SECONDS))
        cpu = (cpu_seconds(daemon.process.pid) - before) / elapsed
        resident = daemon.resident_kb() / 1024 - 2 * 1920 * 1080 * 4 / 2**20
    disk = sum(path.stat().st_blocks for path in state.rglob("*")) * 512 / 2**20
    print(f"{name:26}{first:9.3f}{again:9.3f}{100 * cpu:8.1f}{resident:10.1f}{disk:10.2f}",
          flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--photos", type=int, default=100, help="the most; 1000 needs 5 GB of disk")
    options = parser.parse_args()
    shows = {f"{size // 1000} kB, {shape}": text_show(size, shape != "one paragraph")
             for size in (1000, 100000, 1000000) for shape in ("paragraphs", "one paragraph")}
    shows |= {f"{count} messages": messages_show(count) for count in (10, 100, 1000)}
    shows |= {f"{count} photos": photos_show(count) for count in (10, 100, 1000)
              if count <= options.photos}
    print(f"1080p60, load average {os.getloadavg()[0]:.1f}; memory is besides the scan-out buffers")
    print(f"{'':26}{'load s':>9}{'again s':>9}{'CPU %':>8}{'RSS MiB':>10}{'disk MiB':>10}")
    for name, write in shows.items():
        if options.word in name:
            with tempfile.TemporaryDirectory() as folder:
                measure(name, write, Path(folder))


if __name__ == "__main__":
    main()
