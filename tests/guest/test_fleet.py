"""The Ansible playbooks, over SSH on the loopback to the guest."""
import json
import os
import socket

import pytest

from support import ROOT, run

pytestmark = pytest.mark.packages

PLAYBOOKS = ROOT / "etc/ansible"


class Fleet:
    """Every sign of it is the one guest under another name, unless it is given another port."""

    def __init__(self, machine, folder):
        self.machine, self.folder = machine, folder
        self.port = machine.forward_port(22)
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key")
        machine.put("/root/.ssh/authorized_keys", folder / "key.pub")
        machine.run("systemctl start ssh")
        host_key = machine.get("/etc/ssh/ssh_host_ed25519_key.pub").decode()
        (folder / "known_hosts").write_text(f"[127.0.0.1]:{self.port} {host_key}")

    def play(self, playbook, signs=None, status=0, **variables):
        hosts = {name: {"ansible_port": port or self.port}
                 for name, port in (signs or {"first": None}).items()}
        inventory = self.folder / "inventory.json"
        inventory.write_text(json.dumps({"signs": {"hosts": hosts, "vars": {
            "ansible_host": "127.0.0.1", "ansible_user": "root",
            "ansible_python_interpreter": "/usr/bin/python3",
            "ansible_ssh_private_key_file": str(self.folder / "key"),
            # The default key exchange takes seconds under emulation.
            "ansible_ssh_args": "-F /dev/null -o IdentitiesOnly=yes -o IdentityAgent=none "
                                "-o KexAlgorithms=curve25519-sha256 -o ControlMaster=auto "
                                "-o ControlPersist=60 -o ControlPath=ssh-socket "
                                f"-o UserKnownHostsFile={self.folder}/known_hosts"}}}))
        environment = {**os.environ, "LC_ALL": "C.UTF-8", "ANSIBLE_HOME": str(self.folder),
                       "ANSIBLE_PIPELINING": "1", "ANSIBLE_TIMEOUT": "120"}
        return run("ansible-playbook", "-i", inventory, PLAYBOOKS / playbook,
                   "-e", json.dumps(variables, default=str), input="", env=environment,
                   cwd=self.folder, status=status, timeout=900).stdout

    def status(self):
        return json.loads(self.machine.run("crawlctl status --json", status=None).stdout)


def test_role_installs_mirrors_and_guards_the_show(clean_guest, packages, crawld, write_config,
                                                   tmp_path):
    fleet = Fleet(clean_guest, tmp_path)
    config = write_config('messages = ({ folder = "news"; });', "show/crawld.conf")
    write_config("Old news", "show/news/old.txt")

    def publish(**options):
        return fleet.play("site.yml", crawld_content=config.parent, **options)

    def content_hash():
        return crawld("check", "-c", config).stdout.split()[-1]

    def live_files():
        return clean_guest.run("cd /etc/crawld && find * -type f | sort").stdout.split()

    publish(crawld_package=packages["crawld"])
    assert fleet.status()["content_hash"] == content_hash()

    (config.parent / "news/old.txt").unlink()
    write_config("New news", "show/news/new.txt")
    good = content_hash()
    publish(crawld_content_hash=good)
    assert live_files() == ["crawld.conf", "news/new.txt"]
    assert fleet.status()["content_hash"] == good

    write_config("Unapproved", "show/news/more.txt")
    assert f"not {good}" in publish(crawld_content_hash=good, status=2)

    config.write_text("messages = (")
    report = publish(signs={"first": None, "second": None}, status=2)
    assert "crawld.conf:1" in report and "second" not in report

    # Anyone can read this file but the service, whose sandbox hides it.
    clean_guest.put("/home/hidden.txt", "Hidden")
    config.write_text('messages = ({ file = "/home/hidden.txt"; });')
    assert "is as it was" in publish(status=2)

    assert live_files() == ["crawld.conf", "news/new.txt"]
    status = fleet.status()
    assert (status["content_hash"], status["last_error"]) == (good, None)


def test_alert_reaches_whom_it_can_and_lists_the_rest(guest, tmp_path):
    fleet = Fleet(guest, tmp_path)
    guest.run("systemctl start crawld")
    text = "--Closed: 'Fish & Chips' $HOME; é"
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        report = fleet.play("alert.yml", {"attic": dead.getsockname()[1], "lobby": None}, status=2,
                            text=text, duration="10m")
    assert 'Not reached: attic"' in report
    assert text in json.dumps(fleet.status(), ensure_ascii=False)
    fleet.play("alert.yml", clear=True)
    assert "Closed" not in json.dumps(fleet.status())
