"""What the tests of every folder share, besides the fixtures in conftest.py."""
import os
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / os.environ.get("CRAWLD_BUILD", "build")


def run(*command, status=0, timeout=120, **options):
    """Runs a program and captures its text. Fails unless it exits with `status` (None: any)."""
    options.setdefault("text", True)
    result = subprocess.run([str(word) for word in command], capture_output=True, timeout=timeout,
                            **options)
    assert status in (None, result.returncode), (
        f"{result.args} exited with {result.returncode}:\n{result.stdout[-2000:]}\n{result.stderr}")
    return result


def make(*arguments, **options):
    """Runs make on the checkout, apart from any make that started the tests."""
    environment = {name: value for name, value in options.pop("env", os.environ).items()
                   if name not in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS")}
    return run("make", "-C", ROOT, f"BUILD={os.path.relpath(BUILD, ROOT)}", *arguments,
               env=environment, timeout=1200, **options)


def build_packages(*arguments):
    """Runs `make deb`, and returns the paths that it prints by the names of their packages."""
    lines = make("deb", *arguments).stdout.splitlines()
    return {Path(line).name.split("_")[0]: Path(line) for line in lines
            if line.startswith("/") and line.endswith(".deb")}


def wait_until(condition, what=None, timeout=60, interval=0.05):
    """Returns condition()'s first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {timeout} s for {what or condition}"
        time.sleep(interval)
    return value


def read_picture(path):
    """A picture as bytes indexed [y, x, red/green/blue]."""
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGB"))


def near(picture, color, tolerance=40):
    """The mask of the pixels that are close to a colour written as 0xRRGGBB."""
    wanted = [color >> 16, color >> 8 & 255, color & 255]
    return (np.abs(picture.astype(int) - wanted) <= tolerance).all(axis=-1)
