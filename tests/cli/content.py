"""Shows, pictures and readings of `crawld check`, for the tests of what the loader reads."""
import io
import re

import numpy as np
from PIL import Image

BARE = 'intro = { logo = "none"; }; sky = { stars = 0; };\n'
YELLOW = 0xffd54e

# It takes minutes to draw, and little memory.
SLOW_SVG = ('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 90"><filter id="f">'
            + '<feTurbulence baseFrequency="0.1" numOctaves="9"/>' * 300
            + '</filter><rect width="160" height="90" filter="url(#f)"/></svg>')


def bare(*messages):
    """A config with no intro and no stars. Message n stands on line n + 2."""
    return BARE + "messages = (\n" + ",\n".join("{ %s }" % text for text in messages) + "\n);\n"


def encoded(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def plain(color, kind="PNG", size=(32, 18)):
    return encoded(Image.new("RGB", size, f"#{color:06x}"), kind)


def noise(size, seed=1):
    pixels = np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 3), np.uint8)
    return Image.fromarray(pixels)


def content_hash(result):
    return re.search(r"content_hash: (\w{64})", result.stdout).group(1)


def running_order(result):
    """The style and label of each message."""
    return re.findall(r"^ *\d+ .*? (crawl|card) +[\d.]+ s  (.*?)  \(", result.stdout, re.M)


def box_of(mask):
    """Left, top, right and bottom, the last two exclusive."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
