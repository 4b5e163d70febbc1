"""A trace is the input of one run: the seed, the settings, and what is pressed, set and typed on which tick."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from rig.core import fields
from rig.core.errors import BadInput
from rig.core.output import write_output

Held = frozenset[str]
Span = tuple[Held, int]  # buttons, and for how many ticks they are held
Settings = Mapping[str, Any]
State = Mapping[str, Any]
Values = Mapping[str, float]  # by control

NONE: Held = frozenset()
VERSIONS = (1, 2)
MAX_TICKS = 100_000_000
MAX_BYTES = 64 << 20
SEEDS = range(1 << 32)
SUFFIX = ".trace.json"

_KEYS_OF_VERSION_1 = ("version", "description", "game", "seed", "ticks", "settings", "breaks", "expect", "buttons")
_KEYS = (*_KEYS_OF_VERSION_1, "eeprom", "millis", "values", "serial", "reboots")
_ROW_SHAPES: dict[type, str] = {list: "[…]", dict: "{…}", str: '"…"'}


class Preload(NamedTuple):
    """How a board stands before it is switched on."""

    eeprom: bytes = b""  # from address 0; the rest is blank
    millis: int = 0  # where Arduino's clock starts
    values: Values = MappingProxyType({})


class Step(NamedTuple):
    """Some ticks of a trace, with what is given to the board just before the first."""

    held: Held
    end: int  # the last tick
    values: Values
    serial: bytes | None
    is_boot: bool  # then it is one tick long


@dataclass(frozen=True)
class Trace:
    """The input of one run, with the fields of docs/traces.md. It is checked against its game when it is played.

    >>> list(Trace("uno", ticks=10, buttons=((4, frozenset({"up"})),)).spans())
    [(frozenset(), 3), (frozenset({'up'}), 7)]
    """

    game: str
    ticks: int
    seed: int = 0
    settings: Settings = field(default_factory=dict)
    buttons: tuple[tuple[int, Held], ...] = ()  # everything held from that tick on
    description: str = ""
    expect: tuple[tuple[int, State], ...] = ()  # fields of the model's state at the end of that tick
    breaks: str | None = None  # the rule of fairness that this trace was kept to show
    values: tuple[tuple[int, Values], ...] = ()  # controls that are moved just before that tick, which may be 0
    serial: tuple[tuple[int, bytes], ...] = ()  # sent to the firmware just before that tick
    reboots: tuple[int, ...] = ()  # ticks that are a boot, like tick 0
    eeprom: bytes = b""
    millis: int = 0

    @property
    def preload(self) -> Preload:
        return Preload(self.eeprom, self.millis, self.values[0][1] if self.values and not self.values[0][0] else {})

    @property
    def has_only_buttons(self) -> bool:
        return not (self.values or self.serial or self.reboots or self.eeprom or self.millis)

    def spans(self) -> Iterator[Span]:
        """Ticks 1 to `ticks`, as stretches over which the same buttons are held."""
        held, since = NONE, 1
        for tick, buttons in self.buttons:
            if tick > self.ticks:
                break
            if tick > since:
                yield held, tick - since
            held, since = buttons, tick
        if since <= self.ticks:
            yield held, self.ticks + 1 - since

    def _stretches(self, start: int, stops: Iterable[int]) -> Iterator[tuple[Held, int]]:
        """The spans after tick `start`, each as its buttons and its last tick, cut so that every stop ends one."""
        due, end = sorted((stop for stop in stops if stop > start), reverse=True), 0
        for held, ticks in self.spans():
            end += ticks
            while due and due[-1] <= end:
                if (stop := due.pop()) < end:
                    yield held, stop
            if end > start:
                yield held, end

    def steps(self, start: int = 0) -> Iterator[Step]:
        """All the input after tick `start`. Each tick of which something is expected ends a step."""
        values, serial, reboots = dict(self.values), dict(self.serial), set(self.reboots)
        stops = {*dict(self.expect), *reboots, *(tick - 1 for tick in (*values, *serial, *reboots))}
        for held, end in self._stretches(start, stops):
            yield Step(held, end, values.get(start + 1, {}), serial.get(start + 1), end in reboots)
            start = end

    def with_spans(self, spans: Iterable[Span]) -> Trace:
        """The same game, seed and settings with other buttons."""
        rows, last, tick = [], NONE, 0
        for held, ticks in spans:
            if ticks and held != last:
                rows.append((tick + 1, held))
                last = held
            tick += ticks
        return replace(self, buttons=tuple(rows)).cut(tick)

    def cut(self, tick: int) -> Trace:
        """This trace, ending at `tick`."""
        rows: dict[str, Any] = {
            key: tuple(row for row in getattr(self, key) if row[0] <= tick)
            for key in ("buttons", "expect", "values", "serial")
        }
        return replace(self, ticks=tick, reboots=tuple(at for at in self.reboots if at <= tick), **rows)

    @classmethod
    def from_json(cls, value: object) -> Trace:
        top = fields.table(value, "a trace", _KEYS)
        if top.get("version", 1) not in VERSIONS:
            version = fields.typed(top["version"], int, "version")
            raise BadInput(f"is a trace of version {version}; this Tickrig reads up to version {VERSIONS[-1]}")
        for key in ("game", "ticks"):
            if key not in top:
                raise BadInput(f"{key!r} is missing")
        ticks = fields.whole(top["ticks"], range(MAX_TICKS + 1), "ticks")
        buttons = _rows(top, "buttons", range(1, MAX_TICKS + 1), list)
        expect = _rows(top, "expect", range(ticks + 1), dict)
        values = _rows(top, "values", range(ticks + 1), dict)
        serial = _rows(top, "serial", range(1, ticks + 1), str)
        reboots = fields.typed(top.get("reboots", []), list, "reboots")
        return cls(
            game=fields.name(top["game"], "game"),
            ticks=ticks,
            seed=fields.typed(top.get("seed", 0), int, "seed"),
            settings=fields.table(top.get("settings", {}), "settings"),
            buttons=tuple((tick, held_from(names, tick)) for tick, names in buttons),
            description=fields.typed(top.get("description", ""), str, "description"),
            expect=tuple(expect),
            breaks=fields.name(top["breaks"], "breaks") if "breaks" in top else None,
            values=tuple((tick, fields.table(moved, f"values at tick {tick}")) for tick, moved in values),
            serial=tuple((tick, serial_bytes(text)) for tick, text in serial),
            reboots=tuple(sorted({fields.whole(tick, range(1, ticks + 1), "a reboot's tick") for tick in reboots})),
            eeprom=_hexadecimal(fields.typed(top.get("eeprom", ""), str, "eeprom")),
            millis=fields.whole(top.get("millis", 0), range(1 << 32), "millis"),
        )

    def to_json(self) -> dict[str, Any]:
        top: dict[str, Any] = {
            "version": None if self.has_only_buttons else VERSIONS[-1],
            "description": self.description,
            "game": self.game,
            "seed": self.seed,
            "ticks": self.ticks,
            "settings": dict(self.settings),
            "eeprom": self.eeprom.hex(),
            "millis": self.millis or None,
            "breaks": self.breaks,
            "expect": [[tick, dict(state)] for tick, state in self.expect],
            "buttons": [[tick, sorted(held)] for tick, held in self.buttons],
            "values": [[tick, dict(values)] for tick, values in self.values],
            "serial": [[tick, data.decode(errors="surrogateescape")] for tick, data in self.serial],
            "reboots": list(self.reboots),
        }
        return {key: value for key, value in top.items() if value or value == 0}

    def text(self) -> str:
        """JSON with one row to a line, so that it diffs well."""

        def layout(value: object) -> str:
            if isinstance(value, list):
                return "[\n" + ",\n".join(f"    {json.dumps(row)}" for row in value) + "\n  ]"
            return json.dumps(value, ensure_ascii=False)

        return "{\n" + ",\n".join(f'  "{key}": {layout(value)}' for key, value in self.to_json().items()) + "\n}\n"

    def save(self, path: Path) -> None:
        """Write it as JSON, replacing any file that is there."""
        write_output(path, self.text(), force=True)


def read_trace(path: Path) -> Trace:
    with fields.at(path):
        try:
            value = json.loads(fields.read_file(path, MAX_BYTES), object_pairs_hook=fields.named)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"is not valid JSON: {error}") from None
        return Trace.from_json(value)


def held_from(names: Iterable[object], tick: int) -> Held:
    return frozenset(fields.name(button, f"a button at tick {tick}") for button in names)


def serial_bytes(text: str) -> bytes:
    """As UTF-8. The characters U+DC80 to U+DCFF stand for the single bytes 80 to FF."""
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError as error:
        raise BadInput(f"serial: {text[error.start]!a} is not a character") from None


def _hexadecimal(digits: str) -> bytes:
    try:
        return bytes.fromhex(digits)
    except ValueError:
        raise BadInput('eeprom must be bytes in hexadecimal, such as "2a ff 00"') from None


def _rows(top: Mapping[str, Any], key: str, allowed: range, kind: type) -> Iterator[tuple[int, Any]]:
    """The `[tick, value]` rows under `key`, which must be in order."""
    last = -1
    for number, row in enumerate(fields.typed(top.get(key, []), list, key), 1):
        if row == []:
            continue
        place = f"{key} row {number}"
        if type(row) is not list or len(row) != 2:
            raise BadInput(f"{place} must be [tick, {_ROW_SHAPES[kind]}], not {row!r:.60}")
        tick = fields.whole(row[0], allowed, f"{place}: the tick")
        if tick <= last:
            raise BadInput(f"{place}: ticks are out of order: {tick} follows {last}")
        yield tick, fields.typed(row[1], kind, f"{place}: what follows the tick")
        last = tick
