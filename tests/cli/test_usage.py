"""What every program and command has in common."""
import re

import pytest

from support import BUILD, ROOT, run

COMMANDS = [["crawld"], ["crawlctl"], ["crawld-preview"]] + [
    ["crawld", name] for name in ("run", "check", "render", "outputs", "bench")]
every_command = pytest.mark.parametrize("command", COMMANDS, ids=" ".join)


def call(command, *arguments, **options):
    return run(BUILD / command[0], *command[1:], *arguments, **options)


@every_command
def test_version_names_the_program(command):
    assert re.fullmatch(rf"{command[0]} \d+\.\d+\.\d+\n", call(command, "--version").stdout)


@every_command
def test_unknown_option_is_wrong_usage(command):
    result = call(command, "--frobnicate", status=2)
    assert "--frobnicate" in result.stderr and "--help" in result.stderr and not result.stdout


@every_command
def test_manual_page_has_every_option(command):
    page = (ROOT / f"docs/man/{command[0]}.1").read_text().replace("\\-", "-")
    options = set(re.findall(r"--[a-z][a-z-]+", call(command, "--help").stdout))
    assert "--version" in options
    assert not [option for option in options if option not in page]


def test_unknown_command_is_wrong_usage(crawld):
    assert '"chekc"' in crawld("chekc", status=2).stderr


def test_word_meant_for_the_other_program_points_there():
    assert "use crawlctl" in call(["crawld"], "reload", status=2).stderr
    assert "use crawld" in call(["crawlctl"], "check", status=2).stderr


def test_config_given_without_its_option_says_so(crawld):
    assert "after -c" in crawld("check", "my.conf", status=2).stderr


@pytest.mark.parametrize("typed, offered", [
    ("crawld r", ["run", "render"]),
    ("crawld render --s", ["--screen", "--sheet", "--size"]),
    ("crawld --head", ["--headless"]),
    ("crawld check -c ", []),
    ("crawlctl re", ["reload", "resume"]),
    ("crawlctl screen o", ["on", "off"]),
    ("crawlctl status --j", ["--json"]),
    ("crawld-preview --n", ["--now"]),
])
def test_bash_completes(typed, offered):
    script = """source "$1"; PATH=$2:$PATH; shift 2; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _crawld "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    result = run("bash", "-c", script, "bash", ROOT / "etc/completion.bash", BUILD,
                 *typed.split(" "))
    assert sorted(result.stdout.split()) == sorted(offered)
