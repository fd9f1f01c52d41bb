"""What the daemon tells systemd, and how it behaves when it is run by hand."""
import fcntl
import os
import pty
import signal
import socket
import termios

import pytest

from running import Daemon, show


@pytest.fixture
def manager():
    """A socket in systemd's place. manager.until(text) gives the lines up to that one."""
    class Manager(socket.socket):
        def until(self, text):
            lines = []
            while text not in lines:
                lines += self.recv(4096).decode().split("\n")
            return lines

    with Manager(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("")
        listener.settimeout(60)
        listener.env = {"NOTIFY_SOCKET": "@" + listener.getsockname()[1:].decode()}
        yield listener


def test_systemd_hears_ready_even_after_a_rejected_reload(write_config, manager):
    config = write_config(show(), "a\nREADY=0.conf")
    with Daemon(config, env=manager.env) as daemon:
        manager.until("READY=1")
        config.write_text("broken")
        daemon.hang_up()
        assert any(line.startswith("MONOTONIC_USEC=") for line in manager.until("RELOADING=1"))
        heard = manager.until("READY=1")
        assert any(line.startswith("STATUS=degraded: the last reload") for line in heard)
        assert not any(line.startswith("READY=0") for line in heard)
        daemon.process.send_signal(signal.SIGTERM)
        manager.until("STOPPING=1")
        assert daemon.process.wait(60) == 0


def test_watchdog_is_fed_while_the_screen_sleeps(write_config, manager):
    with Daemon(write_config(show()), env={**manager.env, "WATCHDOG_USEC": "800000"}) as daemon:
        daemon.ctl("screen", "off")
        while not manager.recv(4096).startswith(b"STATUS=asleep"):
            pass
        for _ in range(2):
            assert manager.until("WATCHDOG=1") == ["WATCHDOG=1"]


@pytest.mark.parametrize("typed", [b"q", b"\x03"], ids=["q", "ctrl-c"])
def test_by_hand_a_key_quits_and_the_terminal_is_put_back(write_config, typed):
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(ours)
    with Daemon(write_config(show()), stdin=theirs, start_new_session=True,
                preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)) as daemon:
        os.write(ours, typed)
        assert daemon.process.wait(60) == 0
    assert termios.tcgetattr(ours) == before
    os.close(ours)
    os.close(theirs)


def test_headless_needs_a_size(crawld):
    for mode in "auto", "0x0", "big":
        assert "--headless" in crawld("run", "--headless", mode, status=2).stderr
