"""A trace is the input of one run: the seed, the settings, and which buttons are held on which tick."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rig.core import fields
from rig.core.errors import BadInput

Held = frozenset[str]
Span = tuple[Held, int]  # buttons, and for how many ticks they are held
Settings = Mapping[str, Any]
State = Mapping[str, Any]

NONE: Held = frozenset()
VERSION = 1
MAX_TICKS = 100_000_000
MAX_BYTES = 64 << 20
SEEDS = range(1 << 32)
SUFFIX = ".trace.json"

_KEYS = ("version", "description", "game", "seed", "ticks", "settings", "breaks", "expect", "buttons")


@dataclass(frozen=True)
class Trace:
    game: str
    ticks: int
    seed: int = 0
    settings: Settings = field(default_factory=dict)
    buttons: tuple[tuple[int, Held], ...] = ()  # everything held from that tick on
    description: str = ""
    expect: tuple[tuple[int, State], ...] = ()  # fields of the model's state at the end of that tick
    breaks: str | None = None  # the rule of fairness that this trace was kept to show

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

    def with_spans(self, spans: Iterable[Span]) -> Trace:
        """The same game, seed and settings with other input."""
        rows, last, tick = [], NONE, 0
        for held, ticks in spans:
            if ticks and held != last:
                rows.append((tick + 1, held))
                last = held
            tick += ticks
        return replace(self, buttons=tuple(rows)).cut(tick)

    def cut(self, tick: int) -> Trace:
        """This trace, ending at `tick`."""
        buttons = tuple(row for row in self.buttons if row[0] <= tick)
        return replace(self, ticks=tick, buttons=buttons, expect=tuple(row for row in self.expect if row[0] <= tick))

    @classmethod
    def from_json(cls, value: object) -> Trace:
        top = fields.table(value, "a trace", _KEYS)
        if top.get("version", VERSION) != VERSION:
            raise BadInput(f"is a trace of version {top['version']!r}; this Tickrig reads version {VERSION}")
        for key in ("game", "ticks"):
            if key not in top:
                raise BadInput(f"{key!r} is missing")
        ticks = fields.whole(top["ticks"], range(MAX_TICKS + 1), "ticks")
        buttons = _rows(top, "buttons", range(1, MAX_TICKS + 1), list)
        expect = _rows(top, "expect", range(ticks + 1), dict)
        return cls(
            game=fields.name(top["game"], "game"),
            ticks=ticks,
            seed=fields.typed(top.get("seed", 0), int, "seed"),
            settings=fields.table(top.get("settings", {}), "settings"),
            buttons=tuple((tick, held_from(names, tick)) for tick, names in buttons),
            description=fields.typed(top.get("description", ""), str, "description"),
            expect=tuple(expect),
            breaks=fields.name(top["breaks"], "breaks") if "breaks" in top else None,
        )

    def to_json(self) -> dict[str, Any]:
        top = {
            "description": self.description,
            "game": self.game,
            "seed": self.seed,
            "ticks": self.ticks,
            "settings": dict(self.settings),
            "breaks": self.breaks,
            "expect": [[tick, dict(state)] for tick, state in self.expect],
            "buttons": [[tick, sorted(held)] for tick, held in self.buttons],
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
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.partial")
        partial.write_text(self.text(), encoding="utf-8", errors="backslashreplace")
        partial.replace(path)


def read_trace(path: Path) -> Trace:
    with fields.at(path):
        try:
            value = json.loads(fields.read_file(path, MAX_BYTES), object_pairs_hook=fields.named)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"is not valid JSON: {error}") from None
        return Trace.from_json(value)


def held_from(names: Iterable[object], tick: int) -> Held:
    return frozenset(fields.name(button, f"a button at tick {tick}") for button in names)


def _rows(top: Mapping[str, Any], key: str, allowed: range, kind: type) -> Iterator[tuple[int, Any]]:
    """The `[tick, value]` rows under `key`, which must be in order."""
    last = -1
    for number, row in enumerate(fields.typed(top.get(key, []), list, key), 1):
        if row == []:
            continue
        place = f"{key} row {number}"
        if type(row) is not list or len(row) != 2:
            raise BadInput(f"{place} must be [tick, {'[…]' if kind is list else '{…}'}], not {row!r:.60}")
        tick = fields.whole(row[0], allowed, f"{place}: the tick")
        if tick <= last:
            raise BadInput(f"{place}: ticks are out of order: {tick} follows {last}")
        yield tick, fields.typed(row[1], kind, f"{place}: what follows the tick")
        last = tick
