"""Thousands of reloads, good and bad, leave memory and descriptors where they were."""
import os
import random
import statistics

from PIL import Image

from running import Daemon, proc_field, read_answer
from support import wait_until

RELOADS = 10000
# The allocator's slack. A leak of 200 bytes a reload would exceed it.
SLACK_KB = 1024
FAULTS = ["crawl = { sped = 3; };", "/* never closed", 'sky = { image = "missing.png"; };',
          'sky = { image = "cut.png"; };', 'sky = { image = "fifo"; };']


def config(number, chance):
    return (f'watch = {number % 5 > 0}; intro = {{ duration = 1; dock = "top-left"; }};\n'
            f'display = {{ rotate = {number // 50 % 4 * 90}; messages = ["m{number % 3}"]; }};\n'
            f'messages = ({{ name = "m{number % 3}"; title = "No. {number}"; speed = 200;\n'
            f'  text = "{"Words ride up. " * chance.randrange(1, 40)}"; }},\n'
            f'  {{ name = "m{number % 3}"; image = "picture.png"; }});\n')


def usage(daemon):
    proc = f"/proc/{daemon.process.pid}"
    with open(f"{proc}/maps") as maps:
        return daemon.resident_kb(), daemon.descriptors(), len(maps.readlines()), proc_field(
            f"{proc}/status", "Threads")


def test_memory_and_descriptors_are_flat_over_many_reloads(write_config, tmp_path):
    chance, samples, accepted = random.Random(10), [], 1
    Image.new("RGB", (64, 48), "teal").save(tmp_path / "picture.png")
    write_config((tmp_path / "picture.png").read_bytes()[:60], "cut.png")
    os.mkfifo(tmp_path / "fifo")
    with Daemon(write_config(config(0, chance)), "640x360", tmp_path / "state") as daemon:
        for number in range(1, RELOADS + 1):
            fault = chance.choice(FAULTS) if chance.random() < 0.3 else ""
            write_config(config(number, chance) + fault)
            answer, _ = read_answer(daemon.send(b'{"verb": "reload"}'))
            assert ("error" in answer) == bool(fault), answer
            accepted += not fault
            if number % 100 == 37:
                daemon.ctl("alert", f"Alert {number}", "--for", "1s")
                daemon.ctl("screenshot", "-o", tmp_path / "shot.png", status=None)
            samples.append(usage(daemon))
        assert daemon.status()["generation"] >= accepted
        wait_until(lambda: not daemon.children(), "every loader to be reaped")

    fifth = RELOADS // 5
    early, late = ([statistics.median(column) for column in zip(*part)]
                   for part in (samples[fifth:2 * fifth], samples[-fifth:]))
    print(f"\n{RELOADS} reloads; medians of the second and the last fifth:")
    for name, before, after, slack in zip(("resident kB", "descriptors", "mappings", "threads"),
                                          early, late, (SLACK_KB, 1, 10, 1)):
        print(f"  {name}: {before:.0f}, then {after:.0f}")
        assert after <= before + slack, name
