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


def base_image():
    """A folder with disk.img, vmlinuz and initrd.img."""
    if platform.freedesktop_os_release()["ID"] != "debian":
        raise Unavailable("it is made from the machine's own release, which must be Debian")
    wanted = packages("guest") + packages("runtime") + [
        f"?and(?reverse-depends(?exact-name({name})),?section(libs))"
        for name in packages("libraries")]
    scripts = [(HERE / name).read_bytes() for name in ("build-image", "prepare-root", "agent.py")]

    def build(folder):
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        if as_root and (not shutil.which("sudo") or subprocess.call(["sudo", "true"]) != 0):
            raise Unavailable("building the guest's disk needs root or sudo")
        subprocess.run([*as_root, HERE / "build-image", folder, *wanted], check=True)

    return cached("image", (release(), wanted, scripts), build)


if __name__ == "__main__":
    print(base_image())
