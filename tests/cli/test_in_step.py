"""With sync = true, daemons that have no link between them show the same frame."""
import datetime
import time

import numpy as np

from running import Daemon, read_answer, show

FRAME = 1 / 60
CONFIG = show("Signs in step, word for word. " * 9, 'sync = true; timezone = "UTC";', speed=300)


def frames_astray(daemon, config, render_frames):
    """How far what is on its screen lies from the frame that the wall clock alone calls for."""
    answer, pixels = read_answer(daemon.send(b'{"verb": "screenshot"}'))
    shown = np.frombuffer(pixels, np.uint8).reshape(90, 160, 4)[..., 2::-1].astype(int)
    second, fraction = divmod(answer["unix_ns"], 10 ** 9)
    now = datetime.datetime.fromtimestamp(second - 1, datetime.timezone.utc)
    start = 1 + fraction / 1e9 - 3 * FRAME
    nearby = render_frames(config, "--now", now.strftime("%F %T"), start=f"{start:.9f}",
                           stop=f"{start + 6.5 * FRAME:.9f}", fps=60, size=(160, 90))
    errors = [np.abs(frame - shown).sum() for frame in nearby]
    assert min(errors) * 5 < sorted(errors)[1], errors
    return np.argmin(errors) - 3


def test_daemons_started_seconds_apart_agree_to_a_frame(write_config, render_frames):
    config = write_config(CONFIG)
    with Daemon(config) as first:
        time.sleep(1.7)
        with Daemon(config) as second:
            for daemon in first, second:
                assert frames_astray(daemon, config, render_frames) == 0
                for verb in "pause", "next":
                    assert "sync" in daemon.ctl(verb, status=1).stderr
