"""The Debian packages, on a machine that has no compiler and has never seen crawld."""
import pytest

from manual import broken_links, pages
from support import run, wait_until

pytestmark = pytest.mark.packages

CONFIG = "/etc/crawld/crawld.conf"
GREEN = 0x00ff00
EDITED = """intro = { logo = "none"; }; crawl = { color = "#00ff00"; };
            messages = ({ text = "Edited by the operator"; style = "card"; });"""


def install(machine, package, options=""):
    machine.put("/tmp/crawld.deb", package)
    machine.run(f"DEBIAN_FRONTEND=noninteractive apt-get install -y {options} /tmp/crawld.deb")


def newer_release(package, folder, version, config_addition=""):
    run("dpkg-deb", "--raw-extract", package, folder / version)
    run("sed", "-i", f"s/^Version: .*/Version: {version}/", folder / version / "DEBIAN/control")
    with open(folder / version / CONFIG[1:], "a") as config:
        config.write(config_addition)
    run("dpkg-deb", "--root-owner-group", "--build", folder / version)
    return folder / f"{version}.deb"


def main_pid(machine):
    return machine.run("systemctl show -P MainPID crawld").stdout


def test_lintian_finds_no_error(packages):
    run("lintian", "--allow-root", "--fail-on", "error", *packages.values(), timeout=600)


def test_packages_hold_what_they_should(packages):
    listing = run("dpkg-deb", "--contents", packages["crawld"]).stdout
    for name in ("bin/crawlctl", "man1/crawld.1.gz", "man1/crawlctl.1.gz", "man5/crawld.conf.5.gz",
                 "completions/crawld", "system/crawld.service"):
        assert f"/{name}\n" in listing
    needs = {name: run("dpkg-deb", "--field", path, "Depends").stdout
             for name, path in packages.items()}
    assert "fonts-dejavu-core" in needs["crawld"] and "sdl" not in needs["crawld"]
    assert "libsdl2" in needs["crawld-preview"]


def test_links_of_the_packaged_manual_resolve(packages, tmp_path):
    run("dpkg-deb", "--extract", packages["crawld"], tmp_path)
    manual = tmp_path / "usr/share/doc/crawld"
    config = manual / "etc/crawld"
    inside = tmp_path / config.readlink().relative_to("/")
    config.unlink()
    config.symlink_to(inside)
    assert [link for page in pages(manual) for link in broken_links(page)] == []


def test_install_reboot_upgrade_and_purge(clean_guest, packages, tmp_path):
    sign = clean_guest
    assert not sign.succeeds("command -v cc gcc make")
    install(sign, packages["crawld"])
    sign.wait_for_color(0xffd54e)
    sign.reboot()
    sign.wait_for_color(0xffd54e)

    sign.put(CONFIG, EDITED)
    old_process = main_pid(sign)
    install(sign, newer_release(packages["crawld"], tmp_path, "98"))
    assert main_pid(sign) != old_process
    sign.wait_for_color(GREEN)
    install(sign, newer_release(packages["crawld"], tmp_path, "99", "# New\n"),
            "-o Dpkg::Options::=--force-confold")
    assert sign.get(CONFIG).decode() == EDITED
    sign.wait_for_color(GREEN)

    sign.run("apt-get purge -y crawld")
    assert sign.run("find /etc /usr /var /srv -name '*crawl*'").stdout == ""
    sign.wait_for_login_prompt()


def test_an_editor_changes_the_sign_by_dropping_a_file(clean_guest, packages):
    sign = clean_guest
    install(sign, packages["crawld"])
    sign.run("useradd owner -G crawld-editors && useradd stranger")
    drop = "sh -c 'umask 022; cat >/srv/crawld/messages/menu.txt'"
    assert not sign.succeeds(f"runuser -u stranger -- {drop}")
    before = sign.run("crawld check").stdout.split()[-1]
    sign.run(f"runuser -u owner -- {drop}", input="Soup of the day")
    after = sign.run("crawld check").stdout.split()[-1]
    assert after != before
    wait_until(lambda: after in sign.run("crawlctl status --json", status=None).stdout,
               "the dropped file to play", interval=0.5)
    sign.run("apt-get purge -y crawld")
    assert sign.get("/srv/crawld/messages/menu.txt") == b"Soup of the day"
