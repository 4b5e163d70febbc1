"""Searches, and adds to the suite whatever it does not yet reach."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from rig.core.capabilities import Covered, Restorable, optional
from rig.core.capture import SUFFIX as CAPTURE
from rig.core.capture import Capture
from rig.core.output import write_new
from rig.core.session import replay
from rig.core.trace import NONE, SUFFIX, Trace
from rig.coverage import Coverage, LineMap, NoLines, line_map
from rig.explore.candidates import Candidates
from rig.explore.cover import Cover
from rig.explore.routes import Routes
from rig.explore.tour import Tour, take_tour
from rig.hunt.failures import findings
from rig.hunt.hunt import Hunt
from rig.search.station import Station

SEARCH_SHARE = 0.8  # of the time; the rest is for recording

_NAME = "explored"
_LEAST_SECONDS_TO_RECORD = 30
_TAIL_SECONDS = 1.0  # after a test's last move, in which what it did may come to be shown


@dataclass
class Exploration:
    """Call `search`, and then `write_suite`, which uses what there is even if the search was interrupted."""

    hunt: Hunt
    station: Station
    tours: dict[Path, Tour]  # of the suite's tests
    added: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lines: Coverage | None = None
    candidates: Candidates = field(default_factory=Candidates)
    cover: Cover = field(init=False)

    def search(self, progress: Callable[[], None] = lambda: None) -> None:
        self.hunt.explorer = self.candidates.add
        self.hunt.run(progress)

    def write_suite(self, scratch: Path) -> Cover:
        covered: Covered | None = optional(self.station.target, Covered)
        sources = self._line_map(covered)
        own = sum(1 << edge for edge in covered.edges_at(sources.written)) if covered and sources else -1
        self.cover = cover = Cover(self.candidates, own, self.hunt.ticks)
        for tour in self.tours.values():
            cover.count(tour)
        recordings = (scratch / f"new-{number}" for number in count())
        deadline = time.monotonic() + max(self.hunt.seconds / 2, _LEAST_SECONDS_TO_RECORD)
        for trace in Routes(self.station, self.hunt, cover, self.candidates.chase).traces():
            if time.monotonic() > deadline:
                self.notes.append("time ran out before all that was found had a test; run it again to add the rest")
                break
            self._add(trace, recordings)
        if not self.station.game.has_screen:
            self.notes.append(
                "there is no screen to compare, so these tests fail only if the firmware crashes or hangs"
            )
        if covered and sources:
            edges = (edge for edge, bit in enumerate(reversed(f"{cover.reached:b}")) if bit == "1")
            self.lines = Coverage()
            self.lines.add(sources.reached(covered.addresses_of(edges)))
        return cover

    def _line_map(self, covered: Covered | None) -> LineMap | None:
        project, bench = self.hunt.project, self.hunt.bench
        if not covered:
            self.notes.append(
                f"the {self.station.target.origin.kind} does not tell which code ran, so only screens count"
            )
            return None
        try:
            return line_map(project.config, bench.firmware_of(project))
        except NoLines as error:
            self.notes.append(str(error))
            return None

    def _add(self, trace: Trace, recordings: Iterator[Path]) -> None:
        """A test is kept only if it passes from a fresh boot, and reaches something new when it does."""
        trace = replace(trace, description=f"Written by rig explore with seed {self.hunt.seed}.")
        tail = round(1000 * _TAIL_SECONDS / (self.hunt.tick_ms or self.station.game.tick_ms)) or 1
        for attempt, recording in zip((trace.with_spans([*trace.spans(), (NONE, tail)]), trace), recordings):  # noqa: B905
            tour = take_tour(self.station, attempt, recording)
            for finding in findings(self.station.game, tour.verdict):
                self.hunt.add(finding)
            if not tour.verdict.failure:
                if self.cover.gains_by(tour) and self._repeats(attempt, recording):
                    self._save(tour, recording)
                return

    def _repeats(self, trace: Trace, recording: Path) -> bool:
        """An emulator always does the same again. A board or a browser may not."""
        if isinstance(self.station.target, Restorable) or self.station.game.model:
            return True
        with Capture(recording) as capture:
            failure = replay(self.station.game, trace, self.station.target, reference=capture).failure
        if failure:
            self.notes.append(f"a test was left out, as a second run of it differed at tick {failure.tick}")
        return not failure

    def _save(self, tour: Tour, recording: Path) -> None:
        """With a model, a trace is a whole test, and plain pytest would hold a capture to the model alone."""
        suite = self.hunt.project.config.suite
        suffix, data = (SUFFIX, tour.trace.text()) if self.station.game.model else (CAPTURE, recording.read_bytes())
        names = (f"{_NAME}-{number:02}" for number in count(1))
        path = write_new(suite, next(name for name in names if not any(suite.glob(f"{name}.*"))), suffix, data)
        self.added.append(path)
        self.tours[path] = tour
        self.cover.count(tour)
