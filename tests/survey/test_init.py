"""`rig init`, from a project as its author left it to a test that passes and can fail."""

import json
import re
import shutil
import tomllib
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from rig.boards import BOARDS
from rig.build.avr import binary_of
from rig.core.errors import BadInput, CannotRun
from rig.panels.recognise import recognise_parallel
from rig.survey.boards import board_of_source, declared_board
from rig.survey.firmware import find_firmware
from rig.survey.survey import survey
from rig.survey.toml_text import quoted

HERE = Path(__file__).parent
SKETCH = "void setup() {}\nvoid loop() {}\n"


def surveyed(firmware):
    found = survey(firmware if firmware.is_dir() else firmware.parent, [firmware])
    assert found.trouble is None
    return tomllib.loads(found.config), found


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_three_commands_give_a_test_that_catches_a_change(pytester, rig):
    sketch = shutil.copytree(HERE / "outside", pytester.path / "code" / "outside") / "outside.ino"
    assert "first screen" in rig("init", cwd=pytester.path).stdout
    config = tomllib.loads((pytester.path / "rig.toml").read_text())
    pins = {"reset": "D3", "cs": "D4", "dc": "D5", "data": "D6", "clock": "D7"}
    assert config["panel"] == {"type": "pcd8544", "bus": "spi", **pins}
    assert config["buttons"] == {"d8": "D8", "a0-low": "A0 = 0", "a0-high": "A0 = 1023"}
    assert config["analog"] == {"A0": 512, "A3": "seed"}
    assert (config["firmware"], config["tick"], config["resistors"]) == ("code/outside", "20 ms", "external")

    pytester.runpytest_subprocess("--update-goldens").assert_outcomes(passed=1)
    goldens = [pytester.path / "goldens" / f"{name}.png" for name in ("first-screen", "started", "after-d8")]
    assert len({golden.read_bytes() for golden in goldens}) == 3  # past the splash, and past the debouncing
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
    sketch.write_text(sketch.read_text().replace("width += 7", "width += 8"))
    pytester.runpytest_subprocess().assert_outcomes(failed=1)


def test_a_button_to_the_supply_is_told_from_a_binary(tmp_path):
    make(tmp_path, {"high/high.ino": (HERE / "outside/outside.ino").read_text().replace("= LOW;", "= HIGH;")})
    config, _ = surveyed(binary_of(tmp_path / "high").with_suffix(".hex"))
    assert (config["board"], config["pressed"], config["buttons"]["d8"]) == ("uno", "high", "D8")


def test_a_shield_and_the_parts_around_it():
    config, found = surveyed(HERE / "shield")
    oled, lcd = config["panel"]
    assert (oled["type"], oled["address"], oled["height"], lcd["enable"]) == ("ssd1306", 0x3D, 32, "D9")
    assert config["buttons"] == {
        "right": "A0 = 0",
        "up": "A0 = 112",
        "down": "A0 = 256",
        "left": "A0 = 432",
        "select": "A0 = 656",
    }
    assert config["parts"] == {
        "clock": {"type": "ds1307"},
        "keypad": {"type": "keypad", "rows": ["A1", "A2", "A3"], "columns": ["D11", "D12", "D13"]},
        "buzzer": {"type": "buzzer", "pin": "D3"},
    }
    assert (config["allow"], config["tick"]) == (["missing-parts"], "loop")
    assert any("0x48" in remark for remark in found.remarks)
    assert all(f'"holding-{button}"' in found.test for button in (*config["buttons"], *"123456789"))


def test_an_encoder_and_a_thermometer(root):
    config, found = surveyed(root / "examples/thermostat")
    assert config["parts"]["dht"] == {"type": "dht22", "pin": "D5"}
    assert {config["parts"]["knob"][key] for key in ("clk", "dt")} == {"D2", "D3"}
    assert config["buttons"] == {"d4": "D4"}
    assert 'device.set("dht.temperature"' in found.test


def test_a_diagram_is_written_out_with_its_names(root, tmp_path):
    folder = shutil.copytree(root / "examples/wokwi", tmp_path / "wokwi")
    config, found = surveyed(folder)
    ids = {part["id"].lower() for part in json.loads((folder / "diagram.json").read_text())["parts"]}
    named = {*config.get("buttons", ()), *config["parts"]}
    assert named and named <= ids and "diagram" not in config
    assert config["panel"]["type"] and found.test


def test_no_picture_gives_no_test(rig, tmp_path):
    make(tmp_path, {"platformio.ini": "[env:uno]\nboard = uno\n", "src/main.ino": SKETCH})
    assert "no panel" in rig("init", status=3).stderr
    assert not (tmp_path / "test_screens.py").exists()


def test_nothing_is_replaced(rig, tmp_path):
    folder = tmp_path / 'My "café"'
    assert "no firmware" in rig("init", folder, status=2).stderr
    assert not folder.exists()
    make(folder, {"test_screens.py": "mine"})
    assert "left as it is" in rig("init", folder, "--firmware", HERE / "outside").stdout
    assert tomllib.loads((folder / "rig.toml").read_text())["name"] == 'my "café"'
    (folder / "rig.toml").write_text("mine")
    assert "exists" in rig("init", folder, status=2).stderr
    assert [path.read_text() for path in folder.iterdir()] == ["mine", "mine"]


@pytest.mark.parametrize(
    ("files", "first"),
    [
        (["a.ino", "a.hex"], "."),
        (["a.hex", "a.elf"], "a.elf"),
        (["a.with_bootloader.hex", "b.hex"], "b.hex"),
        (["a.ino", "b.ino"], "a.ino"),
        (["examples/a/a.ino", "libraries/b/b.ino", "src/golden/golden.ino", "build/c.hex"], "src/golden"),
        (["build/c.hex"], "build/c.hex"),
    ],
)
def test_which_firmware_comes_first(tmp_path, files, first):
    make(tmp_path, dict.fromkeys(files, SKETCH))
    assert find_firmware(tmp_path)[0] == tmp_path / first


@pytest.mark.parametrize(
    ("source", "board"),
    [
        ("const int buttonPin = 2; int pingMs = 30;", None),
        ("#define BUZZER_PIN 22", "mega"),
        ("#include <Keyboard.h>", "leonardo"),
        ("#include <Arduboy2.h>", "arduboy"),
        ("Wire.begin(21, 22); int sdaPin = 22;", "esp32"),
        ("#ifdef ESP32\n#include <WiFi.h>\n#endif", None),
    ],
)
def test_the_board_that_code_needs(source, board):
    found = board_of_source(source)
    assert (found and found[0].name) == board


def test_the_board_that_a_project_names(tmp_path):
    make(tmp_path, {"a/sketch.yaml": "default_fqbn: arduino:avr:mega", "b/platformio.ini": "[env:x]\nboard = teensy41"})
    assert declared_board(tmp_path / "a", None)[0] is BOARDS["mega"]
    with pytest.raises(CannotRun, match="teensy41"):
        declared_board(tmp_path / "b", None)


def package(path, info, **members):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("info.json", info)
        for name, content in members.items():
            archive.writestr(f"{name}.hex", content)
    return path


def test_an_arduboy_file_gives_its_first_binary(tmp_path):
    info = '\ufeff{"binaries": [{"filename": "Game.hex",}, {"filename": "other.hex"}]}'
    assert binary_of(package(tmp_path / "a.arduboy", info, other="no", game="yes")).read_text() == "yes"
    with pytest.raises(BadInput, match=r"has no Game\.hex"):
        binary_of(package(tmp_path / "b.arduboy", info))
    with pytest.raises(CannotRun, match="Arduboy FX"):
        binary_of(package(tmp_path / "c.arduboy", '{"filename": "game.hex", "flashdata": "data.bin"}', game="yes"))
    make(tmp_path, {"d.arduboy": "text"})
    with pytest.raises(BadInput, match="not a zip"):
        binary_of(tmp_path / "d.arduboy")


def test_riglink_names_the_buttons(root):
    config, found = surveyed(root / "firmware/uno")
    assert config["buttons"] == {"left": "D4", "up": "D2", "right": "D5", "down": "D3"}
    assert 'device.hold("left")' in found.test


def test_an_arduboy_is_known_by_its_wiring(tmp_path):
    sketch = """
        #include <SPI.h>
        void setup() {
          const uint8_t cs = 12, dc = 4, commands[] = {0x8D, 0x14, 0xA1, 0xC8, 0xAF, 0x20, 0x00};
          pinMode(cs, OUTPUT);
          pinMode(dc, OUTPUT);
          SPI.begin();
          for (uint8_t command : commands) SPI.transfer(command);
          digitalWrite(dc, HIGH);
          for (int at = 0; at < 1024; at++) SPI.transfer(at);
          for (uint8_t pin : (const uint8_t[]){7, 8, A0, A1, A2, A3}) pinMode(pin, INPUT_PULLUP);
        }
        void loop() {
          if (!digitalRead(7)) SPI.transfer(0xFF);
          delay(20);
        }
    """
    make(tmp_path, {"game/game.ino": sketch})
    config, found = surveyed(binary_of(tmp_path / "game", BOARDS["leonardo"]).with_suffix(".hex"))
    assert config["board"] == "arduboy" and "panel" not in config
    assert 'device.hold("a")' in found.test and found.test.count("device.hold") == 1
    assert "seen to change the screen: up, down, left, right, b." in "".join(found.remarks)


def test_an_esp32_sketch_is_run_on_the_host(tmp_path):
    source = (HERE / "outside/outside.ino").read_text().replace("BUTTON = 8", "BUTTON = 27")
    source = source.replace("= LOW;", "= HIGH;")
    make(tmp_path, {"bar.ino": source, "README.md": "A bar, for the ESP32"})
    config, found = surveyed(tmp_path)
    assert (config["board"], config["panel"]["clock"], config["buttons"]) == ("esp32", "GPIO7", {"gpio27": "GPIO27"})
    assert 'device.assert_golden("after-gpio27")' in found.test


def test_an_lcd_on_eight_data_lines():
    data, rs, enable = range(9, 1, -1), 12, 11
    levels = [0]
    for is_text, byte in [*((0, command) for command in b"\x30\x30\x38\x0c\x01\x06"), *((1, code) for code in b"Hi")]:
        lines = sum((byte >> bit & 1) << pin for bit, pin in enumerate(data)) | is_text << rs
        levels += [lines, lines | 1 << enable, lines]
    pins = {f"d{bit}": pin for bit, pin in enumerate(data)}
    assert recognise_parallel(levels) == {"type": "hd44780", "bus": "parallel", "enable": enable, "rs": rs, **pins}


def with_loop(folder, loop):
    source = (HERE / "outside/outside.ino").read_text()
    make(folder, {"sketch.ino": source[: source.index("void loop")] + loop})
    return surveyed(folder)


def test_a_knob_that_works_only_in_a_menu_and_a_button_that_needs_a_long_press(tmp_path):
    loop = """
        void loop() {
          static bool inMenu, wasHigh = true;
          static int heldFor;
          for (uint8_t pin : (const uint8_t[]){9, 10, 12, A2}) pinMode(pin, INPUT_PULLUP);
          const int before = width;
          if (!inMenu && !digitalRead(12)) {
            inMenu = true;
            width = 40;
          }
          const bool isHigh = digitalRead(10);
          if (inMenu && wasHigh && !isHigh) width += digitalRead(9) ? 2 : -1;
          wasHigh = isHigh;
          heldFor = digitalRead(A2) ? 0 : heldFor + 1;
          if (heldFor == 300) width = 3;
          if (width != before) drawBar(0xFF);
          delay(5);
        }
    """
    config, found = with_loop(tmp_path, loop)
    assert config["parts"] == {"knob": {"type": "encoder", "clk": "D10", "dt": "D9"}}
    assert re.findall(r'(?:hold|set)\("(\w+)"', found.test) == ["d12", "knob", "a2"]
    assert re.search(r'hold\("a2"\)\n +device.wait\(2\.', found.test)


def test_a_joystick_that_is_read_only_after_a_busy_splash_and_a_press(tmp_path):
    loop = """
        void loop() {
          pinMode(9, INPUT_PULLUP);
          for (uint8_t frame = 0; frame < 25; frame++) {
            for (volatile long work = 0; work < 100000; work++) {}
            send(HIGH, frame);
          }
          while (digitalRead(9)) delay(5);
          for (;;) {
            const int joyX = analogRead(A3);
            send(HIGH, joyX / 4);
            delay(20);
          }
        }
    """
    config, found = with_loop(tmp_path, loop)
    assert config["buttons"] == {"d9": "D9", "a3-low": "A3 = 0", "a3-high": "A3 = 1023"}
    assert re.findall(r'hold\("(.*)"', found.test) == list(config["buttons"])


def test_a_diagrams_time_is_written_as_toml():
    assert tomllib.loads(f"time = {quoted(datetime(2025, 3, 4, 5))}") == {"time": datetime(2025, 3, 4, 5)}


def test_a_ladder_with_gaps_rests_where_nothing_is_pressed(tmp_path):
    loop = """
        void loop() {
          int key = analogRead(A1);
          if (key < 140) send(HIGH, 1);
          else if (key > 200 && key < 340) send(HIGH, 3);
          else if (key > 400 && key < 540) send(HIGH, 7);
          else if (key > 600 && key < 740) send(HIGH, 15);
          delay(5);
        }
    """
    config, _ = with_loop(tmp_path, loop)
    assert config["analog"]["A1"] == 1023
    assert [int(reading.split()[-1]) // 200 for reading in config["buttons"].values()] == [0, 1, 2, 3]
