"""watch = true. The kinds of change that are noticed are in tests/unit/test_watcher.c."""
import time

from running import Daemon
from support import wait_until

FEED = 'intro = { logo = "none"; }; watch = true; messages = ({ file = "feed.txt"; });'


def test_file_saved_in_pieces_is_loaded_once_and_whole(write_config, crawld):
    feed, config = write_config("Old", "feed.txt"), write_config(FEED)
    with Daemon(config) as daemon, Daemon(write_config(FEED.replace("true", "false"), "b")) as deaf:
        generation = daemon.status()["generation"]
        with feed.open("w") as saving:
            for piece in "New ", "and ", "whole":
                time.sleep(0.1)
                print(piece, end="", file=saving, flush=True)
            saved = time.monotonic()
        status = daemon.wait_for(lambda status: status["generation"] > generation)
        assert time.monotonic() - saved >= 2
        assert status["content_hash"] in crawld("check", "-c", config).stdout
        assert deaf.status()["generation"] == 1


def test_file_that_a_rejected_config_names_goes_live_when_it_arrives(write_config):
    write_config("Old", "feed.txt")
    with Daemon(write_config(FEED)) as daemon:
        write_config(FEED.replace("feed.txt", "late.txt"))
        daemon.ctl("reload", status=1)
        write_config("Late", "late.txt")
        wait_until(lambda: daemon.status()["healthy"], timeout=25)
        assert daemon.status()["generation"] >= 2
