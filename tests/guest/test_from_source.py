"""`make run`, `make install` and `make uninstall` on a running system.

The guest has no compiler, so it is given make itself and a checkout that has been built.
"""
import shutil
from pathlib import Path

import pytest

from support import BUILD, ROOT


@pytest.fixture
def machine(clean_guest):
    for folder in "etc", "systemd", "docs/man", "src":
        clean_guest.put_tree(f"/checkout/{folder}", ROOT / folder)
    clean_guest.put("/checkout/Makefile", ROOT / "Makefile")
    clean_guest.put("/usr/bin/make", Path(shutil.which("make")), 0o755)
    for program in "crawld", "crawlctl":
        clean_guest.put(f"/checkout/build/{program}", BUILD / program, 0o755)
    return clean_guest


def test_run_plays_on_a_free_display(machine):
    machine.run("cd /checkout && MAKE=true etc/make/run build >/tmp/said 2>&1 &")
    machine.wait_for_color(0xffd54e)
    assert b"Playing etc/crawld/crawld.conf" in machine.get("/tmp/said")


def test_install_plays_without_the_checkout_and_uninstall_gives_the_console_back(machine):
    machine.run("make -C /checkout --assume-old=all install && mv /checkout /root/moved")
    machine.run("systemctl enable --now crawld && systemctl reload crawld")
    machine.wait_for_color(0xffd54e)
    machine.run("make -C /root/moved uninstall")
    assert machine.run("find /etc /usr/local /var -name '*crawl*'").stdout == ""
    machine.wait_for_login_prompt()
