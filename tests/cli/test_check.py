"""crawld check, and configs as people save them."""
import os
import re
import time

import pytest

from support import BUILD, ROOT, run

CAFE = """timezone = "America/New_York";
crawl = { speed = 30; gap = 3; align = "center"; color = "#ffd700"; };
display = { hours = "Mon-Fri 8:00-18:00"; };
messages = (
  { name = "café"; text = "Un café,
      deux cafés"; },
  { name = "lunch"; text = "Soup"; when = "weekdays 11am-2pm"; until = "2027-03-31"; },
  { name = "menu"; text = "Tea"; style = "card"; duration = 12; },
  { name = "closed"; text = "Closed"; fallback = true; }
);
"""


@pytest.fixture
def check(crawld, write_config):
    def command(config, *arguments, name="crawld.conf", **options):
        return crawld("check", "-c", write_config(config, name), *arguments, **options)
    return command


def row(output, label):
    return next(" ".join(line.split()) for line in output.splitlines() if f" {label} " in line)


def test_running_order_gives_lengths_hours_and_what_is_due(check):
    output = check(CAFE, "--now", "2027-03-01 12:00").stdout
    assert "at 2027-03-01 12:00 (America/New_York)" in output
    assert row(output, "café") == "1 due crawl 10.0 s café (always)"
    assert row(output, "lunch") == ("2 due crawl 12.0 s lunch "
                                    "(Mon-Fri 11:00-14:00, until 2027-03-31)")
    assert row(output, "menu") == "3 due card 12.0 s menu (always)"
    assert row(output, "closed").startswith("4 not due")
    assert "One pass takes 34.0 s." in output
    assert "The screen is on until 2027-03-01 18:00" in output
    assert re.search("^content_hash: [0-9a-f]{16,}$", output, re.M)


@pytest.mark.parametrize("now, due", [("2027-03-31 13:59", True), ("2027-03-31 14:00", False),
                                      ("2027-04-01 12:00", False), ("2027-03-06 12:00", False)])
def test_now_shows_any_moment(check, now, due):
    assert ("not due" not in row(check(CAFE, "--now", now).stdout, "lunch")) == due


def test_each_screen_with_a_playlist_gets_a_line(check):
    config = CAFE.replace("display = {", """display = { messages = ["menu", "café"];
        screens = ({ connector = "DP-1"; messages = "lunch"; });""")
    output = check(config, "--now", "2027-03-01 15:00").stdout
    assert "Playing by default: 1 3 (26.0 s a pass)." in output
    assert "Playing on DP-1: nothing" in output


def test_clock_in_the_past_is_named_and_suspends_all_hours(check):
    output = check(CAFE, "--now", "1970-01-01 12:00").stdout
    assert "plainly wrong" in output and "not due" in row(output, "lunch")
    assert "The screen is" not in output


def test_hours_follow_the_system_zone_unless_one_is_set(check):
    output = check('messages = ({ text = "a"; });', env={**os.environ, "TZ": "Asia/Tokyo"}).stdout
    assert "(Asia/Tokyo)" in output


def test_unclear_now_is_wrong_usage(check):
    assert "ambiguous" in check(CAFE, "--now", "01/03/2027 12:00", status=2).stderr


def test_every_problem_is_listed_with_file_and_line(check, tmp_path):
    result = check('crawl = { sped = 3;\n size = 0,05; };\nmessages = ( { } );', status=1)
    places = [line.split(": ")[0] for line in result.stderr.splitlines()]
    assert places == [f"{tmp_path}/crawld.conf:{line}" for line in (1, 2, 3)]
    assert result.stdout == ""


def test_duration_that_cannot_be_met_is_a_warning(check):
    result = check('messages = ({ duration = 1; text = "%s"; });' % ("line\n" * 100))
    assert ":1: warning" in result.stderr and "raise duration to 11" in result.stderr


@pytest.mark.parametrize("make, cause", [
    (lambda path: None, "does not exist"),
    (os.mkdir, "is a folder"),
    (os.mkfifo, "is a pipe"),
    (lambda path: (path.touch(), os.truncate(path, 17 << 20)), "limit of 16 MB"),
])
def test_config_that_is_no_ordinary_file_is_refused(crawld, tmp_path, make, cause):
    make(tmp_path / "odd.conf")
    assert cause in crawld("check", "-c", tmp_path / "odd.conf", status=1).stderr


def test_config_as_people_save_it_is_the_same_show(check):
    def outcome(config, name="crawld.conf"):
        return check(config, "--now", "2027-03-01 12:00", name=name).stdout.splitlines()[1:]

    clean = outcome(CAFE)
    assert outcome(CAFE, name="elsewhere/OTHER.CONF") == clean
    for variant in ["\ufeff" + CAFE.replace("\n", "\r\n"), CAFE.replace("\n", "\r"),
                    CAFE + "# the end", CAFE.replace("  ", "\t").replace("\n", "  \n"),
                    CAFE.replace("é", "e\u0301"),
                    CAFE.replace("center", "Center").replace("#ffd700", "Gold"),
                    CAFE.replace("= 30", "= 30.0").replace("}\n)", "},\n)")]:
        assert outcome(variant) == clean, variant
    assert outcome(CAFE.replace("= 12", "= 13"))[-1] != clean[-1]


@pytest.mark.parametrize("encoding, cause", [("utf-16", ":1: the file is UTF-16"),
                                             ("utf-16-le", ":1: the file is UTF-16"),
                                             ("cp1252", ":5: the file is not UTF-8")])
def test_other_encodings_are_named_with_the_remedy(check, encoding, cause):
    errors = check(CAFE.encode(encoding), status=1).stderr
    assert cause in errors and "save it as UTF-8" in errors


@pytest.mark.parametrize("page", ["docs/settings.md", "docs/man/crawld.conf.5"])
def test_reference_is_current(page):
    made = run(BUILD / "tests/reference/reference", ROOT / page).stdout
    assert made == (ROOT / page).read_text(), "run make reference"


def test_time_without_a_date_is_today(crawld, write_config):
    config = write_config('timezone = "UTC"; messages = ({ text = "a"; });')
    days = [time.strftime("%F", time.gmtime(time.time() + ahead)) for ahead in (0, 600)]
    shown = crawld("check", "-c", config, "--now", "5:30pm").stdout
    assert any(f"{day} 17:30" in shown for day in days)
