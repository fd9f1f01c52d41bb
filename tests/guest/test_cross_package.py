"""The package for a Raspberry Pi, built on this machine and run under qemu-user."""
import os

import numpy as np
import pytest

import image
from support import ROOT, build_packages, near, read_picture, run

pytestmark = pytest.mark.packages

SHOW = """intro = { logo = "none"; }; crawl = { color = "#00ff00"; };
          messages = ({ title = "Tours"; text = "Tours leave every hour from the gate."; });"""


def libraries_for(package):
    """A root with just what the package says that it depends on, unpacked but not set up."""
    depends = run("dpkg-deb", "--field", package, "Depends").stdout.split(",")
    wanted = sorted(name for name in (entry.split()[0] for entry in depends)
                    if name.startswith("lib"))

    def unpack(folder):
        run(ROOT / "etc/make/new-root", folder / "root", "--variant=extract", "--arch=arm64",
            "--include=" + ",".join(wanted), timeout=1200)

    return image.cached("arm64", (image.release(), wanted), unpack) / "root"


def test_arm64_package_renders_the_same_frame(render, write_config, tmp_path):
    package = build_packages("ARCH=arm64")["crawld"]
    assert run("dpkg-deb", "--field", package, "Architecture").stdout == "arm64\n"
    run("dpkg-deb", "--extract", package, tmp_path)
    # The loader starts the program again, which without binfmt_misc takes a wrapper.
    crawld = write_config(f"#!/bin/sh\nexec qemu-aarch64 -L '{libraries_for(package)}' "
                          f"'{tmp_path}/usr/bin/crawld' \"$@\"\n", "emulated")
    crawld.chmod(0o755)
    run(crawld, "render", "-c", write_config(SHOW), "--size", "320x180", "--at", 8,
        "-o", tmp_path / "arm.png",
        env={**os.environ, "CRAWLD_LOADER": str(crawld), "CRAWLD_LOAD_SECONDS": "300"}, timeout=600)
    frame = read_picture(tmp_path / "arm.png")
    assert near(frame, 0x00ff00).sum() > 200
    assert np.abs(frame.astype(int) - render(SHOW, at=8)).max() <= 2
