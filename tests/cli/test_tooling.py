"""The scripts behind make: they must be able to fail, and say why."""
import os
import shutil
import sys

import pytest

from support import BUILD, ROOT, read_picture, run


@pytest.mark.parametrize("program, summary, status", [
    ("echo 'ok 1 - a'; echo 'ok 2 - b'", "2 passed, 0 failed", 0),
    ("echo 'ok 1 - a'; echo 'not ok 2 # SKIP b'", "1 skipped\n1 passed, 0 failed", 0),
    ("echo 'ok 1 - a'; echo 'not ok 2 - b'; exit 1", "1 passed, 1 failed", 1),
    ("echo 'ok 1 - a'; kill -KILL $$", "1 passed, 1 failed", 1),
    ("true", "0 passed, 1 failed", 1),
])
def test_runner_counts_what_a_unit_program_did(write_config, tmp_path, program, summary, status):
    write_config(f"#!/bin/sh\n{program}\n", "tests/unit/test_x").chmod(0o755)
    result = run(sys.executable, "tests/run.py", "tests/unit/test_x.c", cwd=ROOT, status=status,
                 env={**os.environ, "CRAWLD_BUILD": str(tmp_path)})
    assert result.stdout.endswith(f"\n{summary}\n")


def test_runner_counts_python_failures_and_broken_files(write_config, tmp_path):
    write_config("def test_a(): pass\ndef test_b(): assert False\n", "test_one.py")
    write_config("import nonsense\n", "test_two.py")
    result = run(sys.executable, ROOT / "tests/run.py", tmp_path, cwd=tmp_path, status=1)
    assert result.stdout.endswith("\n1 passed, 2 failed\n")


@pytest.mark.parametrize("ci, summary, status", [("", "2 skipped\n0 passed, 0 failed", 0),
                                                 ("1", "0 passed, 2 failed", 1)])
def test_guest_that_cannot_run_is_a_skip_but_fails_in_ci(tmp_path, ci, summary, status):
    result = run(sys.executable, "tests/run.py", "tests/guest/test_machine.py", cwd=ROOT,
                 status=status, env={**os.environ, "PATH": str(tmp_path), "CI": ci})
    assert "no test guest" in result.stdout and result.stdout.endswith(f"\n{summary}\n")


@pytest.mark.parametrize("header, status", [("show/scene.h", 0), ("show/player.h", 1),
                                            ("base/../show/player.h", 1)])
def test_include_against_the_direction_is_found(write_config, header, status):
    source = write_config(f'\n#include "{header}"\n', "src/render/x.c")
    result = run(sys.executable, ROOT / "tests/lint/includes.py", source, status=status)
    assert ("x.c:2" in result.stderr) == bool(status)


def test_run_without_a_display_writes_files(write_config, tmp_path):
    write_config('display = { device = "/dev/dri/card99"; }; messages = ({ text = "Hello"; });',
                 "etc/crawld/crawld.conf")
    shutil.copy(BUILD / "crawld", tmp_path)
    result = run(ROOT / "etc/make/run", ".", cwd=tmp_path,
                 env={**os.environ, "MAKE": "true", "DISPLAY": "", "WAYLAND_DISPLAY": ""})
    paths = result.stdout.split("There is no usable display")[1].splitlines()[1:]
    assert [path[-4:] for path in paths] == [".png", ".png", ".gif"]
    assert all(read_picture(path).any() for path in paths)
