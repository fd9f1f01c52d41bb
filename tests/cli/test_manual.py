"""The manual's links lead somewhere, and its examples work."""
import re

import pytest
from PIL import Image

from manual import FENCED, broken_links, links, pages, prose
from support import ROOT

PAGES = pages(ROOT)
SETTING = re.compile(r"^[a-z]+ += ", re.MULTILINE)
MESSAGES = 'messages = ({ text = "a"; });'


def config_examples():
    for page in PAGES:
        blocks = [text for _, text in FENCED.findall(page.read_text())]
        inline = re.findall(r"`([a-z]+ = \{.*?\};)`", prose(page))
        for number, text in enumerate(filter(SETTING.search, blocks + inline), 1):
            yield pytest.param(text, id=f"{page.stem}-{number}")
    man_page = (ROOT / "docs/man/crawld.conf.5").read_text().replace("\\-", "-")
    yield pytest.param(re.search(r"\.EX\n(.*?)\.EE", man_page, re.DOTALL)[1], id="man")


def make_file(path):
    """Something of the kind that the name promises."""
    if path.suffix in (".png", ".jpg"):
        Image.new("RGB", (8, 8), "red").save(path)
    elif path.suffix:
        path.write_bytes({".txt": b"Soup", ".strokes": b"strokes 1\nline 0,0 9,9",
                          ".svg": (ROOT / "etc/examples/cafe/cup.svg").read_bytes()}[path.suffix])
    else:
        path.mkdir()


def test_links_and_their_anchors_resolve():
    assert [link for page in PAGES for link in broken_links(page)] == []


def test_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {path for path, _ in links(ROOT / "README.md")}


@pytest.mark.parametrize("example", config_examples())
def test_config_example_is_accepted(crawld, write_config, tmp_path, example):
    example = example.replace("/srv/crawld/", "")
    for name in re.findall(r'(?:file|image|folder|logo) = "(?!none|monogram)(.*?)"', example):
        make_file(tmp_path / name)
    if not re.search(r"^messages +=", example, re.MULTILINE):
        example += MESSAGES
    result = crawld("check", "-c", write_config(example))
    assert "is good" in result.stdout and result.stderr == ""
