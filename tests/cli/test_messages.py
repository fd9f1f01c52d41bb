"""Text as people save it, fonts, markup, the film's opening, and the limits."""
import os
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest

from content import BARE, YELLOW, bare, box_of, content_hash, plain, running_order
from support import near

TEXT = "Café crème & <b>thé</b>\n\n100% à $5, déjà vu\n"
FONTS = Path("/usr/share/fonts/truetype/dejavu")
CARD = 'style = "card"; '


@pytest.fixture
def check(crawld, write_config):
    return lambda config, **options: crawld("check", "-c", write_config(config), **options)


def test_file_is_the_same_show_however_it_is_saved(check, render, write_config):
    config = bare('file = "a.txt";')

    def show_of(text):
        write_config(text, "a.txt")
        return content_hash(check(config)), render(config, at=7).tobytes()

    clean = show_of(TEXT)
    for saved in ("\ufeff" + TEXT.replace("\n", "\r\n"), TEXT.replace("\n", "\r").rstrip(),
                  "\n" + TEXT.replace(" ", "\t").replace("\n", " \n  ") + "\n\n\x1a",
                  unicodedata.normalize("NFD", TEXT), f"\x1b[1;32m{TEXT}\x1b[0m\x1b[K"):
        assert show_of(saved) == clean, repr(saved)
    changed = show_of(TEXT.replace("\n\n", "\n"))
    assert changed[0] != clean[0] and changed[1] != clean[1]


@pytest.mark.parametrize("encoding, cause", [("utf-16", "UTF-16"), ("cp1252", "code page")])
def test_other_encoding_is_named_and_can_be_declared(check, render, write_config, encoding, cause):
    write_config(("\n" * (encoding != "utf-16") + TEXT).encode(encoding), "a.txt")
    problem = check(bare('file = "a.txt";'), status=1).stderr
    assert f"a.txt:{1 if encoding == 'utf-16' else 2}: " in problem
    assert cause in problem and "save it as UTF-8" in problem
    write_config(TEXT, "clean.txt")
    declared = render(bare(f'file = "a.txt"; encoding = "{encoding}";'), at=7)
    assert declared.any() and (declared == render(bare('file = "clean.txt";'), at=7)).all()


@pytest.mark.parametrize("word, new_line", [("WiFi:", "\\n"), ("مرحبا", "\\n\u200f")])
def test_lone_word_is_not_stretched_and_a_broken_one_gains_no_hyphen(render, word, new_line):
    def page(text):
        return render(bare(f'text = "{text}"; size = 0.1;'), at=5, size=(640, 360))
    assert (page(f"{word} {'W' * 12}") == page(new_line.join([word, "W" * 8, "W" * 4]))).all()


def test_text_stays_text_unless_markup_is_asked_for(render, check):
    typed = render(bare(CARD + 'text = "A & <b>B</b>";'), at=5)
    escaped = bare(CARD + 'markup = true; text = "A &amp; &lt;b>B&lt;/b>";')
    assert typed.any() and (typed == render(escaped, at=5)).all()

    def marked(text):
        return render(bare(CARD + f'font = "DejaVu Sans"; markup = true; text = "{text}";'), at=5)

    usual = marked("Ill")
    assert near(marked("<b>Ill</b>"), YELLOW).sum() > 1.5 * near(usual, YELLOW).sum()
    assert (marked("<i>Ill</i>") != usual).any()
    colored = marked("I<span color='#00ff00'>ll</span>")
    assert near(colored, 0x00ff00).sum() > near(colored, YELLOW).sum() > 20

    problem = check(bare('text = "a";', 'markup = true; text = "Fish & <b>chips";'), status=1)
    assert "crawld.conf:4: bad markup" in problem.stderr and "&amp;" in problem.stderr


def test_font_file_is_used_even_where_its_family_is_installed(render, tmp_path):
    """The file is DejaVu Serif Bold, renamed inside to pass for the installed DejaVu Sans Bold."""
    font = (FONTS / "DejaVuSerif-Bold.ttf").read_bytes()
    for codec in "ascii", "utf-16-be":
        font = font.replace("DejaVu Serif".encode(codec), "DejaVu Sans ".encode(codec))
    (tmp_path / "own.ttf").write_bytes(font)
    frames = [render(bare(CARD + f'font = "{name}"; text = "Wig";'), at=5)
              for name in ("own.ttf", "DejaVu Serif Bold", "DejaVu Sans Bold")]
    assert (frames[0] == frames[1]).all() and (frames[0] != frames[2]).any()


def test_every_bad_font_and_file_is_reported_at_once(check, tmp_path):
    font = (FONTS / "DejaVuSans.ttf").read_bytes()
    (tmp_path / "cut.ttf").write_bytes(font[:len(font) * 9 // 10])
    (tmp_path / "words.ttf").write_text("This is no font at all.")
    (tmp_path / "folder").mkdir()
    os.mkfifo(tmp_path / "pipe")
    cases = {
        'text = "a"; font = "Nonesuch Bold";': 'no font family "Nonesuch"',
        'text = "a"; font = "DejaVu Sans 24";': "ends in a size",
        'text = "a"; font = "cut.ttf";': "cut short",
        'text = "a"; font = "words.ttf";': "not a font",
        'file = "pipe";': "is a pipe",
        'image = "pipe";': "is a pipe",
        'file = "folder";': "is a folder",
        'file = "gone.txt";': "does not exist",
        'folder = "gone";': "does not exist",
        'folder = "cut.ttf";': "not a folder",
    }
    problems = check(bare(*cases), status=1).stderr.splitlines()
    for line, cause in enumerate(cases.values(), 3):
        assert any(f"crawld.conf:{line}: " in text and cause in text for text in problems), cause


def test_setting_or_file_of_the_wrong_kind_is_pointed_to_the_right_one(check, write_config):
    problems = check(bare('text = "a"; hours = "11-14"; from = "11:00";'), status=1).stderr
    assert "did you mean when?" in problems and "for times of day, write when" in problems
    files = {"a.png": plain(0), "b.txt": "{\\rtf1\\ansi Soup}", "c.pdf": "%PDF-1.4\n"}
    for name, content in files.items():
        write_config(content, name)
    picture, *documents = check(bare(*(f'file = "{name}";' for name in files)),
                                status=1).stderr.splitlines()
    assert "name it with image" in picture
    assert ["save it as plain text" in text for text in documents] == [True, True]


def test_family_is_found_in_any_case_and_with_style_words_in_its_name(check):
    names = "dejavu serif bold", "Sans", "DejaVu Sans Mono, DejaVu Serif", "Noto Sans Old Italic"
    check(bare(*(f'text = "a"; font = "{name}";' for name in names)))


def test_family_that_ends_in_a_number_is_not_taken_for_a_shorter_one(render, write_config):
    font = (FONTS / "DejaVuSansMono.ttf").read_bytes()
    for codec in "ascii", "utf-16-be":
        font = font.replace("DejaVu Sans Mono".encode(codec), "DejaVu Serif 222".encode(codec))
    folder = write_config(font, "fonts/numbered.ttf").parent
    shutil.copy(FONTS / "DejaVuSerif.ttf", folder)
    fonts = write_config(f"<fontconfig><dir>{folder}</dir><cachedir>{folder}.cache</cachedir>"
                         "</fontconfig>", "fonts.conf")
    by_name, by_file = (render(f'crawl = {{ font = "{name}"; }};' + bare(CARD + 'text = "Wig";'),
                               at=5, env={**os.environ, "FONTCONFIG_FILE": str(fonts)})
                        for name in ("DejaVu Serif 222", "fonts/numbered.ttf"))
    assert by_name.any() and (by_name == by_file).all()


def test_name_logo_is_bright_unless_its_colours_are_set(render):
    def logo(colors):
        return render(f'intro = {{ text = "ACME"; {colors} }}; sky = {{ stars = 0; }};'
                      'messages = ({ text = "a"; });', at=3, size=(640, 360))
    assert (logo("")[..., 1] > 160).sum() > 2000
    assert not logo('color = "#7f00ff"; accent = "red";')[..., 1].any()


def test_bad_logo_is_reported_where_and_as_what_it_is(check, write_config):
    def problem(intro):
        return check('messages = ({ text = "a"; });\nintro = {\n' + intro + "};", status=1).stderr
    assert "crawld.conf:3: no font family" in problem('font = "Nonesuch";')
    assert "crawld.conf:4: no font family" in problem('text = "A";\nfont = "Nonesuch";')
    write_config(b"%PDF-1.4\n\xe2\0", "logo.pdf")
    assert "save it as PNG, JPEG or SVG" in problem('logo = "logo.pdf";')


@pytest.mark.parametrize("head", ["", "\ufeff<?xml version='1.0'?>", "\n"])
def test_drawing_that_starts_with_a_long_comment_shows(render, write_config, head):
    write_config(f"{head}<!-- {'licence ' * 1000} --><svg xmlns='http://www.w3.org/2000/svg' "
                 "viewBox='0 0 16 9'><rect width='16' height='9' fill='#00f'/></svg>", "a.svg")
    assert near(render(bare(CARD + 'image = "a.svg";'), at=5), 0x0000ff).all()


def test_characters_that_no_font_has_are_named_with_a_package(check, write_config, tmp_path):
    config = bare('text = "fine";', 'text = "日本 ที่ 🦊";')
    assert "no font has" not in "".join(vars(check(config))[key] for key in ("stdout", "stderr"))

    (tmp_path / "fonts").mkdir()
    shutil.copy(FONTS / "DejaVuSans-Bold.ttf", tmp_path / "fonts")
    fonts = write_config(f"<fontconfig><dir>{tmp_path}/fonts</dir><cachedir>{tmp_path}/cache"
                         "</cachedir></fontconfig>", "fonts.conf")
    result = check(config, env={**os.environ, "FONTCONFIG_FILE": str(fonts)}, status=None)
    warning, = (line for line in (result.stdout + result.stderr).splitlines() if "no font" in line)
    for part in ("crawld.conf:4:", "日 (U+65E5)", "U+0E17", "U+1F98A", "fonts-noto-cjk",
                 "fonts-noto-core", "fonts-noto-color-emoji"):
        assert part in warning


def test_emoji_keep_their_colours(render):
    frame = render(bare(CARD + 'text = "a🍏";'), at=5).astype(int)
    assert (frame[..., 1] > frame[..., 0] + 30).sum() > 300 and near(frame, YELLOW).sum() > 100


def test_largest_markup_size_is_drawn_and_a_larger_is_refused(render, check):
    def sized(size, key="text"):
        return bare(f'{CARD} markup = true; {key} = "<span {size}>🍏</span>";')

    for key in "text", "title":
        frame = render(sized("size='700%'", key), at=5).astype(int)
        assert (frame[..., 1] > frame[..., 0] + 30).sum() > 300
    for size in "size='710%'", "size='85pt'", "font='Sans 449px'", "size='1e9%'":
        assert "limited to 700%" in check(sized(size), status=1).stderr


@pytest.mark.parametrize("joint", [" ", "\n"])
def test_last_line_of_a_long_text_shows(render, write_config, joint):
    words = joint.join(["All of this goes on and on."] * 7000)
    write_config(f"{words} <span color='#00ff00'>THE END</span>", "long.txt")
    config = bare('file = "long.txt"; markup = true; duration = 3600;')
    early, late = (render(config, at=at, size=(640, 360)) for at in (3590, 3599.5))
    assert near(early, YELLOW).any() and not near(early, 0x00ff00).any()
    assert near(late, 0x00ff00).sum() > 100


def test_opening_and_then_banner_come_before_the_crawl(render_frames):
    frames = render_frames(bare('opening = "Long ago"; banner = "BIG\\nWORDS"; text = "x";'),
                           stop=12, fps=1, size=(640, 360))
    assert near(frames[3], 0x4bd5ee).sum() > 300 and not near(frames[3], YELLOW).any()
    assert (frames[2] == frames[3]).all()
    first, later = (box_of(near(frames[second], YELLOW, 90)) for second in (8, 10))
    assert first[0] < later[0] < 320 < later[2] < first[2]


@pytest.mark.parametrize("style", ["", CARD])
def test_opening_or_banner_can_be_a_message_by_itself(check, render, style):
    for key, color in ("opening", 0x4bd5ee), ("banner", YELLOW):
        config = bare(f'{style}{key} = "HELLO";')
        assert [label for _, label in running_order(check(config))] == ["HELLO"]
        assert near(render(config, at=1.5, size=(640, 360)), color).sum() > 200


@pytest.mark.parametrize("style, at", [("card", 5), ("crawl", 9)])
def test_picture_stands_above_its_text(render, write_config, style, at):
    write_config(plain(0x0000ff, size=(200, 20)), "blue.png")
    frame = render(bare(f'image = "blue.png"; text = "Under"; style = "{style}";'), at=at)
    assert box_of(near(frame, 0x0000ff))[3] <= box_of(near(frame, YELLOW))[1]


def test_empty_file_is_skipped_and_the_rest_plays(check, write_config):
    write_config(" \n\n", "feed.txt")
    result = check(bare('file = "feed.txt"; title = "News"; banner = "B";', 'text = "Other";'),
                   status=None)
    assert running_order(result) == [("crawl", "Other")]
    assert "feed.txt has nothing to show" in result.stdout + result.stderr


def test_input_past_a_limit_is_refused_with_the_limit(check, write_config, tmp_path):
    for name, size in ("huge.txt", 17 << 20), ("huge.png", 300 << 20):
        with open(tmp_path / name, "wb") as file:
            file.truncate(size)
    write_config("word " * 60000, "long.txt")
    cases = {'file = "huge.txt";': "16 MB", 'image = "huge.png";': "256 MB",
             'file = "long.txt"; markup = true;': "256 kB", CARD + 'file = "long.txt";': "8 kB"}
    problems = check(bare(*cases), status=1).stderr
    assert all(limit in problems for limit in cases.values())


def test_text_limit_counts_every_file_and_dropped_files_get_what_is_left(check, write_config):
    write_config("Named" + " " * ((8 << 20) - 1000), "half.txt")
    half = 'file = "half.txt";'
    problem, = check(bare(half, half, half, half), status=1).stderr.splitlines()
    assert "crawld.conf:5: " in problem and "limit of 16 MB of text" in problem

    for name in "abc":
        write_config("word " * 180, f"drop/{name}.txt")
    result = check(bare('folder = "drop";', half, half), status=None)
    assert [label for _, label in running_order(result)] == ["a.txt", "b.txt"] + ["half.txt"] * 2
    assert "c.txt: the show has more than the limit of 16 MB" in result.stderr


def test_message_limit_counts_the_files_of_every_folder(check, write_config):
    for name in "one/a", "one/b", "two/c":
        write_config(name, f"{name}.txt")
    config = bare('folder = "one";', 'folder = "two";', *['text = "x";'] * 9997)
    assert len(running_order(check(config))) == 10000
    write_config("One too many", "two/d.txt")
    problem, = check(config, status=1).stderr.splitlines()
    assert "crawld.conf:4: " in problem and "limit of 10000 messages" in problem


def test_content_hash_follows_the_content_and_not_its_place(crawld, write_config, tmp_path):
    files = {
        "crawld.conf": BARE.replace('"none"', '"own.strokes"') + 'crawl = { font = "f.ttf"; };'
        'messages = ({ file = "a.txt"; }, { image = "b.png"; }, { folder = "drop"; });',
        "own.strokes": "strokes 1\nline 0,0 9,9\n", "a.txt": "a", "b.png": plain(1),
        "drop/c.txt": "c", "f.ttf": (FONTS / "DejaVuSans.ttf").read_bytes(),
    }
    edits = {
        "crawld.conf": files["crawld.conf"].replace("stars = 0", "stars = 1"),
        "own.strokes": "strokes 1\nline 0,0 9,8\n", "a.txt": "A", "b.png": plain(2),
        "drop/c.txt": "C", "drop/d.txt": "d", "f.ttf": (FONTS / "DejaVuSerif.ttf").read_bytes(),
    }

    def hash_of(folder, changes):
        for name, content in {**files, **changes}.items():
            write_config(content, f"{folder}/{name}")
        return content_hash(crawld("check", "-c", tmp_path / folder / "crawld.conf", status=None))

    first = hash_of("here", {})
    assert hash_of("far/away", {"drop/Thumbs.db": "x", "drop/broken.png": "x"}) == first
    others = [hash_of(str(number), dict([edit])) for number, edit in enumerate(edits.items())]
    assert len(np.unique([first, *others])) == 1 + len(edits)
