"""A small right file of each kind that a user or a board writes, and how the rig reads it."""

import gzip
import io
import json
import struct
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rig.boards import BOARDS
from rig.build.arduboy import unpack
from rig.build.layout import read_sketch
from rig.core.capture import load_trace
from rig.core.screen import Format
from rig.link.frames import Frame, Splitter
from rig.link.messages import Build, Description, Status, unpack_dump
from rig.link.protocol import MARK, VERSION, Token
from rig.link.traffic import Traffic
from rig.project.config import read_config
from rig.project.games import project_of
from rig.project.wiring import make_circuit
from rig.targets.avr.program import load_program
from rig.wokwi.scenario import read_scenario
from rig.wokwi.settings import firmware_keys

WOKWI = Path(__file__).resolve().parents[2] / "examples/wokwi"

TRACE = {
    **{"version": 2, "game": "bench", "seed": 7, "ticks": 40, "eeprom": "2a ff", "millis": 1000},
    **{"buttons": [[1, ["up"]], [9, []]], "values": [[0, {"pot": 0.5}], [5, {"knob": 2}]]},
    **{"serial": [[3, "set 24\n"]], "reboots": [20]},
}
CAPTURE_ROWS = [
    {"format": "tickrig capture", "version": 2, "on": "emulator", "device": "", "trace": TRACE},
    {"tick": 0, "views": {"dump": {"shape": [8, 8, "mono"], "patch": [[1, "ff"]], "cell": 2}, "bus": "dump"}},
    {"tick": 4, "held": ["up"], "events": ["beep"], "log": "hello", "dark": "it is off", "photo": "ffd8"},
    {"tick": 6, "views": {"dump": {"patch": [[0, "01"]], "unreadable": "8000000000000000"}}},
    {"tick": 30, "held": [], "failure": "fault", "message": "it crashed"},
    {"tick": 30, "end": "finished"},
]
RIG_TOML = """\
name = "bench"
board = "mega"
clock = "16 MHz"
tick = "20 ms"
allow = ["flicker"]
budget = { frame_ms = 30, ram = 900 }
buttons = { up = "D22", left = "A5 = 0" }
analog = { A5 = 512 }
panel = [
  { type = "hd44780", address = 0x27, columns = 20, rows = 4 },
  { type = "max7219", cs = 30, clock = 31, data = 32, turn = 90 },
  { type = "ssd1306", width = 128, height = 32, address = 0x3C },
  { type = "pcd8544", cs = 33, dc = 34, reset = 35 },
]

[parts]
pot = { type = "potentiometer", pin = "A0" }
stick = { type = "joystick", horizontal = "A1", vertical = "A2" }
light = { type = "light-sensor", pin = "A3" }
knob = { type = "encoder", clk = "D2", dt = "D3", button = "D4" }
room = { type = "dht22", pin = "D5", temperature = 23.5 }
lamp = { type = "led", pin = "D6" }
buzzer = { type = "buzzer", pin = "D7" }
fire = { type = "button", pin = "D8", bounce = true }
pad = { type = "keypad", rows = ["D9", "D10"], columns = ["D11", "D12"] }
clock = { type = "ds3231", time = 2030-06-01T23:59:58 }
"""
PLATFORMIO_INI = """\
[platformio]
default_envs = uno
src_dir = .
extra_configs = more/*.ini

[common]
flags = -D SPEED=2 -I include ; a comment

[env:uno]
extends = common
board = uno
build_flags = ${common.flags} -DNAME=$PIOENV
build_src_filter = +<*.ino> -<old/>
extra_scripts = pre:script.py
lib_extra_dirs = ~/libraries
lib_deps =
    adafruit/Adafruit SSD1306@^2.5.7
    symlink://../mine
"""
SKETCH_YAML = """\
default_profile: small
profiles:
  small:
    fqbn: arduino:avr:uno
    libraries:
      - Adafruit SSD1306 (2.5.7)
      - dir: ../mine
      - dependency: Adafruit BusIO (1.14.1)
"""
HEX = ":020000020000FC\n:04000000FFCF00002E\n:00000001FF\n"
DESCRIPTION = struct.pack("<BHHB??", VERSION, 8, 8, 2, False, True) + b"up,down\nbeep\nspeed\n\2\3" + bytes(4)
TRAFFIC = bytes([MARK, Token.I2C, 0x3C, 0, 3, 0, 0x40, 1, 2, MARK, 4, MARK, Token.TIME, 9, 0, MARK, Token.PINS, 1, 7])
BOARD = Description(8, 8, Format.RGB565, True, {"up": 2}, ("beep",), {})


class Sample(NamedTuple):
    content: bytes
    read: Callable[[Path], object]


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _project(path):
    config = read_config(path)
    make_circuit(config)
    return project_of(config)


def _sketch(path):
    (path.parent / "sketch.ino").touch()
    return read_sketch(path.parent, BOARDS["uno"])


def _capture(path):
    packed = path.with_suffix(".capture")
    packed.write_bytes(gzip.compress(path.read_bytes()))
    return load_trace(packed)


def _replies(path):
    body = path.read_bytes()
    return Splitter().feed(Frame(b"S", 1, body).encode() + body), Build.parse(body), Status.parse(body, BOARD, {})


SAMPLES = {
    "run.trace.json": Sample(json.dumps(TRACE, indent=1).encode(), load_trace),
    "capture.jsonl": Sample("".join(json.dumps(row) + "\n" for row in CAPTURE_ROWS).encode(), _capture),
    "rig.toml": Sample(RIG_TOML.encode(), _project),
    "diagram.json": Sample((WOKWI / "diagram.json").read_bytes(), _project),
    "meter.test.yaml": Sample((WOKWI / "meter.test.yaml").read_bytes(), read_scenario),
    "wokwi.toml": Sample((WOKWI / "wokwi.toml").read_bytes(), lambda path: firmware_keys(path.parent)),
    "platformio.ini": Sample(PLATFORMIO_INI.encode(), _sketch),
    "sketch.yaml": Sample(SKETCH_YAML.encode(), _sketch),
    "libraries.txt": Sample(b"# Wokwi Library List\nAdafruit SSD1306\nServo@1.1.8\n", _sketch),
    "game.hex": Sample(HEX.encode(), lambda path: load_program(path).flash.rstrip(b"\xff")),
    "game.arduboy": Sample(zipped({"info.json": '{"filename": "a.hex"}', "a.hex": HEX}), unpack),
    "description": Sample(DESCRIPTION, lambda path: Description.parse(path.read_bytes())),
    "status": Sample(bytes(range(40)), _replies),
    "dump": Sample(b"\x02ab\x80\x0e\xc0\x10", lambda path: unpack_dump(path.read_bytes(), bytearray(), BOARD)),
    "traffic": Sample(TRAFFIC, lambda path: list(Traffic(path.read_bytes()).writes(bytes(8)))),
}
