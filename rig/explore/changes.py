"""Replays the suite that is there, and gathers what the firmware now shows in place of what was recorded."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rig.core import fields, names
from rig.core.capture import Capture, load_trace
from rig.core.output import write_new, write_output
from rig.core.screen import Screen
from rig.core.session import Moment
from rig.core.verdict import Kind
from rig.core.verify import capture_for
from rig.explore.tour import Tour, take_tour
from rig.search.station import Station

MOST_SHOWN = 12  # differences of each capture

_GRAIN = 16  # pixels: differences that lie in the same squares of this side are shown once


class Difference(NamedTuple):
    tick: int
    message: str
    old: Screen | None
    new: Screen | None


@dataclass
class Differences:
    """An observer of a session."""

    count: int = 0
    examples: dict[object, Difference] = field(default_factory=dict)

    def __call__(self, moment: Moment) -> None:
        if not (failure := moment.failure):
            return
        self.count += 1
        old, new = failure.expected, failure.actual
        place: object = failure.message
        if old and new and failure.subject != "events" and (old.width, old.height) == (new.width, new.height):
            pixels = np.argwhere(old.differences(new))
            place = np.unique(pixels // _GRAIN, axis=0).tobytes()
        if len(self.examples) < MOST_SHOWN:
            self.examples.setdefault(place, Difference(moment.tick, failure.message, old, new))


@dataclass
class Replayed:
    """One test of the suite."""

    path: Path
    tour: Tour
    differences: Differences
    fresh: Path | None  # a capture of what the target shows now, if that may take the old one's place

    @property
    def has_changed(self) -> bool:
        """Whether it fails only because the screens or the events are others. A crash is never just a change."""
        failure = self.tour.verdict.failure
        return bool(self.fresh and failure and failure.kind is Kind.MISMATCH)

    def accept(self, keep_in: Path) -> Path:
        """Replace the capture, and return where the old one now is."""
        assert self.fresh
        kept = write_new(keep_in, self.path.stem, f"{self.path.suffix}.bak", self.path.read_bytes())
        write_output(self.path, self.fresh.read_bytes(), force=True)
        return kept


def tests_in(suite: Path) -> list[Path]:
    """Its traces and captures. A trace with a capture beside it is that capture's."""
    found = (path for path in sorted(suite.rglob("*")) if names.is_well_named(path) and path.is_file())
    return list(dict.fromkeys(capture_for(path) or path for path in found))


def replay_suite(station: Station, suite: Path, scratch: Path) -> Iterator[Replayed]:
    for number, path in enumerate(tests_in(suite)):
        trace, fresh, differences = load_trace(path), scratch / f"replayed-{number}", Differences()
        if trace.game != station.game.name:
            continue
        with fields.at(path):
            station.game.check(trace)
        if station.game.model or not capture_for(path):
            yield Replayed(path, take_tour(station, trace, fresh), differences, None)
            continue
        with Capture(path) as capture:
            tour = take_tour(station, trace, fresh, capture, differences)
            is_alike = capture.recorded_on.kind == station.target.origin.kind  # a board's is worth more than ours
        yield Replayed(path, tour, differences, fresh if is_alike else None)
