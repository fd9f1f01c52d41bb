"""`make install` and `make uninstall` into a staging folder."""
import pytest

from support import ROOT, make, run


def stage(target, root):
    return make(target, f"DESTDIR={root}", "PREFIX=/opt/sign").stdout


def files(root):
    return [path for path in root.rglob("*") if not path.is_dir()]


@pytest.fixture
def root(tmp_path):
    stage("install", tmp_path / "a root")
    return tmp_path / "a root"


def test_installed_files_work_away_from_the_checkout(root):
    prefix = root / "opt/sign"
    configs = [root / "etc/crawld/crawld.conf", *prefix.glob("share/crawld/*/*/crawld.conf")]
    assert len(configs) == 1 + len(list(ROOT.glob("etc/examples/*/crawld.conf")))
    messages = root / "srv/crawld/messages"
    messages.mkdir(parents=True)
    (messages / "dropped.txt").write_text("Dropped")
    configs[0].write_text(configs[0].read_text().replace('"/srv/', f'"{root}/srv/'))
    assert "dropped.txt" in run(prefix / "bin/crawld", "check", "-c", configs[0], cwd="/").stdout
    for config in configs[1:]:
        run(prefix / "bin/crawld", "check", "-c", config, cwd="/")
    unit = (prefix / "lib/systemd/system/crawld.service").read_text()
    assert "ExecStart=/opt/sign/bin/crawld" in unit and "/usr/bin/crawl" not in unit


def test_uninstall_leaves_no_file(root):
    assert files(root)
    stage("uninstall", root)
    assert not files(root)


def test_edited_config_outlives_install_and_uninstall(root):
    config = root / "etc/crawld/crawld.conf"
    config.write_text("mine")
    assert str(config) in stage("install", root)
    assert str(config) in stage("uninstall", root)
    assert files(root) == [config] and config.read_text() == "mine"
