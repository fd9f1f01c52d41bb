"""The shipped config and the worked examples: each is sound, and shows what it is about."""
import re

import pytest

from content import YELLOW
from support import ROOT, near

NOON = "2027-03-01 12:00"
# A moment of each, and colours that must be on the screen then.
SIGHTS = {
    "crawld": [(3, [0x7f00ff, 0xaa0000]), (30, [YELLOW])],
    "examples/cafe": [(3, [0x1c100a]), (12, [0xffd9a0]), (36, [0xb4641e, 0xffd9a0])],
    "examples/classic": [(13, [0xffff00])],
    "examples/film": [(3, [0x4bd5ee]), (8, [YELLOW]), (38, [YELLOW])],
    "examples/lobby": [(28, [0xffffff, 0x5a2a55]), (52, [0xffb45a])],
    "examples/multilingual": [(14, [YELLOW]), (50, [YELLOW])],
    "examples/own-logo": [(4, [0xffb400]), (24, [0x7fdcff])],
}


def test_every_example_is_tested_and_in_the_gallery():
    found = {str(path.parent.relative_to(ROOT / "etc")) for path in ROOT.glob("etc/*/crawld.conf")}
    found |= {f"examples/{path.name}" for path in (ROOT / "etc/examples").iterdir()}
    assert found == set(SIGHTS)
    gallery = (ROOT / "docs/gallery.md").read_text()
    assert all(f"etc/{name}/crawld.conf" in gallery for name in SIGHTS)
    assert all((ROOT / "docs" / path).exists() for path in re.findall(r"\]\((.+?)\)", gallery))


@pytest.mark.parametrize("name", SIGHTS)
def test_example_is_sound_and_renders(crawld, render, name):
    config = ROOT / "etc" / name / "crawld.conf"
    result = crawld("check", "-c", config, "--now", NOON)
    assert result.stderr == "" and "warning" not in result.stdout
    for at, colors in SIGHTS[name]:
        frame = render(config, "--now", NOON, at=at, size=(640, 360))
        for color in colors:
            assert near(frame, color, 30).sum() > 150, f"#{color:06x} at {at} s"


def test_shipped_config_takes_a_name_as_its_top_says(render):
    shipped = (ROOT / "etc/crawld/crawld.conf").read_text()
    named = shipped.replace('# text = "YOUR NAME"', 'text = "YOUR NAME"')
    frame = render(named, at=3, size=(640, 360))
    assert (frame != render(shipped, at=3, size=(640, 360))).any()
    assert (frame[140:220, :, 1] > 100).sum() > 1000


def test_monogram_in_the_manual_is_the_built_in_one(render, write_config):
    write_config((ROOT / "docs/logo.md").read_text().split("```")[1], "copy.strokes")
    built_in, copy = (render(f'intro = {{ logo = "{logo}"; }}; messages = ({{ text = "a"; }});',
                             at=3) for logo in ("monogram", "copy.strokes"))
    assert built_in.any() and (built_in == copy).all()
