"""A real daemon on a display in memory: `with Daemon(config_path) as daemon: ...`."""
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

from support import BUILD, read_picture, run, wait_until


class Daemon:
    """Entering waits for the first load's verdict. Leaving insists on a clean exit."""

    def __init__(self, config, size="160x90", state=None, env=None, **popen):
        # A test's own folder can be too deep for a socket's path.
        self.folder = Path(tempfile.mkdtemp(prefix="crawld-"))
        self.socket = self.folder / "control"
        self.command = [BUILD / "crawld", "run", "-c", config, "--headless", size,
                        "--socket", self.socket] + (["--state-dir", state] if state else [])
        self.popen = {"stdin": subprocess.DEVNULL, "env": {**os.environ, **(env or {})}, **popen}
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException as failure:
            self.__exit__(failure)
            raise
        return self

    def __exit__(self, failure, *_):
        try:
            if not failure:
                self.stop()
        finally:
            self.kill()
            if failure:
                print(self.log[-10000:])
            shutil.rmtree(self.folder)

    def spawn(self):
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(self.command, **{"stderr": log, **self.popen})

    def start(self):
        self.spawn()
        self.wait_for(loading=False)
        return self.wait_for(lambda status: status["state"] != "waiting")

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log
        assert "CRITICAL" not in self.log and "assertion" not in self.log

    def kill(self):
        self.process.kill()
        self.process.wait()

    def hang_up(self):
        self.process.send_signal(signal.SIGHUP)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def ctl(self, *arguments, **options):
        return run(BUILD / "crawlctl", "--socket", self.socket, *arguments, **options)

    def status(self):
        """None if the daemon does not answer yet."""
        assert self.process.poll() is None, self.log
        return json.loads(self.ctl("status", "--json", status=None).stdout or "null")

    def wait_for(self, condition=lambda status: True, **fields):
        """Returns the first status that meets the condition and has those values."""
        def met():
            status = self.status()
            return status and fields.items() <= status.items() and condition(status) and status
        return wait_until(met, f"a status with {fields or condition}", interval=0.02)

    def wait_for_frames(self):
        """Only a picture that moves has frames."""
        frames = self.status()["frames"]
        return self.wait_for(lambda status: status["frames"] > frames + 5)

    def connect(self):
        client = socket.socket(socket.AF_UNIX)
        client.connect(str(self.socket))
        client.settimeout(60)
        return client

    def send(self, request):
        """Sends bytes as a whole request, and returns the connection for read_answer()."""
        client = self.connect()
        client.sendall(request)
        client.shutdown(socket.SHUT_WR)
        return client

    def screenshot(self, *arguments):
        path = self.folder / "screen.png"
        self.ctl("screenshot", "-o", path, *arguments)
        return read_picture(path)

    def children(self):
        listed = run("ps", "-o", "pid=", "--ppid", self.process.pid, status=None).stdout
        return [int(pid) for pid in listed.split()]

    def resident_kb(self):
        return proc_field(f"/proc/{self.process.pid}/status", "VmRSS")

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))


def read_answer(client):
    """The answer's JSON, and the bytes after it."""
    with client, client.makefile("rb") as answer:
        return json.loads(answer.readline()), answer.read()


def show(text="Hello", extra="", **message):
    """A config with one message, no intro and no stars."""
    fields = "".join(f" {key} = {json.dumps(value)};" for key, value in message.items())
    return ('intro = { logo = "none"; }; sky = { stars = 0; };\n'
            f'messages = ({{ text = "{text}";{fields} }});\n{extra}\n')


def proc_field(path, name):
    """The number after `name:` in a file like /proc/PID/status."""
    return int(Path(path).read_text().split(f"\n{name}:")[1].split()[0])
