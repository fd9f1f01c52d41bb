"""Alerts, and the screen's power."""
import datetime
import json
import time
from pathlib import Path

import pytest

from running import Daemon, proc_field, show
from support import near, wait_until

GREEN = 0x00ff00
CARD = show("HHH", style="card", duration=600, color="#00ff00")


def is_covered(daemon):
    picture = daemon.screenshot()
    return picture[0, 0].any() and not near(picture, GREEN).any()


def closed_now():
    """Hours that begin in half a day."""
    hour = (datetime.datetime.now(datetime.timezone.utc).hour + 12) % 24
    return f'timezone = "UTC"; display = {{ hours = "{hour:02}:00-{hour:02}:30"; }};'


@pytest.fixture
def daemon(write_config, tmp_path):
    with Daemon(write_config(CARD), state=tmp_path / "state") as started:
        yield started


def test_alert_covers_the_show_for_an_hour_or_until_cleared(daemon):
    daemon.ctl("alert", "Fish", "&", "<b>100%s</b>")
    alert = daemon.status()["alert"]
    assert alert["text"] == "Fish & <b>100%s</b>" and 3500 < alert["seconds_left"] <= 3600
    assert is_covered(daemon)
    daemon.ctl("reload")
    assert is_covered(daemon)
    daemon.ctl("alert", "--clear")
    wait_until(lambda: near(daemon.screenshot(), GREEN).any())
    assert daemon.status()["alert"] is None


def test_alert_ends_after_its_time(daemon):
    began = time.monotonic()
    daemon.ctl("alert", "Brief", "--for", "1s")
    daemon.wait_for(alert=None)
    assert time.monotonic() - began >= 1


def test_alert_reads_standard_input_as_people_save_it(daemon):
    for words in ["-"], []:
        daemon.ctl("alert", *words, input="\ufeffCafé\r\nclosed \r\n".encode(), text=False)
        assert daemon.status()["alert"]["text"] == "Café\nclosed"
    daemon.ctl("alert", "--", "-5 degrees")
    assert daemon.status()["alert"]["text"] == "-5 degrees"


def test_unusable_alert_text_is_refused_with_the_cause(daemon):
    for typed, cause in (b" \n", b"no text"), (b"Caf\xe9", b"UTF-8"), (b"x" * 4001, b"4000 bytes"):
        assert cause in daemon.ctl("alert", input=typed, text=False, status=1).stderr
    assert daemon.status()["alert"] is None


def test_longest_alert_shrinks_to_fit(daemon):
    daemon.ctl("alert", ("All work and no play. " * 200)[:4000])
    picture = daemon.screenshot()
    ink = (picture != picture[0, 0]).any(axis=-1)
    assert ink.any() and not (ink[[0, -1]].any() or ink[:, [0, -1]].any())


def test_alert_outlives_a_crash_and_a_cleared_one_does_not(daemon, tmp_path):
    daemon.ctl("alert", "Closed", "--for", "forever")
    wait_until((tmp_path / "state/alert.json").exists)
    daemon.kill()
    assert daemon.start()["alert"] == {"text": "Closed", "seconds_left": None}
    assert is_covered(daemon)
    daemon.ctl("alert", "--clear")
    daemon.stop()
    assert daemon.start()["alert"] is None


def test_time_spent_stopped_counts_against_an_alert(daemon, tmp_path):
    saved = tmp_path / "state/alert.json"
    daemon.ctl("alert", "Closed", "--for", "2h")
    daemon.stop()
    alert = json.loads(saved.read_text())
    saved.write_text(json.dumps({**alert, "raised": alert["raised"] - 3600}))
    assert 3400 < daemon.start()["alert"]["seconds_left"] <= 3600


def test_alert_beats_the_order_and_the_order_beats_the_hours(write_config):
    with Daemon(write_config(CARD + closed_now())) as daemon:
        daemon.wait_for(state="asleep", reason="outside display.hours", healthy=True)
        for words, state in (("screen on", "playing"), ("screen off", "asleep"),
                             ("alert Fire", "playing"), ("alert --clear", "asleep"),
                             ("screen on", "playing"), ("screen auto", "asleep")):
            daemon.ctl(*words.split())
            daemon.wait_for(state=state)
        write_config(CARD)
        daemon.ctl("reload")
        daemon.wait_for(state="playing")


def test_status_of_a_sleeping_screen_follows_a_reload(daemon, write_config):
    daemon.ctl("screen", "off")
    daemon.wait_for(state="asleep")
    write_config(CARD + "display = { rotate = 90; };")
    daemon.ctl("reload")
    assert daemon.status()["outputs"][0]["rotation"] == 90


def test_sleeping_daemon_does_not_wake_for_frames(write_config):
    def wake_ups():
        path = Path(f"/proc/{daemon.process.pid}/status")
        before = proc_field(path, "voluntary_ctxt_switches")
        time.sleep(0.5)
        return proc_field(path, "voluntary_ctxt_switches") - before

    with Daemon(write_config(show())) as daemon:
        assert wake_ups() > 0
        write_config(show(extra=closed_now()))
        daemon.ctl("reload")
        daemon.wait_for(state="asleep")
        wait_until(lambda: wake_ups() == 0, timeout=10)
