"""What PlatformIO is asked to do. A script that notes its arguments stands in for it."""

import shutil
import sys
from pathlib import Path

import pytest

from rig.build import platformio
from rig.core.errors import CannotRun

PIO = """#!/bin/sh
printf '%s\\n' "$@" > "$0.arguments"
case "$*" in *unplugged*) echo "Error: could not open port"; exit 1;; esac
mkdir -p "$3/.pio/build/esp32dev" && touch "$3/.pio/build/esp32dev/firmware.bin"
"""


@pytest.fixture
def arguments(tmp_path, monkeypatch):
    (tmp_path / "pio").write_text(PIO)
    (tmp_path / "pio").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("TICKRIG_CACHE", str(tmp_path / "cache"))
    return lambda: (tmp_path / "pio.arguments").read_text().splitlines()


def test_our_sketch_is_built_in_a_copy_with_one_riglink(project, arguments):
    image = platformio.build(project.config.firmware)
    work = Path(arguments()[2])
    assert image.is_relative_to(work) and not work.is_relative_to(project.config.firmware)
    assert list(work.rglob("RigLink.h")) == [work / "lib/RigLink/src/RigLink.h"]


def test_a_plain_sketch_is_given_a_project_file_and_riglink(tmp_path, arguments):
    sketch = shutil.copytree(Path(__file__).with_name("paint"), tmp_path / "my paint")
    platformio.build(sketch)
    (sketch / "panel.ino").unlink()
    platformio.flash(sketch, "/dev/ttyUSB0")
    _, _, work, *rest = arguments()
    assert rest == ["-e", "esp32dev", "--target", "upload", "--upload-port", "/dev/ttyUSB0"]
    assert "espressif32@6.6.0" in Path(work, "platformio.ini").read_text()
    assert Path(work, "lib/RigLink/src/RigLink.h").is_file() and not Path(work, "panel.ino").exists()


def test_a_failure_is_quoted(project, arguments):
    with pytest.raises(CannotRun, match="could not flash unplugged:\nError: could not open port"):
        platformio.flash(project.config.firmware, "unplugged")


def test_without_platformio_it_is_named(project, tmp_path, monkeypatch):
    for name in ("PATH", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    with pytest.raises(CannotRun, match="pipx install platformio"):
        platformio.build(project.config.firmware)


def test_platformio_is_found_where_its_installer_puts_it_on_windows(tmp_path, monkeypatch):
    for name in ("PATH", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    (pio := tmp_path / ".platformio/penv/Scripts/pio").parent.mkdir(parents=True)
    pio.touch(0o755)
    assert platformio.find_pio() == str(pio)


def test_an_object_is_dropped_when_any_file_that_it_was_made_from_changes(project, tmp_path, arguments):
    built = platformio.build(project.config.firmware).parent
    (outside := tmp_path / "far away.inl").write_text("16")
    (built / "main.cpp.d").write_text("main.cpp.o: \\\n " + str(outside).replace(" ", "\\ "))
    platformio.build(project.config.firmware)
    (compiled := built / "main.cpp.o").touch()
    platformio.build(project.config.firmware)
    assert compiled.exists()
    outside.write_text("48")
    platformio.build(project.config.firmware)
    assert not compiled.exists()
