"""Picture files, and folders that other people drop files in."""
import base64
import os
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from content import bare, box_of, encoded, noise, plain, running_order
from support import near, read_picture, wait_until

RED, GREEN, BLUE = 0xff0000, 0x00ff00, 0x0000ff
FOLDER = bare('folder = "drop"; duration = 10;')
SWAP_FOR_EVER = """
import ctypes, os, sys
AT_FDCWD, RENAME_EXCHANGE = -100, 2
libc, (one, other) = ctypes.CDLL(None), map(os.fsencode, sys.argv[1:])
while libc.renameat2(AT_FDCWD, one, AT_FDCWD, other, RENAME_EXCHANGE) == 0:
    pass
"""


def card(name):
    return f'image = "{name}"; style = "card"; duration = 10;'


def svg(body):
    return ('<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'xmlns:xi="http://www.w3.org/2001/XInclude" viewBox="0 0 32 18">{body}</svg>')


@pytest.fixture
def check(crawld, write_config):
    return lambda config, **options: crawld("check", "-c", write_config(config), **options)


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_card_of_the_screens_size_comes_out_pixel_for_pixel(render, write_config, kind):
    path = write_config(encoded(noise((320, 180)), kind), "menu")
    assert (render(bare(card("menu")), at=5) == read_picture(path)).all()


def test_photos_stand_as_their_exif_orientation_says(render_frames, write_config):
    corners = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]], np.uint8)
    photo = Image.fromarray(corners).resize((96, 48), Image.NEAREST)
    paths = []
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[0x112] = orientation
        paths.append(write_config(encoded(photo, "JPEG", exif=exif), f"drop/{orientation}.JPG"))
    frames = render_frames(FOLDER, start=5, stop=80, fps=0.1, size=(96, 96))
    for frame, path in zip(frames, paths, strict=True):
        with Image.open(path) as file:
            wanted = np.asarray(ImageOps.exif_transpose(file), int)
        left, top, right, bottom = box_of(frame.max(axis=-1) > 60)
        assert np.abs(frame[top:bottom, left:right] - wanted).mean() < 8, path


def test_large_photo_is_scaled_down_whole_and_upright(render, write_config):
    photo = Image.new("RGB", (9001, 1200), "blue")
    photo.paste("red", (0, 0, 3000, 1200))
    exif = Image.Exif()
    exif[0x112] = 6
    write_config(encoded(photo, "JPEG", exif=exif), "tall.jpg")
    frame = render(bare(card("tall.jpg")), at=5)
    assert box_of(near(frame, RED)) == (148, 0, 172, 60)
    assert box_of(near(frame, BLUE)) == (148, 60, 172, 180)


def test_transparent_parts_show_the_sky_and_the_backdrop_fills_the_screen(render, write_config):
    write_config(svg('<rect x="8" width="16" height="18" fill="red"/>'), "half.svg")
    write_config(plain(BLUE, "JPEG", (10, 50)), "sky.jpg")
    frame = render(bare(card("half.svg")).replace("stars = 0;", 'stars = 0; image = "sky.jpg";'),
                   at=5)
    assert box_of(near(frame, RED)) == (80, 0, 240, 180)
    assert (near(frame, RED) | near(frame, BLUE)).all()


@pytest.mark.parametrize("name", ["logo.png", "logo.JPG", "logo.svg"])
def test_picture_serves_as_the_logo(render, write_config, name):
    write_config({"png": plain(GREEN), "JPG": plain(GREEN, "JPEG"),
                  "svg": svg('<rect width="32" height="18" fill="lime"/>')}[name[-3:]], name)
    frame = render(bare('text = "a";').replace('"none"', f'"{name}"'), at=3)
    assert np.allclose(box_of(near(frame, GREEN)), (80, 45, 240, 135), atol=1)


def png_that_claims(width, height):
    file = plain(RED)
    header = b"IHDR" + struct.pack(">II", width, height) + file[24:29]
    return file[:12] + header + struct.pack(">I", zlib.crc32(header)) + file[33:]


def test_broken_and_oversized_pictures_are_refused(check, write_config):
    png, jpeg = encoded(noise((99, 99))), encoded(noise((99, 99)), "JPEG")
    progressive = encoded(noise((99, 99)), "JPEG", progressive=True)
    cases = {
        "cut.png": (png[:len(png) // 2], "copy it again"),
        "cut.jpg": (jpeg[:len(jpeg) // 2], "copy it again"),
        "cut2.jpg": (progressive[:len(progressive) // 2], "copy it again"),
        "cut.svg": (svg("<rect/>")[:-9], "damaged"),
        "empty.png": (b"", "is empty"),
        "words.png": (b"Not a picture", "save it as PNG, JPEG or SVG"),
        "vast.png": (png_that_claims(20000, 20000), "limit of 100 megapixels"),
        "tall.svg": (svg("").replace("32 18", "1 9999"), "too tall"),
    }
    for name, (content, _) in cases.items():
        write_config(content, name)
    problems = check(bare(*(f'image = "{name}";' for name in cases)), status=1).stderr.splitlines()
    for name, (_, cause) in cases.items():
        assert any(f"/{name} " in problem and cause in problem for problem in problems), problems
    assert not any("CRITICAL" in problem or "WARNING" in problem for problem in problems)


def test_folder_plays_in_natural_order_and_passes_over_litter(check, write_config, tmp_path):
    (tmp_path / "drop").mkdir()
    assert running_order(check(FOLDER)) == []
    names = ["1.txt", "02 b.PNG", "9.TXT", "10.jpeg", "a.txt", "a 2.txt", "B.txt", "e\u0301a.txt",
             "éb.txt", "z.txt"]
    litter = [".hidden.txt", "a.txt~", "a.txt.bak", "#a.txt#", "~$menu.txt", "Thumbs.db",
              "Desktop.ini", "a.txt.filepart", "._10.jpeg", "__MACOSX/a.txt"]
    for name in names + litter:
        write_config("words" if "txt" in name.lower() else plain(RED), f"drop/{name}")
    result = check(FOLDER)
    assert running_order(result) == [("crawl" if "txt" in name.lower() else "card", name)
                                     for name in names]
    assert "skipped" not in result.stdout + result.stderr


def test_folder_skips_and_reports_what_it_cannot_show(check, write_config, tmp_path):
    bad = {"menu.docx": b"PK", "broken.png": plain(RED)[:40], "wide.txt": "é".encode("utf-16"),
           "two\nlines.pdf": b"", os.fsdecode(b"caf\xe9.doc"): b""}
    for name, content in {**bad, "good.txt": b"Good"}.items():
        write_config(content, f"drop/{name}")
    os.mkfifo(tmp_path / "drop/pipe.txt")
    (tmp_path / "drop/inner.txt").mkdir()
    result = check(FOLDER, status=None)
    assert running_order(result) == [("crawl", "good.txt")]
    reports = [line for line in (result.stdout + result.stderr).splitlines() if "skipped" in line]
    assert len(reports) == len(bad) + 2 and all("crawld.conf:3:" in line for line in reports)
    assert any("menu.docx" in line and ".txt, .png" in line for line in reports)


def test_folder_of_too_many_files_is_refused(check, tmp_path):
    (tmp_path / "drop").mkdir()
    for number in range(10001):
        (tmp_path / f"drop/{number}.txt").touch()
    assert "10000" in check(FOLDER, status=1).stderr


def test_links_dropped_in_a_folder_are_not_followed(check, write_config, tmp_path):
    (tmp_path / "drop").mkdir()
    for name, content in ("private.txt", "Private"), ("private.png", plain(GREEN)):
        path = write_config(content, name)
        (tmp_path / f"drop/soft-{name}").symlink_to(path)
        os.link(path, tmp_path / f"drop/hard-{name}")
    result = check(FOLDER, status=None)
    assert running_order(result) == []
    assert (result.stdout + result.stderr).count("is a link") == 4
    assert len(running_order(check(bare('file = "drop/soft-private.txt";')))) == 1


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can make a link for another user")
def test_named_file_cannot_be_swapped_for_someone_elses_link(check, write_config, tmp_path):
    write_config("Private", "private/a.txt")
    links = {"menu.txt": "private/a.txt", "lunch": "private", "mine.txt": "lunch/a.txt"}
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    config = bare('file = "menu.txt";', 'folder = "lunch";', 'file = "mine.txt";')
    assert len(running_order(check(config))) == 3
    for name in "menu.txt", "lunch":
        os.lchown(tmp_path / name, 4321, 4321)
    assert check(config, status=1).stderr.count("is a link that another user made") == 3


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can make a link for another user")
def test_link_swapped_in_while_the_show_loads_is_not_followed(check, write_config, tmp_path):
    """The private file is not UTF-8, so reading it would show in the report."""
    write_config(b"Caf\xe9", "private.txt")
    menu, link = write_config("Soup", "menu.txt"), tmp_path / "link"
    link.symlink_to("private.txt")
    os.lchown(link, 4321, 4321)
    swapper = subprocess.Popen([sys.executable, "-c", SWAP_FOR_EVER, menu, link])
    try:
        config = bare(*['file = "menu.txt";'] * 500)
        report = wait_until(lambda: check(config, status=None).stderr)
    finally:
        swapper.kill()
        swapper.wait()
    assert "another user made" in report and "UTF-8" not in report


def test_dropped_svg_cannot_show_another_file(render_frames, write_config, tmp_path):
    """The last drawing holds its picture itself, and proves that such a picture would show."""
    picture = write_config(plain(GREEN), "drop/.private.png")
    drawing = write_config(svg('<rect id="r" width="32" height="18" fill="lime"/>'), "drop/.p.svg")
    words = write_config("MMMM", "drop/.private.txt")
    image = '<image width="32" height="18" xlink:href="%s"/>'
    bodies = [image % picture.name, image % picture, image % picture.as_uri(),
              f'<use xlink:href="{drawing.as_uri()}#r"/>',
              f'<xi:include href="{drawing.as_uri()}"><xi:fallback/></xi:include>',
              f'<text y="15" fill="lime"><xi:include href="{words.as_uri()}" parse="text">'
              '<xi:fallback/></xi:include></text>']
    drawings = [svg(body) for body in bodies]
    drawings.append(f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{words.as_uri()}">]>'
                    + svg('<text y="15" fill="lime">&e;</text>'))
    for number, text in enumerate(drawings):
        write_config(text.replace("32 18", "32 1.8").replace('y="15"', 'y="2"'),
                     f"drop/{number}.svg")

    def greens():
        frames = render_frames(FOLDER, start=5, stop=80, fps=0.1, cwd=tmp_path / "drop")
        return near(frames, GREEN).sum()

    assert greens() == 0
    address = "data:image/png;base64," + base64.b64encode(picture.read_bytes()).decode()
    write_config(svg(image % address).replace("32 18", "32 1.8"), "drop/0.svg")
    assert greens() > 1000
