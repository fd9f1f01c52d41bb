"""Files that hang or crash the loader, and the show that is kept on disk."""
import os
import shutil
import signal
import time
from pathlib import Path

import pytest
from PIL import Image

from content import SLOW_SVG, bare, encoded, noise, plain, running_order
from running import Daemon
from support import read_picture, wait_until

CARD = 'image = "a.png"; style = "card"; duration = 3600;'
SIZE = 160, 90


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def picture(write_config):
    return write_config(encoded(noise(SIZE)), "a.png")


def files_in(state):
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns)
            for path in state.rglob("*") if path.is_file()}


def wait_to_show(daemon, wanted):
    wait_until(lambda: (daemon.screenshot() == wanted).all(), "the picture")


def wait_for_drawing(daemon):
    """The loader's process, once it has started on an SVG."""
    def drawing():
        try:
            return [pid for pid in daemon.children()
                    if "librsvg" in Path(f"/proc/{pid}/maps").read_text()]
        except OSError:
            return None
    return wait_until(drawing, "the loader to start drawing")[0]


def test_file_that_hangs_the_loader_is_named(crawld, write_config):
    write_config(SLOW_SVG, "slow.svg")
    config = write_config(bare('text = "a";', 'image = "slow.svg";'))
    result = crawld("check", "-c", config, status=1, env={**os.environ, "CRAWLD_LOAD_SECONDS": "3"})
    assert "crawld.conf:4: " in result.stderr
    assert "slow.svg stalled the loader for 3 s" in result.stderr


def test_file_that_takes_too_much_memory_is_named(crawld, write_config):
    write_config(encoded(Image.new("1", (9900, 9900))), "drop/vast.png")
    write_config("Small", "drop/words.txt")
    capped = {**os.environ, "CRAWLD_LOAD_MEGABYTES": "200"}
    result = crawld("check", "-c", write_config(bare('image = "drop/vast.png";')), status=1,
                    env=capped)
    assert "vast.png took more than 200 MB" in result.stderr
    result = crawld("check", "-c", write_config(bare('folder = "drop";')), status=None, env=capped)
    assert running_order(result) == [("crawl", "words.txt")]
    assert "vast.png took more than 200 MB" in result.stdout + result.stderr


def test_loader_that_dies_costs_a_reload_or_only_the_dropped_file(write_config):
    write_config(SLOW_SVG, "drop/slow.svg")
    write_config("Good", "drop/words.txt")
    with Daemon(write_config(bare('text = "Old";'))) as daemon:
        write_config(bare('image = "drop/slow.svg";'))
        daemon.hang_up()
        os.kill(wait_for_drawing(daemon), signal.SIGKILL)
        status = daemon.wait_for(lambda status: status["last_error"], message="Old")
        assert "slow.svg crashed the loader" in status["last_error"]

        write_config(bare('folder = "drop";'))
        daemon.hang_up()
        os.kill(wait_for_drawing(daemon), signal.SIGKILL)
        status = daemon.wait_for(last_error=None, message="words.txt")
        assert "slow.svg crashed the loader" in status["warnings"][0]


def test_dropped_file_that_broke_the_loader_is_tried_again_only_when_it_changes(write_config):
    slow = write_config(SLOW_SVG, "drop/slow.svg")
    patient = {"CRAWLD_LOAD_SECONDS": "3600"}
    with Daemon(write_config(bare('text = "Old";')), env=patient) as daemon:
        write_config(bare('folder = "drop";', 'text = "New";'))
        for generation in 2, 4:
            slow.write_text(SLOW_SVG)
            daemon.hang_up()
            os.kill(wait_for_drawing(daemon), signal.SIGKILL)
            warning, = daemon.wait_for(generation=generation)["warnings"]
            assert "slow.svg crashed the loader" in warning
            daemon.hang_up()
            assert daemon.wait_for(generation=generation + 1)["warnings"] == [warning]


def test_many_dropped_files_that_break_the_loader_do_not_reject_the_load(write_config):
    vast = encoded(Image.new("1", (9900, 9900)))
    for number in range(1, 7):
        write_config(vast, f"drop/{number}.png")
    write_config(plain(0), "drop/0.png")
    write_config(plain(1), "drop/7.png")
    write_config("Words", "drop/8.txt")
    capped = {"CRAWLD_LOAD_MEGABYTES": "200"}
    with Daemon(write_config(bare('folder = "drop";')), env=capped) as daemon:
        status = daemon.wait_for(last_error=None, message="0.png", next="8.txt")
        assert ["not tried yet" in text for text in status["warnings"]] == [False] * 5 + [True] * 2
        daemon.ctl("reload")
        assert ["200 MB" in text for text in daemon.status()["warnings"]] == [True] * 6


def test_kept_show_plays_without_any_of_its_files(render, write_config, picture, state, tmp_path):
    font = shutil.copy("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf", tmp_path / "own.ttf")
    config = write_config(bare(CARD + 'text = "Caption"; font = "own.ttf";'))
    with Daemon(config, state=state):
        wanted = render(config, at=5, size=SIZE)
    assert wanted.any()
    for path in font, picture:
        os.remove(path)
    with Daemon(config, state=state) as daemon:
        assert daemon.status()["show"] == "kept"
        wait_to_show(daemon, wanted)


@pytest.mark.parametrize("damage", ["cut", "flip", "later", "no piece"])
def test_damaged_kept_show_gives_the_placeholder(write_config, picture, state, damage):
    config = write_config(bare(CARD))
    with Daemon(config, state=state):
        kept = bytearray((state / "show").read_bytes())
    if damage == "no piece":
        shutil.rmtree(state / "pieces")
    elif damage == "cut":
        del kept[-100:]
    else:
        kept[12 if damage == "later" else 100] ^= 2
    (state / "show").write_bytes(kept)
    picture.unlink()
    with Daemon(config, state=state) as daemon:
        assert daemon.status()["show"] == "placeholder"


def test_unchanged_pieces_are_not_written_again_and_old_ones_go(write_config, picture, state):
    write_config("Much the same words. " * 5000, "long.txt")
    config = write_config(bare(CARD, 'file = "long.txt";', 'text = "same";'))
    with Daemon(config, state=state) as daemon:
        first = files_in(state / "pieces")
        write_config(bare(CARD, 'file = "long.txt";', 'text = "seam";'))
        daemon.ctl("reload")
        assert files_in(state / "pieces") == first

        for seed in range(2, 6):
            write_config(encoded(noise(SIZE, seed)), "a.png")
            daemon.ctl("reload")
        assert len(files_in(state / "pieces")) == len(first) + 1  # the show before may be fading

        write_config(bare('text = "Only text";'))
        for _ in range(2):
            daemon.ctl("reload")
        settled = files_in(state)
        daemon.ctl("reload")
        write_config(bare(CARD))
        daemon.ctl("reload", "--dry-run")
        write_config(bare(CARD, 'file = "gone.txt";'))
        daemon.ctl("reload", status=1)
        assert files_in(state) == settled


def test_unchanged_picture_is_not_decoded_again(write_config, state):
    """With no decoders, only a picture that needs none can load."""
    write_config('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 9"/>', "b.svg")
    config = write_config(bare('image = "b.svg";'))
    with Daemon(config, state=state):
        pass
    no_decoders = {"GDK_PIXBUF_MODULE_FILE": str(write_config("", "loaders.cache"))}
    with Daemon(config, state=state, env=no_decoders) as daemon:
        assert daemon.status()["last_error"] is None
        write_config('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 8"/>', "b.svg")
        assert "librsvg2-common" in daemon.ctl("reload", status=1).stderr


def test_long_text_is_set_again_only_when_it_or_its_look_or_a_font_changes(write_config, state):
    """A text that is set again mends its piece, in a part that is far from the screen."""
    fonts = "/usr/share/fonts/truetype/dejavu/"
    words = " ".join(str(number ** 3) for number in range(9000))
    long = write_config(words, "long.txt")
    config = write_config(bare('file = "long.txt";'))
    installed = write_config(Path(fonts, "DejaVuSans-Bold.ttf").read_bytes(), "fonts/a.ttf").parent
    rules = write_config(f"<fontconfig><dir>{installed}</dir><cachedir>{installed}.cache"
                         "</cachedir></fontconfig>", "fonts.conf")
    with Daemon(config, state=state, env={"FONTCONFIG_FILE": str(rules)}) as daemon:
        first = files_in(state)
        piece = max((state / "pieces").iterdir(), key=lambda path: path.stat().st_size)
        sound = piece.read_bytes()
        piece.write_bytes(sound[:-9] + bytes(9))
        daemon.ctl("reload")
        assert piece.read_bytes() != sound and files_in(state)["show"] == first["show"]
        shutil.copy(fonts + "DejaVuSerif.ttf", installed)
        daemon.ctl("reload")
        assert piece.read_bytes() == sound

        def sets_anew(*settings):
            before = set(files_in(state))
            write_config(bare('file = "long.txt";' + "".join(settings)))
            daemon.ctl("reload")
            return set(files_in(state)) - before

        for look in "size = 0.06;", "spacing = 2;", 'align = "right";':
            assert sets_anew(look)
        for name in "DejaVuSans.ttf", "DejaVuSansMono.ttf":
            shutil.copy(fonts + name, long.with_name("own.ttf"))
            assert sets_anew('font = "own.ttf";')
        long.write_text(words + " 1")
        assert sets_anew('font = "own.ttf";')


def test_picture_that_keeps_its_size_and_time_is_still_seen_to_change(write_config):
    first, second = (encoded(noise(SIZE, seed), compress_level=0) for seed in (1, 2))
    assert len(first) == len(second)
    picture = write_config(first, "a.png")
    before = picture.stat()
    with Daemon(write_config(bare(CARD))) as daemon:
        wait_until(lambda: time.time() > before.st_ctime + 3, "the file's times to be trusted")
        for _ in range(2):
            daemon.ctl("reload")
        old = daemon.status()["content_hash"]
        picture.write_bytes(second)
        os.utime(picture, ns=(before.st_atime_ns, before.st_mtime_ns))
        daemon.ctl("reload")
        assert daemon.status()["content_hash"] != old


def test_piece_that_rots_or_vanishes_is_made_again(write_config, picture, state):
    config = write_config(bare(CARD))
    with Daemon(config, state=state) as daemon:
        piece, = (state / "pieces").iterdir()
        sound = piece.read_bytes()
        piece.unlink()
        daemon.ctl("reload")
        assert piece.read_bytes() == sound
    piece.write_bytes(sound[:99] + bytes(99) + sound[198:])
    with Daemon(config, state=state) as daemon:
        wait_until(lambda: daemon.screenshot().any(), "the sound strips")
        daemon.ctl("reload")
        assert piece.read_bytes() == sound


def test_state_that_cannot_be_written_costs_only_the_copy(write_config, picture, state):
    state.write_text("A file stands where the folder should be, which stops root too.")
    with Daemon(write_config(bare(CARD)), state=state) as daemon:
        status = daemon.status()
        assert status["last_error"] is None and "no copy is kept" in status["warnings"][0]
        wait_to_show(daemon, read_picture(picture))

        state.unlink()
        daemon.ctl("reload")
        assert daemon.status()["warnings"] == [] and len(files_in(state)) == 2
