"""The host build with someone else's sketch, and what becomes of one that goes wrong."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from rig.build.host import build
from rig.core.errors import BadInput, CannotRun, DeviceFault, DeviceLost
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.open import open_target

PAINT = Path(__file__).with_name("paint")


def opened(**options):
    board = open_target(find_project(None, config=PAINT), Bench(**options))
    board.reset(1, {})
    return board


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def is_running(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    return False


def test_an_rgb565_sketch_is_seen_in_ram_and_on_the_bus():
    with opened() as board:
        assert "painter FF" in board.look(None).log
        assert [board.advance(frozenset(["paint"]), 100) for _ in range(2)] == [3, 2]  # by its millis() and delay()
        views = board.look(None).views
        pid = board.board.chip.process.pid
    assert views["dump"] == views["bus"]
    newlibs_first = (1481765933, 1085377743, 0)
    assert views["bus"].data[:6] == b"".join((number & 0xFFFF).to_bytes(2) for number in newlibs_first)
    assert not is_running(pid)


def test_a_reset_starts_its_variables_afresh():
    with opened() as board:
        screens = []
        for _ in range(2):
            board.advance(frozenset(["paint"]), 100)
            screens.append(board.look(None).screen)
            board.reset(1, {})
        assert screens[0] == screens[1] != board.look(None).screen


@pytest.mark.parametrize(
    ("button", "sanitize", "error", "words"),
    [
        ("crash", False, DeviceLost, r"the sketch crashed: Aborted\.\n  in loop\(\) at paint\.ino:\d+$"),
        ("reboot", False, DeviceLost, "the board rebooted"),
        ("spin", False, DeviceFault, r"stuck in .*paint\.ino:\d+.*endless loop"),
        ("hang", False, DeviceLost, "did not answer"),
        ("overrun", False, DeviceFault, r"paint\.ino:\d+.* out of bounds"),
        ("overflow", True, DeviceFault, r"paint\.ino:\d+.* signed integer overflow"),
    ],
)
def test_a_sketch_that_goes_wrong_is_ended_and_can_be_run_again(monkeypatch, button, sanitize, error, words):
    with opened(sanitize=sanitize) as board:
        pid = board.board.chip.process.pid
        with monkeypatch.context() as patch, pytest.raises(error, match=words):
            if button == "hang":
                patch.setattr("rig.link.remote.REPLY_SECONDS", 0.3)
            board.advance(frozenset([button]), 1)
        board.reset(1, {})
        assert not is_running(pid)
        assert board.advance(frozenset(["paint"]), 100) == 3


def test_a_script_that_the_build_left_out_is_noted(tmp_path, monkeypatch):
    ini = (
        "[env:esp32dev]\nplatform = espressif32\nboard = esp32dev\nframework = arduino\nbuild_flags = !python flags.py"
    )
    write(tmp_path, {"platformio.ini": ini, "src/main.cpp": ""})
    program = build(PAINT)
    monkeypatch.setattr("rig.targets.host.build", lambda *_, **__: program)  # which saves a build
    with opened(firmware=tmp_path) as board:
        assert any("!python flags.py" in note for note in board.notes())


def test_a_sketch_does_not_outlive_a_killed_rig():
    script = f"""
from pathlib import Path
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.open import open_target
target = open_target(find_project(None, config=Path({str(PAINT)!r})), Bench())
target.reset(0, {{}})
print(target.board.chip.process.pid, flush=True)
target.port.run(1 << 62)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as rig:
        pid = int(rig.stdout.readline())
        deadline = time.monotonic() + 60
        while sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) < 10:  # until it burns time
            assert time.monotonic() < deadline
            time.sleep(0.01)
        rig.kill()
    while is_running(pid):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_an_oled_on_i2c_is_driven_through_a_library_beside_the_sketch(tmp_path):
    files = {
        "libraries/Unused/Unused.h": "",
        "libraries/Unused/Unused.cpp": "#error never included",
        "libraries/Oled/src/Oled.h": "#include <Wire.h>\nint send(int address, int control, const uint8_t *at, int n);",
        "libraries/Oled/src/Oled.cpp": """#include "Oled.h"
            int send(int address, int control, const uint8_t *at, int n) {
              Wire.beginTransmission(address); Wire.write(control); Wire.write(at, n); return Wire.endTransmission();
            }""",
        "dot/rig.toml": 'board = "esp32"\n[buttons]\na = 4',
        "dot/dot.ino": """#include <Oled.h>
            #include <RigLink.h>
            uint8_t frame[1024] = {1}, start[] = {0x8D, 0x14, 0xA1, 0xC8, 0x20, 0, 0xAF};
            RIGLINK_SCREEN(frame, 128, 64, RIGLINK_MONO);
            RIGLINK_BUTTONS("a", 4);
            void setup() {
              pinMode(4, INPUT_PULLUP);
              Wire.begin();
              Serial.println("answers: " + String(send(0x3D, 0, start, 7)) + ' ' + send(0x3C, 0, start, 7));
              for (int at = 0; at < 1024; at += 64) send(0x3C, 0x40, frame + at, 64);
            }
            void loop() {}""",
    }
    write(tmp_path, files)
    with open_target(find_project(None, config=tmp_path / "dot"), Bench()) as board:
        board.reset(0, {})
        sight = board.look(None)
    assert "answers: 2 0" in sight.log
    assert sight.views["bus"] == sight.views["dump"] and sight.screen.lit().sum() == 1


def test_a_platformio_project_builds_from_an_awkward_path(tmp_path):
    folder = tmp_path / 'my "café"'
    files = {
        "platformio.ini": "",
        "src/main.cpp": '\ufeff#include "pins.h"\r\n#include <blink.h>\r\nvoid setup() { blink(LED); } void loop() {}',
        "include/pins.h": "#include <Arduino.h>\n#define LED 2",
        "lib/blink/src/blink.h": 'extern "C" void blink(int pin);',
        "lib/blink/src/main.c": "void blink(int pin) { int class = pin; }",
        "test/test.cpp": "int main() {}",
    }
    write(folder, files)
    assert os.access(build(folder), os.X_OK)


def test_a_call_that_the_layer_lacks_is_named_at_its_line(tmp_path):
    sketch = tmp_path / "tone é.ino"
    sketch.write_bytes(b"\xef\xbb\xbfvoid setup() { beep(); }\r\nvoid loop() {}\r\nvoid beep() { hallRead(); }")
    with pytest.raises(BadInput, match=r"tone é\.ino:3:.*hallRead"):
        build(sketch)


def test_a_binary_or_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(BadInput, match=r"no \.ino file"):
        build(tmp_path)
    with pytest.raises(BadInput, match="not from a binary"):
        build(Path(shutil.which("sh")))


def test_a_radio_is_refused_by_name(tmp_path):
    (tmp_path / "radio.ino").write_text("#include <WiFi.h>\nvoid setup() {}\nvoid loop() {}")
    with pytest.raises(CannotRun, match=r"radio\.ino includes WiFi\.h, and a host build does not have a radio"):
        build(tmp_path)
