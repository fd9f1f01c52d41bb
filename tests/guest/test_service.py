"""The installed service under a real systemd, judged by what is on the screen."""
import io
import re
from pathlib import Path

import pytest

from running import show
from service import CONFIG, Service
from support import ROOT, near, read_picture, wait_until

PURPLE, GOLD, RED, GREEN = 0x7f00ff, 0xffd54e, 0xff0000, 0x00ff00
PARIS = Path("/usr/share/zoneinfo/Europe/Paris")
TYPO = show(extra="crawl = { sped = 3; };")


def card(color, extra=""):
    return show("HHH", extra, style="card", duration=600, color=f"#{color:06x}")


@pytest.fixture
def service(guest):
    return Service(guest)


def test_logo_then_crawl_then_an_edit_and_a_key_that_skips_the_intro(guest, service):
    # Otherwise the edit would go live without the signal.
    guest.run(f"sed -i '/^ *watch *=/d' {CONFIG} && systemctl start --no-block crawld")
    service.wait_to_show(PURPLE)
    service.wait_to_show(GOLD)
    pid = service.property("MainPID")

    guest.put(CONFIG, 'intro = { duration = 3; hold = 600; }; sky = { stars = 0; };\n'
              'messages = ({ text = "HHHH HHHH"; color = "#00ff00"; size = 0.2; });')
    guest.run(f"kill -HUP {pid}")
    service.wait_to_show(GREEN)
    wait_until(lambda: not service.shows(GOLD, 1), "the old text to go")
    assert service.property("MainPID") == pid

    guest.run("systemctl restart crawld")
    service.wait_to_show(PURPLE)
    wait_until(lambda: "Keyboard" in service.journal("_PID=" + service.property("MainPID")))
    assert not service.shows(GREEN, 1)
    guest.press("x")
    service.wait_to_show(GREEN)
    assert not service.shows(PURPLE, 1)
    guest.run("systemctl stop crawld")
    assert service.property("Result") == "success"
    assert not service.journal("-p warning")


def test_typo_fails_the_reload_and_the_show_outlives_a_power_cut(guest, service):
    guest.run("systemctl enable crawld")
    service.start(card(GREEN))
    guest.run("crawlctl alert --for 10m Closed")
    wait_until(lambda: guest.succeeds("test -e /var/lib/crawld/alert.json"))
    service.reload(TYPO, status=1)
    wait_until(lambda: re.search(f"{CONFIG}:3: .*speed", service.journal("-p err")))
    assert service.property("ActiveState") == "active"
    assert re.match(f"degraded: .*{CONFIG}:3:", service.property("StatusText"))

    guest.run("sync")
    guest.cut_power()
    guest.boot()
    status = service.wait_for(show="kept", state="degraded")
    assert f"{CONFIG}:3:" in status["last_error"] and status["alert"]["text"] == "Closed"
    guest.run("crawlctl alert --clear")
    service.wait_to_show(GREEN)


def test_service_comes_back_from_a_freeze_and_from_a_kill(guest, service):
    def comes_back_after(signal):
        pid = service.property("MainPID")
        guest.run(f"kill -HUP {pid}; kill -{signal} {pid}")
        wait_until(lambda: service.property("MainPID") not in (pid, "0"), "a restart")
        service.wait_for(state="playing")

    service.override("WatchdogSec=6\nLimitCORE=0")
    service.start(card(GREEN))
    service.wait_for(lambda status: status["uptime_seconds"] > 7)
    assert service.property("NRestarts") == "0"
    comes_back_after("STOP")
    assert "Watchdog timeout" in service.journal()
    comes_back_after("KILL")
    service.wait_to_show(GREEN)
    assert service.property("StartLimitIntervalUSec") == "0"


def test_service_is_confined_and_says_what_its_sandbox_hides(guest, service):
    service.start(card(GREEN))
    verdict = guest.run("systemd-analyze security crawld").stdout.splitlines()[-1]
    assert float(re.search(r": (\d+\.\d)", verdict)[1]) <= 2.5
    assert not guest.run("systemd-analyze verify --man=no crawld.service").stderr
    assert guest.run(f"ps -o user= {service.property('MainPID')}").stdout.strip() == "crawld"

    as_nobody = "setpriv --reuid nobody --regid nogroup"
    refused = guest.run(f"{as_nobody} --clear-groups crawlctl status", status=1)
    assert "group crawld" in refused.stderr
    guest.run(f"{as_nobody} --groups crawld crawlctl screenshot -o /tmp/shot.png")

    guest.put("/home/pi/menu.txt", "Soup")
    guest.put("/etc/crawld/secret.txt", "Soup", mode=0o600)
    for path, cause in ("/home/pi/menu.txt", "sandbox"), ("secret.txt", "user crawld"):
        guest.put(CONFIG, f'messages = ({{ file = "{path}"; }});')
        guest.run("crawld check")
        assert cause in guest.run("crawlctl reload --dry-run", status=1).stderr


def test_full_disk_costs_only_the_kept_copy(guest, service):
    guest.run("mkdir -p /var/lib/crawld && mount -t tmpfs -o size=4k none /var/lib/crawld && "
              "head -c 4096 /dev/zero >/var/lib/crawld/filler")
    assert service.start(card(RED))["healthy"]
    service.reload(card(GREEN))
    service.wait_to_show(GREEN)
    assert service.journal("_COMM=crawld").count("No space left") == 1


def test_clock_in_the_past_keeps_the_screen_on_and_a_jump_is_followed(guest, service):
    def text_on_screen():
        guest.run("crawlctl screenshot -o /run/shot.png")
        return near(read_picture(io.BytesIO(guest.get("/run/shot.png"))), GOLD)

    guest.put(PARIS, PARIS)
    guest.run("date -s '1970-01-05 03:00'")
    status = service.start("""
        timezone = "Europe/Paris"; display = { hours = "09:00-17:00"; }; intro = { logo = "none"; };
        messages = ({ text = "Always"; }, { text = "Timed"; when = "03:00-12:00"; });""")
    assert (status["state"], status["message"], status["next"]) == ("degraded", "Always", "Always")
    assert re.search(r"Clock: +1970-01-05 04:0\d Europe/Paris, not set by NTP, plainly wrong",
                     guest.run("crawlctl status", status=1).stdout)

    service.wait_to_show(GOLD)
    guest.run("crawlctl pause")
    before = text_on_screen()
    guest.run("date -s '2040-06-04 10:00 CEST'")
    service.wait_for(state="playing", message="Always", next="Timed")
    assert before.any() and (text_on_screen() == before).all()

    # systemd's copy is read, since asking the daemon would wake it.
    guest.run("date -s '2040-06-04 20:00 CEST'")
    wait_until(lambda: service.property("StatusText").startswith("asleep"), timeout=30)
    guest.run("date -s '2040-06-05 08:59:58 CEST'")
    wait_until(lambda: service.property("StatusText") == "playing", timeout=30)


def test_documented_timer_feeds_the_drop_folder(guest, service):
    manual = (ROOT / "docs/feeds.md").read_text()
    for text, path in re.findall(r"```\w*\n(# (/etc/\S+)\n.*?)```", manual, re.DOTALL):
        guest.put(path, text)
    service.start()
    guest.run("crawlctl pause && systemctl enable --now sign-feed.timer")
    service.wait_for(lambda status: status["generation"] > 1)
    fed = guest.run("cat /srv/crawld/messages/feed.txt").stdout
    assert fed.startswith("Today is")
    assert service.status()["content_hash"] in guest.run("crawld check").stdout

    guest.run("sed -i 's/date /false /' /etc/systemd/system/sign-feed.service && "
              "systemctl daemon-reload && ! systemctl start sign-feed")
    assert guest.run("cat /srv/crawld/messages/feed.txt").stdout == fed
