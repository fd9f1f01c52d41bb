"""What can be checked with no display. These name a device, so that a real one is left alone."""
import re

import pytest

from support import ROOT


@pytest.mark.parametrize("device, cause", [("/dev/null", "neither a DRM card nor a framebuffer"),
                                           ("/dev/dri/missing", "No such file")])
def test_outputs_fails_with_cause_and_remedy_for_a_wrong_device(crawld, write_config, device,
                                                                cause):
    path = write_config(f'display = {{ device = "{device}"; }}; messages = ({{ text = "A"; }});')
    complaint = crawld("outputs", "-c", path, status=1).stderr
    assert device in complaint and cause in complaint and "display.device" in complaint


def test_every_promise_of_reliability_names_a_test_that_exists():
    sources = "".join(path.read_text() for pattern in ("*/test_*", "*/soak_*")
                      for path in (ROOT / "tests").glob(pattern))
    rows = re.findall(r"^\|.*\| (`.*`) \|$", (ROOT / "docs/reliability.md").read_text(), re.M)
    names = [name for row in rows for name in re.findall(r"`(\w+)`", row)]
    assert len(names) >= len(rows) > 0
    assert [name for name in names if not re.search(rf"(def test_|void ){name}\(", sources)] == []
