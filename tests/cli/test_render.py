"""`crawld render` to a PNG, raw frames and a contact sheet."""
import numpy as np
import pytest

from support import near, read_picture

MESSAGES = 'messages = ({ title = "Tours"; text = "Tours leave every hour from the gate."; });'
PLAIN = 'intro = { logo = "none"; }; sky = { stars = 0; }; crawl = { color = "#00ff00"; };'


def test_raw_frames_equal_single_frames(render, render_frames):
    frames = render_frames(MESSAGES, start=1, stop=15, fps=0.5)
    assert len(frames) == 7
    for index in 1, 3, 6:
        assert frames[index].any()
        assert np.array_equal(frames[index], render(MESSAGES, at=1 + 2 * index))


@pytest.mark.parametrize("stop, fps, count", [(1, 30, 30), (1.01, 30, 31), (0.3, 10, 3),
                                              (10, 29.97, 300)])
def test_frames_stop_before_the_end(render_frames, stop, fps, count):
    assert len(render_frames(MESSAGES, stop=stop, fps=fps, size=(16, 9))) == count


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_size_is_the_panel_and_upright_is_what_viewers_see(render, degrees):
    config = f"display = {{ rotate = {degrees}; }}; {PLAIN} {MESSAGES}"
    seen = render(config, "--upright", at=6, size=(180, 320))
    panel = render(config, at=6, size=(180, 320) if degrees == 180 else (320, 180))
    assert near(seen, 0x00ff00).any()
    assert np.abs(np.rot90(seen, -degrees // 90).astype(int) - panel).mean() < 0.5


def test_margin_stays_black(render):
    frame = render('display = { margin = 0.1; }; sky = { color = "#0000ff"; };' + MESSAGES)
    assert near(frame, 0x0000ff).mean() > 0.5
    assert not frame[:5].any() and not frame[:, -5:].any()


def test_now_chooses_the_messages(render):
    config = PLAIN + """messages = ({ text = "Lunch"; when = "11:00-14:00"; color = "#ff0000"; },
                                    { text = "Supper"; when = "18:00-21:00"; });"""
    noon, evening = (render(config, "--now", f"2027-03-01 {hour}:00", at=5) for hour in (12, 19))
    assert near(noon, 0xff0000).any() and not near(noon, 0x00ff00).any()
    assert near(evening, 0x00ff00).any() and not near(evening, 0xff0000).any()


def test_picture_needs_no_options_and_has_the_configured_mode(render_command, tmp_path):
    render_command('display = { mode = "400x300"; };' + PLAIN + MESSAGES, "-o", tmp_path / "A.PNG")
    picture = read_picture(tmp_path / "A.PNG")
    assert picture.shape == (300, 400, 3) and near(picture, 0x00ff00).any()


def test_sheet_shows_the_whole_show(render_command, tmp_path):
    colors = [0xff0000, 0x00ff00, 0x0000ff]
    cards = ", ".join(f'{{ text = "Card"; style = "card"; duration = 20; color = "#{color:06x}"; }}'
                      for color in colors)
    render_command(f"{PLAIN} messages = ({cards});", "--sheet", "--size", "160x90",
                   "-o", tmp_path / "sheet.png")
    sheet = read_picture(tmp_path / "sheet.png")
    rows = [np.nonzero(near(sheet, color))[0].mean() for color in colors]
    assert rows == sorted(rows) and sheet.shape[1] > 3 * 160


@pytest.mark.parametrize("arguments, named", [
    ("", "-o"),
    ("-o x.avi", "x.avi"),
    ("-o x.png --size 1920", "1920x1080"),
    ("-o x.png --size 0x10", "0x10"),
    ("-o x.png --size 99999x10", "8192"),
    ("-o x.png --at 1,5", "12.5"),
    ("-o x.png --at nan", "--at"),
    ("-o x.png --at=-1", "--at"),
    ("-o x.png --to 5", "--sheet"),
    ("-o x.png --now tomorrow", "--now"),
    ("-o x.gif --at 1", "--from"),
    ("-o x.gif --fps 60", "50"),
    ("-o x.gif --sheet", ".png"),
    ("-o x.mp4 --fps 0", "--fps"),
    ("-o x.mp4 --from 5 --to 5", "--from"),
])
def test_wrong_usage_names_the_cause(render_command, tmp_path, arguments, named):
    assert named in render_command(MESSAGES, *arguments.split(), status=2, cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["crawld.conf"]


def test_bad_config_is_a_failure_with_its_line(render_command, tmp_path):
    result = render_command("\ncrawl = { speed = -3; };" + MESSAGES, "-o", tmp_path / "x.png",
                            status=1)
    assert "crawld.conf:2" in result.stderr and not (tmp_path / "x.png").exists()


@pytest.mark.parametrize("name", ["x.png", "x.gif"])
def test_missing_folder_is_a_failure(render_command, tmp_path, name):
    path = tmp_path / "nowhere" / name
    assert f"{path}: cannot be written" in render_command(MESSAGES, "-o", path, status=1).stderr
