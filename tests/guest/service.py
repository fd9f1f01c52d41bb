"""The installed service in a guest."""
import json

from support import near, wait_until

CONFIG = "/etc/crawld/crawld.conf"


class Service:
    def __init__(self, guest):
        self.guest = guest

    def start(self, config=None):
        if config:
            self.guest.put(CONFIG, config)
        self.guest.run("systemctl start crawld")
        return self.wait_for(lambda status: status["state"] != "waiting")

    def reload(self, config, **options):
        self.guest.put(CONFIG, config)
        return self.guest.run("systemctl reload crawld", **options)

    def override(self, settings):
        self.guest.put("/etc/systemd/system/crawld.service.d/test.conf", f"[Service]\n{settings}\n")
        self.guest.run("systemctl daemon-reload")

    def status(self):
        """None if the daemon does not answer."""
        return json.loads(self.guest.run("crawlctl status --json", status=None).stdout or "null")

    def wait_for(self, condition=lambda status: True, **fields):
        def met():
            status = self.status()
            return status and fields.items() <= status.items() and condition(status) and status
        return wait_until(met, f"a status with {fields or condition}")

    def property(self, name):
        return self.guest.run(f"systemctl show -P {name} crawld").stdout.strip()

    def journal(self, options=""):
        return self.guest.run(f"journalctl -u crawld -o cat {options}").stdout

    def shows(self, color, pixels=50):
        return near(self.guest.screendump(), color).sum() >= pixels

    def wait_to_show(self, color):
        wait_until(lambda: self.shows(color), f"#{color:06x} on the screen", interval=0.2)
