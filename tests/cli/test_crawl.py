"""The crawl against the formulas of docs/picture.md, worked out in floating point."""
import os
import re

import numpy as np
import pytest
from PIL import Image

from support import ROOT

SIZE, SPACING, SPEED = 0.05, 1.2, 60


def box_weights(low, high, count):
    """A matrix whose row i averages `count` pixels from low[i] to high[i], at least 1 wide."""
    half = np.maximum(high - low, 1)[:, None] / 2
    middle, edges = (low + high)[:, None] / 2, np.arange(count)
    overlap = np.minimum(edges + 1, middle + half) - np.maximum(edges, middle - half)
    return np.maximum(overlap, 0) / (2 * half)


def exact_frame(page, size, scroll, horizon, distance, depth, fade):
    width, height = size
    frame = np.zeros((height, width))

    def z(y):
        return (1 - horizon) / (y / height - horizon)

    first = max(0, int(height * (horizon + (1 - horizon) / (1 + depth / distance))) + 1)
    rows = np.arange(first, height)
    top, bottom = (scroll - distance * height * (z(edge) - 1) for edge in (rows, rows + 1))
    for y, row in zip(rows, box_weights(top, bottom, len(page)) @ page):
        edges = (np.arange(width + 1) - width / 2) * z(y + 0.5) + len(row) / 2
        left = np.clip((1 - distance * (z(y + 0.5) - 1) / depth) / fade, 0, 1) if fade else 1
        frame[y] = box_weights(edges[:-1], edges[1:], len(row)) @ row * left**2 * (3 - 2 * left)
    return frame, first


@pytest.mark.parametrize("size, horizon, distance, depth, width, fade, decibels", [
    ((480, 270), 0, 0.375, 1, 1, 0, 38),
    ((480, 270), -0.2, 1.2, 3, 1, 0.4, 38),
    ((250, 400), 0.1, 0.9, 2, 0.8, 0.3, 38),
    ((333, 200), -1, 2, 1.5, 2, 0, 38),
    ((320, 180), 0.3, 0.2, 4, 1, 0, 34),
])
def test_each_pixel_is_the_mean_of_the_page_under_it(render, tmp_path, size, horizon, distance,
                                                     depth, width, fade, decibels):
    page_width = round(width * size[0])
    # Black and white squares the size of a letter's stem.
    squares = np.random.default_rng(1).random((6 * size[1] // 7, page_width // 7 + 1)) < 0.4
    page = np.kron(squares, np.full((7, 7), 255))[:, :page_width].astype(np.uint8)
    Image.fromarray(page).save(tmp_path / "page.png")
    scroll = depth * size[1] + 20.37
    got = render(
        f'intro = {{ logo = "none"; }}; sky = {{ stars = 0; }};'
        f"crawl = {{ size = {SIZE}; spacing = {SPACING}; speed = {SPEED}; horizon = {horizon};"
        f" distance = {distance}; depth = {depth}; width = {width}; fade = {fade}; }};"
        'messages = ({ image = "page.png"; });',
        size=size, at=scroll / (SIZE * SPACING * page_width * SPEED / 60))[..., 1]

    want, first = exact_frame(page.astype(float), size, scroll, horizon, distance, depth, fade)
    assert not got[:max(first - 1, 0)].any()
    error = (got - want)[first:][(want[first:] > 0) | (got[first:] > 0)]
    assert 10 * np.log10(255**2 / np.mean(error**2)) >= decibels


def test_every_kernel_set_draws_the_same_show(render_frames):
    def show(kernels):
        return render_frames(ROOT / "etc/crawld/crawld.conf", stop=40, fps=0.5, size=(333, 187),
                             env={**os.environ, "CRAWLD_CPU": kernels})

    plain = show("scalar")
    assert plain[-1].any()
    for kernels in ("ssse3", "avx2", "neon"):
        assert np.array_equal(show(kernels), plain), kernels


def test_bench_gives_a_verdict_for_the_size_asked(crawld):
    report = crawld("bench", "-c", ROOT / "etc/crawld/crawld.conf", "--size", "320x200").stdout
    assert len(re.findall(r"\d+x\d+", report)) == 1
    assert re.search(r"320x200 +[\d.]+ ms +[\d.]+ ms +(holds \d+ Hz|too slow)", report)


def test_bench_names_a_bad_config_and_a_bad_size(crawld, write_config):
    assert "crawld.conf:1:" in crawld("bench", "-c", write_config("oops"), status=1).stderr
    assert "--size" in crawld("bench", "--size", "big", status=2).stderr
