"""Reads `rig.toml`: a game's board, panel, buttons and model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rig.boards import BOARDS, Board
from rig.core import fields
from rig.core.errors import BadInput
from rig.core.measurements import Allowance, Budget, Limits
from rig.panels import PanelSpec, parse_panels
from rig.project.input_tables import parse_inputs

FILE_NAME = "rig.toml"

_KEYS = (
    *("name", "board", "clock", "firmware", "environment", "model", "suite"),
    *("tick", "start", "restarts", "allow", "budget"),
    *("panel", "buttons", "pressed", "resistors", "bounce", "analog", "parts", "diagram", "sounds"),
)
_FASTEST_AVR_MHZ = 20
_KEYS_FOR_SCENARIOS = ("name", "clock", "firmware", "environment", "restarts", "allow", "budget")


@dataclass(frozen=True)
class Config:
    """The content of one `rig.toml`. Its paths are relative to its folder."""

    folder: Path
    name: str
    firmware: Path
    suite: Path
    board: Board = BOARDS["uno"]
    environment: str | None = None  # of a platformio.ini
    model: str | None = None  # module:Class
    tick_ms: float | None = None  # a fixed slice of board time; None for one pass of the loop
    pass_ms: float | None = None  # on a host build, each pass of the loop takes exactly this long
    awaits_picture: bool = True  # with slices, tick 0 lasts until the first picture, and is not just the first slice
    panels: tuple[PanelSpec, ...] = (PanelSpec(),)
    buttons: Mapping[str, int | str] = field(default_factory=dict)  # a pin number, or a browser's key name
    readings: Mapping[str, int] = field(default_factory=dict)  # what a button on an analog input gives while held
    pressed_high: bool = False
    external_resistors: bool = False  # the buttons need no pull-ups inside the chip
    analog: Mapping[int, int | str] = field(default_factory=dict)  # by pin: a reading, or "seed"
    bounce: bool = False
    parts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by name; each part reads its own table
    sounds: tuple[str, ...] = ()  # the events that must be heard
    restarts: bool = False  # the firmware reboots itself on purpose
    limits: Limits = field(default_factory=Limits)

    @property
    def panel(self) -> PanelSpec:
        """For what can see only one: a camera, a waveform, or a board on a port."""
        if len(self.panels) != 1:
            raise BadInput(f"this needs one panel, and {self.folder / FILE_NAME} has {len(self.panels)}")
        return self.panels[0]


def read_config(path: Path, board: str | None = None) -> Config:
    """From a rig.toml, or from a Wokwi diagram, whose ticks are then those of its scenarios.

    `board` replaces the file's own.
    """
    chosen = {"board": board} if board else {}
    if path.suffix.lower() == ".json":
        return parse_config(_for_scenarios(path) | chosen, path.resolve().parent)
    with fields.at(path):
        return parse_config(fields.table(fields.read_toml(path), FILE_NAME) | chosen, path.resolve().parent)


def _for_scenarios(diagram: Path) -> dict[str, Any]:
    """A rig.toml beside the diagram gives what that cannot: the firmware, the limits, and parts of the user's own."""
    from rig.wokwi.player import TICK_MS
    from rig.wokwi.settings import firmware_keys
    from rig.wokwi.tables import translate

    own: dict[str, Any] = {}
    if (path := diagram.with_name(FILE_NAME)).is_file():
        read_config(path)
        own = fields.table(fields.read_toml(path), FILE_NAME)
    lacking = translate(diagram).lacking
    parts = {name: table for name, table in fields.table(own.get("parts", {}), "[parts]").items() if name in lacking}
    kept = {key: value for key, value in own.items() if key in _KEYS_FOR_SCENARIOS}
    firmware = {} if "firmware" in own else firmware_keys(diagram.parent)
    return {**firmware, **kept, "diagram": diagram.name, "parts": parts, "tick": f"{TICK_MS} ms", "start": "power-on"}


def _with_diagram(top: dict[str, Any], path: Path) -> dict[str, Any]:
    """What rig.toml says comes first. A part there stands for the diagram's part of the same name."""
    from rig.wokwi.tables import translate

    own = {key: fields.table(top.get(key, {}), f"[{key}]") for key in ("buttons", "analog", "parts")}
    tables = translate(path).whole(provided=own["parts"])
    return {**tables, **top, **{key: {**fields.table(tables[key], key), **own[key]} for key in own}}


def parse_config(value: Mapping[str, Any], folder: Path) -> Config:
    top = fields.table(value, FILE_NAME, _KEYS)
    if "diagram" in top:
        top = _with_diagram(top, folder / fields.file_name(top["diagram"], "diagram"))
    board = BOARDS[fields.choice(top.get("board", "uno"), BOARDS, "board")]
    if "clock" in top:
        board = _at_clock(board, top["clock"])
    if top.get("sounds") and not board.family.builds_for_host:
        raise BadInput(f"sounds are for an ESP32's I2S; to hear the {board.title}, add a buzzer under [parts]")
    top = {**board.built_in, **top}
    buttons, readings, analog = parse_inputs(top, board)
    parts = fields.table(top.get("parts", {}), "[parts]")
    resistors = fields.choice(top.get("resistors", "internal"), ("internal", "external"), "kind of resistors")
    tick = top.get("tick", "loop")
    if (paced := re.fullmatch(r"(?i)\s*loop at (.+)", str(tick))) and not board.family.builds_for_host:
        raise BadInput(f"tick = {tick!r} is for a host build of an ESP32 sketch, whose clock the rig makes")
    return Config(
        folder=folder,
        name=fields.name(top.get("name", folder.name), "name"),
        firmware=folder / fields.file_name(top.get("firmware", "."), "firmware"),
        suite=folder / fields.file_name(top.get("suite", "suite"), "suite"),
        board=board,
        environment=fields.typed(top["environment"], str, "environment") if "environment" in top else None,
        model=fields.typed(top["model"], str, "model") if "model" in top else None,
        tick_ms=None if paced else _tick_ms(tick),
        pass_ms=_tick_ms(paced[1]) if paced else None,
        awaits_picture=fields.choice(top.get("start", "picture"), ("picture", "power-on"), "start") == "picture",
        panels=parse_panels(top.get("panel", {}), board),
        buttons=buttons,
        readings=readings,
        pressed_high=fields.choice(top.get("pressed", "low"), ("low", "high"), "level of a pressed button") == "high",
        external_resistors=resistors == "external",
        analog=analog,
        bounce=fields.typed(top.get("bounce", False), bool, "bounce"),
        parts={name: fields.table(table, f"[parts.{name}]") for name, table in parts.items()},
        sounds=tuple(map(fields.name, fields.typed(top.get("sounds", []), list, "sounds"))),
        restarts=fields.typed(top.get("restarts", False), bool, "restarts"),
        limits=Limits(_allowances(top.get("allow", [])), _budget(top.get("budget", {}))),
    )


def _at_clock(board: Board, value: object) -> Board:
    found = re.fullmatch(r"(\d{1,2}(?:\.\d+)?) *mhz", str(value).strip().lower())
    if not board.family.emulates_chip:
        raise BadInput(f"clock is for AVR boards, and not for the {board.title}")
    if not found or not 1 <= float(found[1]) <= _FASTEST_AVR_MHZ:
        raise BadInput(f'clock must be from "1 MHz" to "{_FASTEST_AVR_MHZ} MHz", not {value!r:.40}')
    return replace(board, hz=round(float(found[1]) * 1e6))


def _allowances(value: object) -> frozenset[Allowance]:
    names = [value] if isinstance(value, str) else fields.typed(value, list, "allow")
    return frozenset(Allowance(fields.choice(name, list(map(str, Allowance)), "thing to allow")) for name in names)


def _budget(value: object) -> Budget:
    table = fields.table(value, "[budget]", ("frame_ms", "ram", "flash"))
    frame_ms = table.get("frame_ms")
    if frame_ms is not None and not (type(frame_ms) in (int, float) and frame_ms > 0):
        raise BadInput(f"frame_ms must be a number above 0, not {frame_ms!r:.60}")
    ram, flash = (
        fields.whole(table[key], range(1, 1 << 32), key) if key in table else None for key in ("ram", "flash")
    )
    return Budget(frame_ms, ram, flash)


def _tick_ms(value: object) -> float | None:
    text = str(value).strip().lower()
    if text == "loop":
        return None
    found = re.fullmatch(r"(\d+(?:\.\d+)?) *(ms|s)", text)
    if not found or not float(found[1]):
        raise BadInput(f'tick must be "loop" or a time such as "20 ms", not {value!r}')
    return float(found[1]) * (1000 if found[2] == "s" else 1)
