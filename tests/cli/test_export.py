"""`crawld render` to GIF, MP4 and WebM, through the real ffmpeg."""
import json
import os
import pty
import signal
import subprocess

import numpy as np
import pytest

from support import BUILD, near, run, wait_until

SHOW = """intro = { logo = "none"; }; sky = { stars = 0; color = "#2040c0"; };
          messages = ({ text = "Tours leave every hour from the gate."; });"""
SHORT = "--size", "320x180", "--from", 5, "--to", 6, "--fps", 10


def probe(path):
    return json.loads(run("ffprobe", "-show_streams", "-of", "json", path).stdout)["streams"][0]


def leftovers(folder):
    return [path for path in folder.iterdir() if path.name != "crawld.conf"]


@pytest.mark.parametrize("suffix, codec", [("gif", "gif"), ("mp4", "h264"), ("webm", "vp9")])
def test_file_plays_the_frames_in_their_colours(render_command, render_frames, tmp_path, suffix,
                                                codec):
    path = tmp_path / f"show.{suffix}"
    assert render_command(SHOW, *SHORT, "-o", path).stderr == ""
    stream = probe(path)
    assert (stream["codec_name"], stream["r_frame_rate"]) == (codec, "10/1")

    raw = run("ffmpeg", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-", text=False).stdout
    played = np.frombuffer(raw, np.uint8).reshape(-1, 180, 320, 3)
    wanted = render_frames(SHOW, start=5, stop=6, fps=10)
    assert played.shape == wanted.shape
    assert near(played[:, :10], 0x2040c0, tolerance=5).all()
    errors = [np.abs(frame.astype(int) - wanted[5]).mean() for frame in played]
    assert np.argmin(errors) == 5 and errors[5] < 4


def test_video_with_odd_sides_is_padded(render_command, tmp_path):
    render_command(SHOW, "--size", "101x57", "--to", 0.2, "-o", tmp_path / "odd.mp4")
    stream = probe(tmp_path / "odd.mp4")
    assert (stream["width"], stream["height"]) == (102, 58)


def test_file_name_is_only_a_name(render_command, tmp_path):
    name = "-y pipe:1 %d $(true); 'é'.gif"
    render_command(SHOW, *SHORT, f"--output={name}", cwd=tmp_path)
    assert leftovers(tmp_path) == [tmp_path / name]
    assert (tmp_path / name).read_bytes().startswith(b"GIF89a")


def test_missing_ffmpeg_is_named(render_command, tmp_path):
    result = render_command(SHOW, *SHORT, "-o", tmp_path / "x.mp4", status=1,
                            env={**os.environ, "PATH": str(tmp_path)})
    assert "apt install ffmpeg" in result.stderr and not leftovers(tmp_path)


@pytest.mark.parametrize("name", ["x.gif", "x.mp4", "x.webm"])
def test_running_out_of_room_keeps_the_old_file(render_command, tmp_path, name):
    """The limit on file size is ffmpeg's alone, and makes its writes fail as on a full disk."""
    (tmp_path / "bin").mkdir()
    wrapper = tmp_path / "bin/ffmpeg"
    wrapper.write_text(f"#!/bin/sh\ntrap '' XFSZ\nPATH='{os.environ['PATH']}'\n"
                       'exec prlimit --fsize=3000 ffmpeg "$@"\n')
    wrapper.chmod(0o755)
    path = tmp_path / name
    path.write_text("old")
    result = render_command(SHOW, *SHORT, "-o", path, status=1,
                            env={**os.environ, "PATH": str(wrapper.parent)})
    assert "nothing was written" in result.stderr
    assert path.read_text() == "old" and set(leftovers(tmp_path)) == {path, wrapper.parent}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_interruption_leaves_nothing(write_config, tmp_path, ending):
    command = ["env", "--default-signal", BUILD / "crawld", "render", "-c", write_config(SHOW),
               "--size", "320x180", "--to", "100000", "-o", tmp_path / "long.mp4"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            wait_until(lambda: any(path.stat().st_size for path in leftovers(tmp_path)), "a draft")
        finally:
            os.killpg(process.pid, ending)
        # ffmpeg shares this pipe, so its end shows that ffmpeg has gone too.
        assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == -ending and not leftovers(tmp_path)


def test_terminal_gets_a_progress_bar(write_config, tmp_path):
    ours, theirs = pty.openpty()
    subprocess.run([BUILD / "crawld", "render", "-c", write_config(SHOW), *map(str, SHORT),
                    "-o", tmp_path / "x.mp4"], stderr=theirs, check=True, timeout=120)
    os.close(theirs)
    with open(ours, "rb") as terminal:
        shown = terminal.readline()
    assert b" 50%" in shown and b"#] 100%" in shown
