"""crawlctl, and the socket under clients that misbehave."""
import contextlib
import json
import os
import random
import re
import stat
import time

import numpy as np
import pytest

from running import Daemon, read_answer, show
from support import BUILD, ROOT, run, wait_until

THREE = ('intro = { logo = "none"; }; crawl = { speed = 1; };\n'
         'messages = ({ text = "A"; }, { text = "B"; }, { text = "C"; });')
CARD = show("Left\\nand a longer line", style="card", duration=600)


@pytest.fixture
def daemon(write_config):
    with Daemon(write_config(THREE)) as started:
        yield started


def test_status_tells_a_person_what_plays_where(daemon):
    report = daemon.ctl("status").stdout
    for row in (r"State: +playing", r"Playing: +A", r"Next: +B",
                r"Screen: +headless, 160x90 at 60 Hz, playing, \d+ frames, \d+ dropped",
                r"Clock: +\d{4}-\d\d-\d\d \d\d:\d\d \S+, (not )?set by NTP"):
        assert re.search(f"^{row}$", report, re.MULTILINE), report


def test_status_fields_are_those_in_the_manual(daemon):
    manual = ROOT / "docs/operating.md"
    status = daemon.status()
    for field in [*status, *status["outputs"][0], *status["clock"]]:
        assert f"`{field}`" in manual.read_text()


def test_hostile_names_stay_text_in_every_format(write_config):
    name = 'a"b\\c\n\x1b[31m%s.conf'
    with Daemon(write_config(show(), name)) as daemon:
        assert daemon.status()["config"].endswith(name)
        assert 'a\\"b\\\\c\\n\x1b[31m%s.conf"' in daemon.ctl("status", "--prometheus").stdout
        assert "\x1b" not in daemon.ctl("status").stdout
        assert r'a"b\c\x0a\x1b[31m%s.conf' in wait_until(lambda: daemon.log)


def test_metrics_are_declared_once_and_follow_the_sign(daemon, write_config):
    def samples(status):
        lines = daemon.ctl("status", "--prometheus", status=status).stdout.splitlines()
        names = [line.split()[2] for line in lines if line.startswith("# TYPE")]
        values = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        assert sorted(names) == sorted({key.split("{")[0] for key in values})
        return {key: float(value) for key, value in values.items()}

    good = samples(0)
    assert good["crawld_healthy"] == good['crawld_state{state="playing"}'] == 1
    assert good['crawld_output_refresh_hertz{device="memory",connector="headless"}'] == 60
    write_config("broken")
    daemon.ctl("reload", status=1)
    bad = samples(1)
    assert (bad["crawld_healthy"], bad["crawld_last_load_rejected"]) == (0, 1)
    daemon.stop()
    assert samples(1) == {"crawld_up": 0}


def test_next_and_previous_move_through_the_messages(daemon):
    for verb, message in ("next", "B"), ("next", "C"), ("next", "A"), ("previous", "C"):
        daemon.ctl(verb)
        daemon.wait_for(message=message)


def test_pause_freezes_the_picture_until_resume(write_config):
    with Daemon(write_config(show("Words " * 50, speed=200))) as daemon:
        wait_until(lambda: daemon.screenshot().any())
        daemon.ctl("pause")
        daemon.wait_for(paused=True)
        still = daemon.screenshot()
        time.sleep(0.2)
        assert (daemon.screenshot() == still).all()
        daemon.ctl("resume")
        wait_until(lambda: (daemon.screenshot() != still).any())


def test_intro_plays_again_on_request(write_config):
    config = 'intro = { duration = 600; }; messages = ({ text = "A"; });'
    with Daemon(write_config(config)) as daemon:
        daemon.ctl("next")
        daemon.wait_for(in_intro=False)
        daemon.ctl("intro")
        daemon.wait_for(in_intro=True)


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_screenshot_equals_the_rendered_frame(write_config, render, rotate):
    config = write_config(CARD + f"display = {{ rotate = {rotate}; }};")
    expected = render(config, at=60, size=(160, 90))
    assert expected.any()
    with Daemon(config) as daemon:
        wait_until(lambda: (daemon.screenshot() == expected).all())
        assert (daemon.screenshot("--upright") == np.rot90(expected, rotate // 90)).all()


def test_screenshot_failures_say_why_and_leave_no_file(daemon, tmp_path):
    assert "cannot be written" in daemon.ctl("screenshot", "-o", tmp_path / "no/x.png",
                                             status=1).stderr
    path = tmp_path / "x.png"
    assert "HDMI-A-9" in daemon.ctl("screenshot", "-o", path, "--screen", "HDMI-A-9",
                                    status=1).stderr
    daemon.ctl("screen", "off")
    daemon.wait_for(state="asleep")
    daemon.ctl("screenshot", "-o", path, status=1)
    assert not path.exists()


@pytest.mark.parametrize("words", [
    "", "dance", "status now", "status --json --prometheus", "status --dry-run", "screenshot",
    "screenshot -o x.jpg", "screen", "screen dim", "alert hi --for soon", "alert hi --for 0",
    "alert --clear hi", "next --for 1m"])
def test_wrong_usage_exits_2_before_asking_the_daemon(words, tmp_path):
    said = run(BUILD / "crawlctl", "--socket", tmp_path / "none", *words.split(), status=2).stderr
    assert "--help" in said


def test_no_daemon_is_a_failure_that_says_so(daemon):
    daemon.kill()
    assert "not running" in daemon.ctl("status", status=1).stderr
    daemon.start()


def test_socket_is_for_owner_and_group_whatever_the_umask(write_config):
    with Daemon(write_config(show()), umask=0) as daemon:
        assert stat.S_IMODE(os.stat(daemon.socket).st_mode) == 0o660


def test_second_daemon_takes_neither_a_live_socket_nor_a_file(daemon, write_config):
    assert "another crawld" in run(*daemon.command, status=1).stderr
    daemon.ctl("status")
    precious = daemon.folder / "precious"
    precious.write_text("keep")
    assert "not a socket" in run(*daemon.command[:-1], precious, status=1).stderr
    assert precious.read_text() == "keep"


def test_garbled_requests_are_refused(daemon):
    for request in (b"", b"status\n", b"[]", b'{"verb": 1}', b'{"verb": "quit"}', b"[" * 30000,
                    b'{"verb": "alert", "text": "\xff"}', b'{"verb": "next", "verb": "next"}',
                    random.Random(1).randbytes(1000)):
        assert "error" in read_answer(daemon.send(request))[0], request
    with daemon.connect() as endless, pytest.raises(ConnectionError):
        while True:
            endless.sendall(b" " * 65536)
    daemon.wait_for(message="A", healthy=True)


def test_silent_and_deaf_clients_hold_up_nobody(write_config):
    with Daemon(write_config(show()), size="640x360") as daemon, contextlib.ExitStack() as clients:
        before = daemon.descriptors()
        for _ in range(12):
            deaf = clients.enter_context(daemon.send(b'{"verb": "screenshot"}'))
            assert deaf.recv(8) == b'{"width"'
        # Sooner than the server's patience runs out, which would close them all.
        wait_until(lambda: daemon.descriptors() <= before + 4, timeout=5)
        assert daemon.screenshot().shape == (360, 640, 3)
        for _ in range(200):
            clients.enter_context(daemon.connect()).sendall(b'{"verb":')
        daemon.send(b'{"verb": "reload"}').close()
        daemon.wait_for_frames()
        daemon.wait_for(generation=2, loading=False)
        assert daemon.descriptors() < before + 80
        clients.close()
        wait_until(lambda: daemon.descriptors() <= before)


def test_log_that_nobody_reads_stops_no_frame(write_config):
    reader, writer = os.pipe()
    with Daemon(write_config(show()), stderr=writer) as daemon:
        for _ in range(40):
            read_answer(daemon.send(json.dumps({"verb": "alert", "text": "x " * 1900}).encode()))
        daemon.ctl("alert", "--clear")
        daemon.wait_for_frames()
        os.close(reader)
        daemon.ctl("reload")
    os.close(writer)
