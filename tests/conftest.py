import functools
import os

import numpy as np
import pytest

from support import BUILD, read_picture, run

# A busy test machine must not talk the daemon into a smaller mode or a lower rate.
os.environ["CRAWLD_ADAPT"] = "no"


@pytest.fixture
def crawld():
    """crawld("check", "-c", path, status=1) runs the built program; see support.run."""
    return functools.partial(run, BUILD / "crawld")


@pytest.fixture
def write_config(tmp_path):
    """Writes text or bytes to a file in the test's own folder, and returns its path."""
    def write(content, name="crawld.conf"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path
    return write


@pytest.fixture
def render_command(crawld, write_config):
    """Runs `crawld render` on a config, given as its text or as a Path."""
    def command(config, *arguments, **options):
        path = write_config(config) if isinstance(config, (str, bytes)) else config
        return crawld("render", "-c", path, *arguments, **options)
    return command


@pytest.fixture
def render(render_command, tmp_path):
    """One frame, indexed [y, x, red/green/blue]."""
    def frame(config, *arguments, at=0, size=(320, 180), **options):
        path = tmp_path / ".frame.png"
        render_command(config, "--size", "%dx%d" % size, "--at", at, "-o", path, *arguments,
                       **options)
        return read_picture(path)
    return frame


@pytest.fixture
def render_frames(render_command):
    """Raw frames, drawn with partial redraw, indexed [frame, y, x, red/green/blue]."""
    def frames(config, *arguments, start=0, stop, fps, size=(320, 180), **options):
        raw = render_command(config, "--size", "%dx%d" % size, "--from", start, "--to", stop,
                             "--fps", fps, "-o", "-", *arguments, text=False, **options).stdout
        return np.frombuffer(raw, np.uint8).reshape(-1, size[1], size[0], 4)[..., 2::-1]
    return frames
