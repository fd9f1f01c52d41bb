"""The guest's disk: this machine's own Debian release, built once and kept outside the checkout."""
import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
NEED = HERE.parents[1] / "etc/make/need"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "crawld-tests"


class Unavailable(Exception):
    """This machine cannot run the guest."""


def cached(kind, recipe, make):
    """The folder that make(folder) fills, made once per recipe however many runs want it."""
    folder = CACHE / f"{kind}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(folder.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            (folder / "complete").touch()
    return folder


def packages(name):
    return sorted(subprocess.check_output([NEED, "--print", name], text=True).split())


def release():
    return platform.freedesktop_os_release().get("VERSION_CODENAME", "")


def apt_sources():
    """This machine's sources of Debian itself, so that the guest's libraries match the build's."""
    lines = subprocess.check_output(
        ["apt-get", "indextargets", "--format", "deb $(REPO_URI) $(RELEASE) main",
         "Origin: Debian", "Identifier: Packages", "Component: main"], text=True)
    if not lines:
        raise Unavailable("apt lists no Debian source; run apt-get update")
    return "\n".join(sorted(set(lines.splitlines()))) + "\n"


def base_image():
    """A folder with disk.img, vmlinuz and initrd.img."""
    wanted = packages("guest") + packages("runtime") + [
        f"?and(?reverse-depends(?exact-name({name})),?section(libs))"
        for name in packages("libraries")]
    scripts = [(HERE / name).read_bytes() for name in ("build-image", "prepare-root", "agent.py")]

    def build(folder):
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        if as_root and (not shutil.which("sudo") or subprocess.call(["sudo", "true"]) != 0):
            raise Unavailable("building the guest's disk needs root or sudo")
        subprocess.run([*as_root, HERE / "build-image", folder, release(), *wanted],
                       input=apt_sources(), text=True, check=True)

    return cached("image", (release(), wanted, scripts), build)


if __name__ == "__main__":
    print(base_image())
