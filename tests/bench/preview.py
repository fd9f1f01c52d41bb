"""Times crawld-preview on an X server in memory. Run it on an idle machine, after make."""
import subprocess
import tempfile
import time
from pathlib import Path

from daemon import large_show, processor_seconds, text_show
from support import BUILD, wait_until
from windows import Preview, x_server

PLAY_SECONDS = 5


def measure(title, config, desktop):
    def seconds_until(color):
        wait_until(lambda: window.shows(color), interval=0.005)
        return time.perf_counter() - began

    messages = config.read_text()
    config.write_text('crawl = { color = "#00ff00"; };' + messages)
    began = time.perf_counter()
    with subprocess.Popen([BUILD / "crawld-preview", "-c", config, "--at", "30"],
                          env=desktop) as process:
        window = Preview(desktop, process)
        start = seconds_until(0x00ff00)
        time.sleep(3)
        config.write_text('crawl = { color = "#0000ff"; };' + messages)
        began = time.perf_counter()
        edit = seconds_until(0x0000ff)
        window.xdotool("key", "space")
        spent = processor_seconds(process.pid)
        time.sleep(PLAY_SECONDS)
        share = (processor_seconds(process.pid) - spent) / PLAY_SECONDS
        height, width, _ = window.picture().shape
        process.terminate()
    print(f"{title:28}{start:9.2f}{edit:9.2f}{share:9.1%}  {width}x{height}")


def main():
    print(f"{'':28}{'start s':>9}{'edit s':>9}{'playing':>9}")
    with tempfile.TemporaryDirectory() as name, x_server("1280x800") as desktop:
        measure("1 kB of text", text_show(Path(name, "small"), 1000), desktop)
        measure("1,000 texts and 100 photos", large_show(Path(name, "large")), desktop)


if __name__ == "__main__":
    main()
