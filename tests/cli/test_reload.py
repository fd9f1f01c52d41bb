"""The reload transaction, and what plays when the config is bad from the start."""
import os
import random
import shutil
import time

import pytest

from running import Daemon, read_answer, show
from support import BUILD, near, wait_until

TYPO = show(extra="crawl = { sped = 3; };")
RED, GREEN = 0xff0000, 0x00ff00


def card(color):
    return show("HHH", style="card", duration=600, color=f"#{color:06x}")


@pytest.fixture
def gate(tmp_path):
    """While gate.path exists, a daemon started with gate.env gets no further with any load."""
    class Gate:
        path = tmp_path / "gate"
        env = {"CRAWLD_LOADER": str(tmp_path / "loader")}

    (tmp_path / "loader").write_text(
        f'#!/bin/sh\nwhile [ -e "{Gate.path}" ]; do sleep 0.02; done\nexec "{BUILD}/crawld" "$@"\n')
    (tmp_path / "loader").chmod(0o755)
    return Gate


def test_sighup_puts_an_edit_on_the_screen(write_config):
    with Daemon(write_config(card(RED))) as daemon:
        wait_until(lambda: near(daemon.screenshot(), RED).any())
        write_config(card(GREEN))
        daemon.hang_up()
        wait_until(lambda: near(daemon.screenshot(), GREEN).any())
        assert not near(daemon.screenshot(), RED).any()
        assert daemon.status()["generation"] == 2


def test_typo_leaves_the_show_playing_and_is_told_everywhere(write_config):
    config = write_config(card(RED))
    with Daemon(config) as daemon:
        before = daemon.status()
        write_config(TYPO)
        said = daemon.ctl("reload", status=1).stderr
        assert f"{config}:3:" in said and "speed" in said
        after = daemon.status()
        assert (after["state"], after["generation"]) == ("degraded", 1)
        assert after["content_hash"] == before["content_hash"]
        assert f"{config}:3:" in after["last_error"]
        assert f"{config}:3:" in daemon.ctl("status", status=1).stdout
        wait_until(lambda: f"{config}:3:" in daemon.log)
        wait_until(lambda: near(daemon.screenshot(), RED).any())

        write_config(card(RED))
        daemon.ctl("reload")
        daemon.ctl("status")
        assert daemon.status()["last_error"] is None


def test_twenty_sighups_in_a_burst_end_on_the_last_file(write_config, crawld):
    with Daemon(write_config(show())) as daemon:
        for number in range(20):
            config = write_config(show(f"Edit {number}"))
            daemon.hang_up()
            time.sleep(0.003)
        status = daemon.wait_for(message="Edit 19", loading=False, last_error=None)
        assert status["content_hash"] in crawld("check", "-c", config).stdout


def test_requests_during_a_load_share_one_more(write_config, gate):
    with Daemon(write_config(show()), env=gate.env) as daemon:
        gate.path.touch()
        daemon.hang_up()
        daemon.wait_for(loading=True)
        clients = [daemon.send(b'{"verb": "reload"}') for _ in range(5)]
        daemon.wait_for_frames()
        gate.path.unlink()
        assert all("content_hash" in read_answer(client)[0] for client in clients)
        assert daemon.wait_for(loading=False)["generation"] == 3


def test_crowd_waiting_on_a_stuck_load_keeps_out_no_alert(write_config, gate):
    with Daemon(write_config(show()), env=gate.env) as daemon:
        gate.path.touch()
        clients = [daemon.send(b'{"verb": "reload"}') for _ in range(100)]
        assert "too many" in read_answer(clients.pop())[0]["error"]
        daemon.ctl("alert", "Still heard")
        gate.path.unlink()
        assert "content_hash" in read_answer(clients[0])[0]
        for client in clients:
            client.close()


def test_reload_keeps_the_place_and_does_not_replay_the_intro(write_config):
    def config(third):
        return ('intro = { duration = 600; }; crawl = { speed = 1; };\n'
                f'messages = ({{ text = "A"; }}, {{ text = "B"; }}, {{ text = "{third}"; }});')

    with Daemon(write_config(config("C"))) as daemon:
        daemon.wait_for(in_intro=True)
        daemon.ctl("next")
        daemon.wait_for(in_intro=False, message="A")
        daemon.ctl("next")
        daemon.wait_for(message="B")
        write_config(config("D"))
        daemon.ctl("reload")
        status = daemon.status()
        assert (status["in_intro"], status["message"], status["next"]) == (False, "B", "D")


def test_reload_can_change_which_messages_a_screen_shows(write_config):
    def config(name):
        return show(extra=f'display = {{ messages = ["{name}"]; }};').replace(
            '{ text = "Hello"; }', '{ name = "a"; text = "A"; }, { name = "b"; text = "B"; }')

    with Daemon(write_config(config("a"))) as daemon:
        daemon.wait_for(message="a", next="a")
        write_config(config("b"))
        daemon.ctl("reload")
        daemon.wait_for(message="b", next="b")


def test_dry_run_judges_and_changes_nothing(write_config, tmp_path, crawld):
    config, state = write_config(show("Old")), tmp_path / "state"
    with Daemon(config, state=state) as daemon:
        write_config(show("New"))
        said = daemon.ctl("reload", "--dry-run").stdout
        assert said.split()[-1] in crawld("check", "-c", config).stdout
        write_config(TYPO)
        assert "sped" in daemon.ctl("reload", "--dry-run", status=1).stderr
        daemon.wait_for(message="Old", generation=1, last_error=None)
    with Daemon(config, state=state) as daemon:
        daemon.wait_for(message="Old", show="kept")


@pytest.mark.parametrize("spoil", [os.mkfifo, os.mkdir, lambda path: None],
                         ids=["fifo", "folder", "missing"])
def test_unreadable_message_file_is_a_rejected_reload(write_config, spoil):
    text = write_config("Lunch", "lunch.txt")
    with Daemon(write_config('messages = ({ file = "lunch.txt"; });')) as daemon:
        text.unlink()
        spoil(text)
        assert "lunch.txt" in daemon.ctl("reload", status=1).stderr
        assert daemon.status()["generation"] == 1


def test_load_that_hangs_is_rejected_and_the_next_one_works(write_config, gate):
    with Daemon(write_config(show()), env={**gate.env, "CRAWLD_LOAD_SECONDS": "1"}) as daemon:
        gate.path.touch()
        daemon.ctl("reload", status=1)
        assert daemon.status()["outputs"][0]["state"] == "playing"
        gate.path.unlink()
        wait_until(lambda: daemon.ctl("reload", status=None).returncode == 0)


def test_stopping_during_a_load_tells_the_client_and_leaves_no_child(write_config, gate):
    with Daemon(write_config(show()), env=gate.env) as daemon:
        gate.path.touch()
        client = daemon.send(b'{"verb": "reload"}')
        child, = wait_until(daemon.children)
        daemon.stop()
        assert "stopping" in read_answer(client)[0]["error"]
        assert not daemon.socket.exists()
        wait_until(lambda: not os.path.exists(f"/proc/{child}/fd/0"))


def test_bad_config_at_start_plays_the_kept_show_and_says_so(write_config, tmp_path):
    text = write_config("HHH", "words.txt")
    config = write_config(card(RED).replace('text = "HHH"', 'file = "words.txt"'))
    with Daemon(config, state=tmp_path / "state") as daemon:
        good = daemon.status()["content_hash"]
        daemon.kill()
        text.unlink()
        write_config(TYPO)
        status = daemon.start()
        assert (status["show"], status["content_hash"], status["generation"]) == ("kept", good, 0)
        assert "last good show" in status["reason"] and f"{config}:3:" in status["last_error"]
        wait_until(lambda: near(daemon.screenshot(), RED).any())


def test_with_no_kept_show_a_card_plays_and_a_mended_config_is_found_unaided(
        write_config, tmp_path):
    with Daemon(write_config(TYPO), size="320x180", state=tmp_path / "state") as daemon:
        daemon.wait_for(show="placeholder", state="degraded", content_hash=None)
        wait_until(lambda: (daemon.screenshot() > 100).any())
        daemon.wait_for(lambda status: status["rejections"] > 1)
        write_config('intro = { duration = 600; }; messages = ({ text = "Mended"; });')
        daemon.wait_for(show="config", healthy=True, in_intro=True)
        assert daemon.log.count("sped") == 1


def test_kept_show_plays_while_a_slow_first_load_runs(write_config, tmp_path, gate):
    with Daemon(write_config(show("Old")), state=tmp_path / "state", env=gate.env) as daemon:
        daemon.stop()
        write_config('intro = { duration = 600; }; messages = ({ text = "New"; });')
        gate.path.touch()
        daemon.spawn()
        daemon.wait_for(show="kept", loading=True, message="Old", healthy=True)
        gate.path.unlink()
        daemon.wait_for(show="config", in_intro=True)


def test_unusable_state_directory_costs_only_the_copy(write_config, tmp_path):
    with Daemon(write_config(show()), state=tmp_path / "state") as daemon:
        shutil.rmtree(tmp_path / "state")
        (tmp_path / "state").touch()
        write_config(show("New"))
        daemon.ctl("reload")
        daemon.ctl("alert", "Still works")
        daemon.wait_for(healthy=True, generation=2)
        wait_until(lambda: "will not outlive a restart" in daemon.log)


def test_kill_at_any_moment_of_a_reload_leaves_a_whole_show_to_restart_on(write_config, tmp_path):
    chance = random.Random(4)
    with Daemon(write_config(show("Show 0")), state=tmp_path / "state") as daemon:
        began = time.monotonic()
        write_config(show("Show 1"))
        daemon.ctl("reload")
        span, playing = time.monotonic() - began, "Show 1"
        for number in range(2, 14):
            write_config(show(f"Show {number}"))
            daemon.hang_up()
            time.sleep(chance.uniform(0, 1.3 * span))
            daemon.kill()
            write_config(TYPO)
            status = daemon.start()
            assert status["show"] == "kept" and status["message"] in (playing, f"Show {number}")
            playing = status["message"]
        write_config(show("Last"))
        daemon.ctl("reload")
    assert len(list((tmp_path / "state").iterdir())) <= 2


def test_bad_file_in_a_folder_is_reported_once_and_the_rest_goes_live(write_config):
    write_config("Good", "drop/good.txt")
    write_config(b"not a picture", "drop/bad.png")
    with Daemon(write_config('messages = ({ folder = "drop"; });')) as daemon:
        assert "bad.png" in daemon.ctl("reload").stderr
        assert "bad.png" in daemon.ctl("status").stdout
        daemon.stop()
        assert daemon.log.count("bad.png") == 1
