"""What the player decides, seen in rendered frames."""
import numpy as np
import pytest

from support import near

PLAIN = 'intro = { logo = "none"; }; sky = { stars = 0; };'
WORDS = "The museum opens at nine and the last tour leaves from the north hall. " * 6
YELLOW, RED, GREEN = 0xffd54e, 0xff0000, 0x00ff00


def difference(one, other):
    return np.abs(one.astype(int) - other)


def test_slowest_crawl_moves_evenly_by_fractions_of_a_pixel(render_frames):
    config = PLAIN + 'crawl = { speed = 1; fade = 0; }; messages = ({ text = "HHH"; });'
    frames = render_frames(config, start=100, stop=110, fps=5, size=(640, 360))[..., 1]
    ink = frames.sum(axis=2, dtype=float)
    steps = -np.diff(ink @ np.arange(360) / ink.sum(axis=1))
    assert steps.mean() < 0.2
    assert np.abs(steps / steps.mean() - 1).max() < 0.5


def test_frames_are_the_same_at_every_rate(render_frames):
    config = PLAIN + f'messages = ({{ text = "{WORDS}"; }});'
    at_30, at_50, at_60 = (render_frames(config, start=10, stop=10.51, fps=fps)[-1]
                           for fps in (30, 50, 60))
    assert at_30.any() and (at_30 == at_50).all() and (at_30 == at_60).all()


@pytest.mark.parametrize("day", [7, 50, 500, 3650])
def test_late_days_look_and_move_like_the_first(render_frames, day):
    # Three lines and a gap of two, at 30 a minute: a pass is 10 s.
    config = PLAIN + 'crawl = { speed = 30; gap = 2; }; messages = ({ text = "one\\ntwo\\nsix"; });'
    first, late = (render_frames(config, start=start, stop=start + 0.2, fps=60)
                   for start in (1003, 1003 + day * 86400))
    assert (first[0] != first[1]).any()
    assert difference(first, late).max() <= 1


@pytest.mark.parametrize("after", ['', ', { text = "card"; style = "card"; }'])
def test_last_line_of_a_long_text_shows(render, write_config, after):
    write_config("line\n" * 20000 + '<span color="red">THE END</span>', "long.txt")
    config = (PLAIN + 'crawl = { speed = 60; gap = 0; };'
              f'messages = ({{ file = "long.txt"; markup = true; }}{after});')
    assert not near(render(config, at=19999.5), RED).any()
    rows = np.flatnonzero(near(render(config, at=20002), RED).any(axis=1))
    assert len(rows) > 5 and rows.max() < 170


def test_now_decides_what_is_drawn(render):
    config = PLAIN + """timezone = "Australia/Sydney"; messages = (
        { text = "LUNCH"; color = "red"; when = "11:00-14:00"; },
        { text = "CLOSED"; color = "lime"; fallback = true; });"""
    for now, shown, hidden in [("2027-04-04 11:00", RED, GREEN), ("2027-04-04 10:59", GREEN, RED),
                               ("1970-01-02 12:00", GREEN, RED)]:
        frame = render(config, "--now", now, at=30)
        assert near(frame, shown).any() and not near(frame, hidden).any()


def test_logo_and_stars_show_when_nothing_is_due(render):
    frame = render('messages = ({ text = "OVER"; until = "2026-01-01"; });',
                   "--now", "2027-03-01", at=3600, size=(960, 540))
    assert near(frame, RED, 80).sum() > 100 and not near(frame, YELLOW).any()


def test_each_screen_shows_its_own_messages(render):
    config = PLAIN + """display = { screens = ({ connector = "DP-1"; messages = ["b"]; }); };
        messages = ({ text = "A"; color = "red"; }, { name = "b"; text = "B"; color = "lime"; });"""
    assert near(render(config, at=14), RED).any()
    own = render(config, "--screen", "DP-1", at=14)
    assert near(own, GREEN).any() and not near(own, RED).any()


def test_signs_in_step_draw_the_same_frame(render):
    config = f'sync = true; messages = ({{ text = "{WORDS}"; }});'
    early = render(config, "--now", "2027-03-01 12:00", at=67.5)
    assert near(early, YELLOW).any()
    assert (render(config, "--now", "2027-03-01 12:01", at=7.5) == early).all()
    assert (render(config, "--now", "2027-03-01 12:01", at=8) != early).any()


@pytest.mark.parametrize("at, bezel", [(3, 0), (30, 0), (30, 16)])
def test_tiles_of_a_wall_join_into_the_large_picture(render, at, bezel):
    width, height = 320, 176
    show = f'intro = {{ dock = "top-left"; }}; messages = ({{ text = "{WORDS}"; }});'
    whole = render(show, at=at, size=(2 * width + bezel, 2 * height + bezel))
    for row in (0, 1):
        for column in (0, 1):
            tile = render(show + f"""display = {{ wall = {{ columns = 2; rows = 2;
                column = {column + 1}; row = {row + 1}; bezel = {bezel / width}; }}; }};""",
                          at=at, size=(width, height))
            left, top = column * (width + bezel), row * (height + bezel)
            assert tile.any() and (tile == whole[top:top + height, left:left + width]).all()
