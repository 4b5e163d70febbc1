"""What a search is given, and what it gives back."""

from dataclasses import dataclass
from enum import StrEnum

from rig.core.screen import Screen
from rig.core.trace import Trace
from rig.core.verdict import Verdict
from rig.project.games import Project
from rig.search.chase import Chase
from rig.search.station import Station
from rig.search.tree import Path
from rig.targets.bench import Bench


@dataclass(frozen=True)
class Plan:
    project: Project
    bench: Bench
    start: Trace  # the settings and the preload of every run
    seed: int = 0
    reference: Bench | None = None  # another build, to compare with in place of the model
    goals: frozenset[int] = frozenset()  # addresses in the firmware of `bench`, to steer towards
    station: type[Station] = Station  # what opens the targets, and starts each run
    reports_discoveries: bool = False


class Novelty(StrEnum):
    """A reason to keep a state."""

    CODE = "code"  # an edge was taken for the first time
    COUNT = "count"  # a loop went round more often than ever
    VALUE = "value"  # a variable took a new value
    SCREEN = "screen"  # a new kind of screen
    STATE = "state"  # a new combination of the variables that only input changes
    GOAL = "goal"  # any of those, by a move that ran code at or near a goal


@dataclass(frozen=True)
class Discovery:
    path: Path  # from power-on to the state that was kept
    ticks: int
    screen: Screen | None
    novelties: frozenset[Novelty]
    reached: int  # a bit for each edge that the whole path takes
    chase: Chase | None = None  # which this worker has learnt, and which has raised a score


@dataclass(frozen=True)
class Run:
    """The search went back to a state that it had kept, and made some moves."""

    verdict: Verdict  # its trace starts at power-on. A failure has yet to be confirmed by a fresh boot
    ticks: int  # that were run this time
    screens: int  # that were compared this time
    work: int  # about a microsecond each. It stands in for time, which would make a search unrepeatable
    edges: frozenset[int]  # that this worker had not known to be reachable
    discoveries: tuple[Discovery, ...]
