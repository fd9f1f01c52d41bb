"""crawld-preview in a real window, on an X server of the tests' own."""
import os
import subprocess

import numpy as np
import pytest

from support import BUILD, ROOT, near, run, wait_until
from windows import Preview, x_server

GREEN, BLUE, PROBLEM = 0x00ff00, 0x0000ff, 0xa01010
BAR_HEIGHT = 6


def show(color=GREEN, more="", message='text = "Tours leave every hour.";'):
    return (f'intro = {{ logo = "none"; }}; crawl = {{ color = "#{color:06x}"; }}; {more}'
            f"messages = ({{ {message} }});")


@pytest.fixture(scope="module")
def desktop():
    with x_server("640x480") as environment:
        yield environment


@pytest.fixture
def preview(desktop, write_config):
    processes = []

    def start(config, *arguments):
        processes.append(subprocess.Popen(
            [BUILD / "crawld-preview", "-c", write_config(config), *arguments], env=desktop))
        return Preview(desktop, processes[-1])

    yield start
    for process in processes:
        process.terminate()
        assert process.wait(60) == 0


@pytest.mark.parametrize("display, size", [("", (480, 270)),
                                           ('mode = "800x400"; rotate = 90;', (180, 360))])
def test_window_has_the_signs_shape_and_pixels(preview, render, display, size):
    config = show(more=f"display = {{ {display} }};")
    wanted = render(config, "--upright", at=5, size=size)[:-BAR_HEIGHT]
    window = preview(config, "--at", "5")
    wait_until(lambda: np.array_equal(window.picture()[:-BAR_HEIGHT], wanted), "the frame")


def test_follows_edits_and_shows_errors_without_closing(preview, write_config):
    window = preview(show(), "--at", "5")
    wait_until(lambda: window.shows(GREEN))
    write_config("messages = (")
    wait_until(lambda: window.shows(PROBLEM))
    assert window.shows(GREEN)
    write_config(show(BLUE))
    wait_until(lambda: window.shows(BLUE) and not window.shows(PROBLEM))
    assert "0:05.0" in window.title()


def test_waits_for_a_missing_file_and_then_follows_it(preview, write_config):
    window = preview(show(message='file = "news.txt"; markup = true;'), "--at", "5")
    wait_until(lambda: window.shows(PROBLEM))
    write_config("Tours leave every hour.", "news.txt")
    wait_until(lambda: window.shows(GREEN))
    write_config('<span color="#0000ff">Tours leave every hour.</span>', "news.txt")
    wait_until(lambda: window.shows(BLUE))


def test_steps_scrubs_plays_pauses_and_quits(preview, render):
    window = preview(show(), "--at", "5")
    window.xdotool("key", "Next", "Left", "Left", "period")
    wanted = render(show(), at=13.1, size=(480, 270))[:-BAR_HEIGHT]
    wait_until(lambda: np.array_equal(window.picture()[:-BAR_HEIGHT], wanted), "13.1 s")

    window.xdotool("mousemove", "--window", window.window, 400, 100, "mousedown", 1,
                   "mousemove", "--window", window.window, 120, 100, "mouseup", 1)
    wait_until(lambda: abs(near(window.picture()[-1], 0x4bd5ee, 0).sum() - 120) <= 1, "the bar")

    window.xdotool("key", "Home")
    wait_until(lambda: window.title().endswith("0:00.0 (paused)"))
    window.xdotool("key", "space")
    wait_until(lambda: "0:00.0" not in window.title() and "paused" not in window.title())
    window.xdotool("key", "space")
    wait_until(lambda: "paused" in window.title())
    window.xdotool("key", "q")
    assert window.process.wait(60) == 0


def test_make_run_opens_it_on_a_desktop(desktop):
    with subprocess.Popen(["etc/make/run", BUILD], cwd=ROOT, env={**desktop, "MAKE": "true"}) as sh:
        Preview(desktop, sh).xdotool("key", "q")
        assert sh.wait(60) == 0


def test_no_desktop_is_a_clear_failure(write_config, tmp_path):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    result = run(BUILD / "crawld-preview", "-c", write_config(show()), status=1,
                 env={**environment, "XDG_RUNTIME_DIR": str(tmp_path)})
    assert "crawld render" in result.stderr
