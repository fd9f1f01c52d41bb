import os
import platform

import pytest

import image
from machine import HARDWARE, KERNEL_OPTIONS, QEMU, Machine, missing_tools
from screens import screens  # noqa: F401
from support import build_packages, make, run


def find_base_image():
    if platform.machine() != "x86_64":
        raise image.Unavailable("it runs the programs as built, and is an x86-64 machine")
    if missing := missing_tools():
        raise image.Unavailable(f"{', '.join(missing)} not found")
    return image.base_image()


@pytest.fixture(scope="session")
def base_image():
    try:
        return find_base_image()
    except image.Unavailable as reason:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"no test guest: {reason}")


@pytest.fixture(scope="session")
def booted(base_image):
    """A saved machine on which crawld has never been installed."""
    def boot(folder):
        with Machine(base_image, folder, base_image) as machine:
            machine.save()

    recipe = base_image, HARDWARE, KERNEL_OPTIONS, run(QEMU, "--version").stdout
    return image.cached("booted", recipe, boot)


@pytest.fixture(scope="session")
def installed(base_image, booted, tmp_path_factory):
    """A saved machine after `make install`, with the service not yet started."""
    files, folder = tmp_path_factory.mktemp("files"), tmp_path_factory.mktemp("installed")
    make("install", f"DESTDIR={files}", "PREFIX=/usr")
    with Machine(base_image, folder, booted) as machine:
        machine.put_tree("/", files)
        machine.run("systemd-sysusers && systemd-tmpfiles --create crawld.conf && "
                    "systemctl daemon-reload && crawld check")
        machine.save()
    yield folder
    (folder / "memory").unlink()


@pytest.fixture(scope="session")
def packages():
    return build_packages()


def lend(base_image, backing, request, tmp_path_factory):
    with Machine(base_image, tmp_path_factory.mktemp("machine"), backing) as machine:
        failures = request.session.testsfailed
        yield machine
        if request.session.testsfailed > failures and machine.process:
            machine.qmp("screendump", filename="last-screen.png", format="png", device="gpu")
            print(f"serial.log and last-screen.png are in {machine.folder}")
            print(machine.run("journalctl -n 60", status=None, timeout=20).stdout)
    (machine.folder / "disk.qcow2").unlink()


@pytest.fixture
def guest(base_image, installed, request, tmp_path_factory):
    """A machine of the test's own, with crawld installed but not started."""
    yield from lend(base_image, installed, request, tmp_path_factory)


@pytest.fixture
def clean_guest(base_image, booted, request, tmp_path_factory):
    """A machine of the test's own, without crawld."""
    yield from lend(base_image, booted, request, tmp_path_factory)
