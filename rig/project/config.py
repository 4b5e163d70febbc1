"""Reads `rig.toml`: a game's board, panel, buttons and model."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rig.core import fields
from rig.core.errors import BadInput
from rig.core.screen import MAX_SIDE, Format

FILE_NAME = "rig.toml"
BOARDS = ("uno", "esp32", "browser")
# Each panel's usual size, bus and pixel format.
PANELS = {
    "ssd1306": ((128, 64), "i2c", Format.MONO),
    "sh1106": ((128, 64), "i2c", Format.MONO),
    "st7789": ((240, 240), "spi", Format.RGB565),
    "canvas": ((400, 400), "none", Format.RGB888),
}

_MAX_BYTES = 1 << 20
_KEYS = ("name", "board", "firmware", "model", "suite", "tick", "panel", "buttons", "pressed", "resistors", "analog")
_PANEL_PINS = ("cs", "dc", "reset", "clock", "data")
_PANEL_KEYS = ("type", "width", "height", "bus", "address", "column_offset", "cell", *_PANEL_PINS)
_UNO_A0 = 14


@dataclass(frozen=True)
class PanelSpec:
    type: str = "ssd1306"
    width: int = 128
    height: int = 64
    bus: str = "i2c"
    address: int = 0x3C
    column_offset: int | None = None  # the RAM column at the glass's left edge, if not the panel's usual one
    cell: int = 0  # the side of the cells that a camera may judge by, where it cannot read each pixel; 0 if it may not
    cs: int | None = None  # pins, by Arduino number
    dc: int | None = None
    reset: int | None = None
    clock: int | None = None  # for a bus in software, on other pins than the hardware's
    data: int | None = None

    @classmethod
    def parse(cls, value: object) -> "PanelSpec":
        """From a `[panel]` table."""
        top = fields.table(value, "[panel]", _PANEL_KEYS)
        kind = fields.choice(top.get("type", "ssd1306"), PANELS, "panel type")
        (width, height), bus, format = PANELS[kind]
        if "cell" in top and format is Format.MONO:
            raise BadInput(f"cell is for colour panels; a camera reads an {kind} to the pixel")
        offset, address = top.get("column_offset"), top.get("address", 0x3C)
        if address in (0x78, 0x7A):
            raise BadInput(f"{address:#x}, as printed on a module, is an 8-bit address: write {address >> 1:#x}")
        pins = {key: pin_number(top[key]) for key in _PANEL_PINS if key in top}
        return cls(
            type=kind,
            width=fields.whole(top.get("width", width), range(1, MAX_SIDE + 1), "the panel's width"),
            height=fields.whole(top.get("height", height), range(1, MAX_SIDE + 1), "the panel's height"),
            bus=fields.choice(top["bus"], ("i2c", "spi"), "bus") if "bus" in top else bus,
            address=fields.whole(address, range(128), "the panel's 7-bit address"),
            column_offset=None if offset is None else fields.whole(offset, range(256), "column_offset"),
            cell=fields.whole(top["cell"], range(2, 65), "cell") if "cell" in top else 0,
            **pins,
        )


@dataclass(frozen=True)
class Config:
    """The content of one `rig.toml`. Its paths are relative to its folder."""

    folder: Path
    name: str
    firmware: Path
    suite: Path
    board: str = "uno"
    model: str | None = None  # module:Class
    tick_ms: float | None = None  # a fixed slice of board time; None for one pass of the loop
    panel: PanelSpec = field(default_factory=PanelSpec)
    buttons: Mapping[str, int | str] = field(default_factory=dict)  # a pin number, or a browser's key name
    readings: Mapping[str, int] = field(default_factory=dict)  # what a button on an analog input gives while held
    pressed_high: bool = False
    external_resistors: bool = False  # the buttons need no pull-ups inside the chip
    analog: Mapping[int, int | str] = field(default_factory=dict)  # by channel: a reading, or "seed"


def read_config(path: Path) -> Config:
    with fields.at(path):
        try:
            parsed = tomllib.loads(fields.read_file(path, _MAX_BYTES).decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise BadInput("is not UTF-8 text; save it as UTF-8") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise BadInput(f"is not valid TOML: {error}") from None
        return parse_config(parsed, path.resolve().parent)


def parse_config(value: Mapping[str, Any], folder: Path) -> Config:
    top = fields.table(value, FILE_NAME, _KEYS)
    board = fields.choice(top.get("board", "uno"), BOARDS, "board")
    buttons, readings = _buttons(fields.table(top.get("buttons", {}), "[buttons]"), board)
    analog = dict(_analog(*item) for item in fields.table(top.get("analog", {}), "[analog]").items())
    for button, reading in readings.items():
        if analog.get(channel := int(buttons[button]) - _UNO_A0, reading) == reading:
            raise BadInput(f"[analog] must say what A{channel} reads while {button!r} is not held")
    resistors = fields.choice(top.get("resistors", "internal"), ("internal", "external"), "kind of resistors")
    return Config(
        folder=folder,
        name=fields.name(top.get("name", folder.name), "name"),
        firmware=folder / fields.typed(top.get("firmware", "."), str, "firmware"),
        suite=folder / fields.typed(top.get("suite", "suite"), str, "suite"),
        board=board,
        model=fields.typed(top["model"], str, "model") if "model" in top else None,
        tick_ms=_tick_ms(top.get("tick", "loop")),
        panel=PanelSpec.parse(top.get("panel", {})),
        buttons=buttons,
        readings=readings,
        pressed_high=fields.choice(top.get("pressed", "low"), ("low", "high"), "level of a pressed button") == "high",
        external_resistors=resistors == "external",
        analog=analog,
    )


def pin_number(value: object) -> int:
    """The Arduino number of a pin written as 4, "D4", "A0" or "GPIO33"."""
    found = re.fullmatch(r"(d|a|gpio|io|)(\d{1,2})", str(value).strip().lower())
    if not found:
        raise BadInput(f'{value!r} is not a pin; write it as 4, "D4", "A0" or "GPIO33"')
    return int(found[2]) + (_UNO_A0 if found[1] == "a" else 0)


def _buttons(table: Mapping[str, object], board: str) -> tuple[dict[str, int | str], dict[str, int]]:
    """Each button's pin or key, and the readings of those that are written as "A0 = 512"."""
    pins: dict[str, int | str] = {}
    readings: dict[str, int] = {}
    for button, value in table.items():
        with fields.at(f"button {button!r}"):
            if board == "browser":
                pins[button] = fields.typed(value, str, "a key")
            elif board == "uno" and (found := re.fullmatch(r"(a[0-7]) *= *(\d{1,9})", str(value).strip().lower())):
                pins[button] = pin_number(found[1])
                readings[button] = fields.whole(int(found[2]), range(1024), "the reading")
            else:
                pins[button] = pin_number(value)
        for other in pins:
            told_apart = button in readings and readings.get(other, readings[button]) != readings[button]
            if other != button and pins[other] == pins[button] and not told_apart:
                raise BadInput(f"the buttons {other!r} and {button!r} are both on {pins[button]}")
    return pins, readings


def _tick_ms(value: object) -> float | None:
    text = str(value).strip().lower()
    if text == "loop":
        return None
    found = re.fullmatch(r"(\d+(?:\.\d+)?) *(ms|s)", text)
    if not found or not float(found[1]):
        raise BadInput(f'tick must be "loop" or a time such as "20 ms", not {value!r}')
    return float(found[1]) * (1000 if found[2] == "s" else 1)


def _analog(pin: str, value: object) -> tuple[int, int | str]:
    channel = int(fields.choice(pin, [f"a{channel}" for channel in range(8)], "analog pin")[1])
    if isinstance(value, str) and not value.isdigit():
        return channel, fields.choice(value, ("seed",), f"value of {pin.upper()}")
    return channel, fields.whole(value, range(1024), f"the reading of {pin.upper()}")
