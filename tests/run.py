"""run.py PATH... [PYTEST OPTION...]: runs the C and Python tests there, and counts their cases."""
import collections
import itertools
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import BUILD, ROOT

UNIT_SECONDS = 600


def run_unit_program(source):
    """A program that dies, or that reports nothing, is one failure more."""
    program = BUILD / source.resolve().relative_to(ROOT).with_suffix("")
    result = subprocess.run(["timeout", str(UNIT_SECONDS), program], cwd=ROOT, text=True,
                            errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                            env={**os.environ, "CMOCKA_MESSAGE_OUTPUT": "TAP"})
    tally = collections.Counter(
        "skipped" if "# SKIP" in rest else "passed" if verdict == "ok" else "failed"
        for verdict, rest in re.findall(r"^(ok|not ok) \d+(.*)", result.stdout, re.MULTILINE))
    if not tally or (result.returncode != 0 and not tally["failed"]):
        tally["failed"] += 1
    if tally["failed"]:
        print(f"{result.stdout}{program} exited with {result.returncode}")
    print(f"{source}: {describe(tally)}", flush=True)
    return tally


class Outcomes:
    """A pytest plugin that keeps one outcome for each test, its set-up and tear-down included."""

    def __init__(self):
        self.of_test = {}

    def pytest_runtest_logreport(self, report):
        if self.of_test.get(report.nodeid, "passed") == "passed" or report.failed:
            self.of_test[report.nodeid] = report.outcome

    def pytest_collectreport(self, report):
        if not report.passed:
            self.of_test[report.nodeid] = report.outcome


def run_pytest(arguments):
    outcomes = Outcomes()
    status = pytest.main(["--continue-on-collection-errors", *arguments], plugins=[outcomes])
    tally = collections.Counter(outcomes.of_test.values())
    if status != pytest.ExitCode.OK and not tally["failed"]:
        tally["failed"] += 1
    return tally


def describe(tally):
    return f"{tally['passed']} passed, {tally['failed']} failed"


def main(arguments):
    paths = list(itertools.takewhile(lambda word: not word.startswith("-"), arguments))
    tally, python_paths = collections.Counter(), []
    for path in map(Path, paths):
        sources = [path] if path.suffix == ".c" else sorted(path.glob("test_*.c"))
        for source in sources:
            tally += run_unit_program(source)
        if not sources:
            python_paths.append(str(path))
    if python_paths:
        tally += run_pytest(python_paths + arguments[len(paths):])
    if tally["skipped"]:
        print(f"{tally['skipped']} skipped")
    print(describe(tally))
    return 1 if tally["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
