"""An X server of our own, and a preview's window on it."""
import contextlib
import os
import subprocess

import numpy as np
from PIL import ImageGrab

from support import near, run, wait_until


@contextlib.contextmanager
def x_server(size):
    """Gives the environment of a program on that desktop."""
    command = f"Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 {size}x24".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield {**os.environ, "DISPLAY": f":{server.stdout.readline().strip()}",
                   "SDL_FRAMEBUFFER_ACCELERATION": "0", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        finally:
            server.terminate()


class Preview:
    def __init__(self, desktop, process):
        self.desktop, self.process = desktop, process
        self.window = wait_until(lambda: self.xdotool(
            "search", "--onlyvisible", "--class", "crawld-preview", status=None), "the window")
        self.xdotool("windowfocus", "--sync", self.window)

    def xdotool(self, *words, status=0):
        assert self.process.poll() is None
        return run("xdotool", *words, env=self.desktop, status=status).stdout.strip()

    def title(self):
        return self.xdotool("getwindowname", self.window)

    def picture(self):
        lines = self.xdotool("getwindowgeometry", "--shell", self.window).splitlines()
        x, y, width, height = (int(line.split("=")[1]) for line in lines[1:5])
        screen = ImageGrab.grab(xdisplay=self.desktop["DISPLAY"]).convert("RGB")
        return np.asarray(screen)[y:y + height, x:x + width]

    def shows(self, color):
        return near(self.picture(), color, tolerance=10).sum() > 20
