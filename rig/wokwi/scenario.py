"""Reads a scenario: the steps of a Wokwi test."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from rig.core import fields
from rig.core.errors import BadInput, CannotRun, unknown

MAX_BYTES = 1 << 20
MAX_SECONDS = 3600  # of one delay

_UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
_NOT_SUPPORTED = ("touch", "touch-press", "touch-move", "touch-release", "expect-chip-output")


@dataclass(frozen=True)
class Delay:
    seconds: float


@dataclass(frozen=True)
class SetControl:
    part: str
    control: str
    value: float


@dataclass(frozen=True)
class WaitSerial:
    text: str


@dataclass(frozen=True)
class WriteSerial:
    data: bytes


@dataclass(frozen=True)
class ExpectPin:
    part: str
    pin: str
    value: int


@dataclass(frozen=True)
class TakeScreenshot:
    part: str
    save_to: Path | None
    compare_with: Path | None


Action = Delay | SetControl | WaitSerial | WriteSerial | ExpectPin | TakeScreenshot


@dataclass(frozen=True)
class Step:
    place: str  # for messages
    action: Action


def read_scenario(path: Path) -> list[Step]:
    with fields.at(path):
        try:
            value = yaml.load(fields.read_file(path, MAX_BYTES), _Loader)
        except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
            raise BadInput(f"is not valid YAML: {' '.join(str(error).split())}") from None
        top = fields.table(value, "a scenario")
        if top.get("version") != "1":
            raise BadInput(f"its version must be 1, not {top.get('version')!r:.40}")
        entries = [entry for entry in fields.typed(top.get("steps"), list, "steps") if entry]
        if not entries:
            raise BadInput("has no steps, so it checks nothing")
        return [_step(entry, f"step {number}", path.parent) for number, entry in enumerate(entries, 1)]


class _Loader(yaml.BaseLoader):
    """Every value is kept as the text that was written: PyYAML would read 12:30 as 750, and ON as true.

    Aliases are refused, since a few of them can stand for gigabytes.
    """

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise BadInput(f"line {self.line + 1}: aliases are not supported; write the steps out")
        return super().compose_node(parent, index)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        """As a step with its dash left out would otherwise replace the one before it."""
        fields.named((str(key.value), None) for key, _ in node.value)
        return super().construct_mapping(node, deep)


def _step(entry: object, place: str, folder: Path) -> Step:
    with fields.at(place):
        table = fields.table(entry, "a step")
        name = table.pop("name", None)
        for key in table:
            if key in _NOT_SUPPORTED:
                raise CannotRun(f"{place}: Tickrig has no step {key!r}")
            if key not in _READERS:
                raise unknown("step", key, _READERS)
        if len(table) != 1:
            raise BadInput(f"it must do one thing, not {len(table)}; start each with a dash")
        [(key, value)] = table.items()
        with fields.at(key):
            return Step(f"{place} ({name or key})", _READERS[key](value, folder))


def _text(value: object, what: str) -> str:
    return fields.typed(value, str, what)


def _number(value: object) -> object:
    """The number that some text stands for. Anything else is left as it is, for the caller's error to show."""
    text = str(value).lower()
    if text in ("false", "true"):
        return int(text == "true")
    if re.fullmatch(r"[-+]?[0-9]{1,18}|0x[0-9a-f]{1,16}", text):
        return int(text, 16 if "x" in text else 10)
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    return value


def _delay(value: object, folder: Path) -> Delay:
    found = re.fullmatch(r"(\d+(?:\.\d*)?)\s*(ns|us|ms|s)|0", str(value).strip().lower())
    if not found:
        raise BadInput(f"{value!r:.40} is not a time with its unit, such as 500ms")
    if (seconds := float(found[1]) * _UNITS[found[2]] if found[1] else 0) > MAX_SECONDS:
        raise BadInput(f"{value!r:.40} is past the limit of {MAX_SECONDS} s")
    return Delay(seconds)


def _set_control(value: object, folder: Path) -> SetControl:
    table = fields.table(value, "it", ("part-id", "name", "control", "value"))
    if not isinstance(number := _number(table.get("value")), int | float):
        raise BadInput(f"value must be a number, not {number!r:.40}")
    control = fields.name(table.get("name", table.get("control")), "the control's name")
    return SetControl(_text(table.get("part-id"), "part-id"), control, number)


def _wait_serial(value: object, folder: Path) -> WaitSerial:
    if not (text := _text(value, "what it waits for")):
        raise BadInput("it waits for nothing")
    return WaitSerial(text)


def _write_serial(value: object, folder: Path) -> WriteSerial:
    if isinstance(value, list):
        return WriteSerial(bytes(fields.whole(_number(byte), range(256), "a byte") for byte in value))
    if not (text := _text(value, "what it writes")):
        raise BadInput("it writes nothing")
    return WriteSerial(text.encode(errors="replace"))


def _expect_pin(value: object, folder: Path) -> ExpectPin:
    table = fields.table(value, "it", ("part-id", "name", "pin", "value", "expected"))  # Wokwi's docs have the last
    pin = _text(table.get("name", table.get("pin")), "the pin's name")
    level = fields.whole(_number(table.get("value", table.get("expected"))), range(2), "value")
    return ExpectPin(_text(table.get("part-id"), "part-id"), pin, level)


def _take_screenshot(value: object, folder: Path) -> TakeScreenshot:
    table = fields.table(value, "it", ("part-id", "save-to", "compare-with"))
    save_to, compare_with = (
        folder / fields.file_name(table[key], key).replace("\\", "/") if key in table else None
        for key in ("save-to", "compare-with")
    )
    if not (save_to or compare_with):
        raise BadInput("it needs save-to or compare-with")
    if save_to and not (save_to.suffix.lower() == ".png" and save_to.resolve().is_relative_to(folder.resolve())):
        raise BadInput("save-to must be a .png file in or below the scenario's folder")
    return TakeScreenshot(_text(table.get("part-id"), "part-id"), save_to, compare_with)


_READERS: Mapping[str, Callable[[object, Path], Action]] = {
    "delay": _delay,
    "set-control": _set_control,
    "wait-serial": _wait_serial,
    "write-serial": _write_serial,
    "expect-pin": _expect_pin,
    "take-screenshot": _take_screenshot,
}
