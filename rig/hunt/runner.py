"""Plays one game after another on a target, and goes on after the device has crashed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Self

from rig.core.capabilities import Settable, optional
from rig.core.errors import BadInput, RigError
from rig.core.game import Model, hooks_of, model_error
from rig.core.hooks import Rule
from rig.core.model import ModelTarget
from rig.core.session import Moment, Session
from rig.core.trace import MAX_TICKS, NONE, Held, Span, Trace
from rig.core.verdict import Verdict
from rig.hunt.failures import Finding, findings
from rig.hunt.players import RANDOM, players
from rig.project.games import Project
from rig.search.inputs import any_value
from rig.search.plan import Discovery
from rig.search.station import Station, blame_model
from rig.search.workers import Going
from rig.targets.bench import Bench

# Gives input. It yields often, and True after each piece of work.
Drive = Callable[[Session, Model | None], Iterator[bool]]

_MOST_SPANS = 20_000  # in one game, so that a player who never stops leaves the others their turn
_MOVE_ODDS = 0.3  # that the random player moves a knob or a sensor between two presses
_TICKS_AT_A_TIME = 64
_WORK_OF_A_BOOT = 20
_TICKS_PER_WORK = 30


@dataclass(frozen=True)
class Run:
    verdict: Verdict
    findings: list[Finding]
    reached: frozenset[str]  # situations
    work: int  # roughly in screens. It stands in for time, which would make a hunt unrepeatable
    ticks: int
    screens: int
    pressed: Held = NONE  # beside those of the verdict's trace
    edges: frozenset[int] = frozenset()  # of the firmware's code, that were reached for the first time
    discoveries: Sequence[Discovery] = ()


class Runner:
    """With `reference`, another build stands in for the model. With `station`, its open targets are used."""

    def __init__(
        self, project: Project, bench: Bench, reference: Bench | None = None, *, station: Station | None = None
    ) -> None:
        self.project, self.bench, self.game = project, bench, project.game
        self._station = station or Station(project, bench, reference)

    def play(
        self,
        start: Trace,
        player: str,
        random: Random,
        going: Going,
        *,
        limit: int = MAX_TICKS,
        spot: Iterable[str] = (),
    ) -> Run:
        """Let a player play for at most `limit` ticks, and look out for the situations named in `spot`."""

        def spans(model: Model | None) -> Iterator[Span]:
            buttons = set(self.game.buttons)
            for held, ticks in islice(players(self.game, model)[player](random), _MOST_SPANS):
                if not (buttons.issuperset(held) and isinstance(ticks, int) and ticks >= 0):
                    raise BadInput(f"the player {player!r} must yield a set of buttons and ticks, not {held, ticks}")
                yield frozenset(held), ticks

        def drive(session: Session, model: Model | None) -> Iterator[bool]:
            settable: Settable | None = optional(session.target, Settable)
            moves = player == RANDOM and settable and (not model or hooks_of(model).set)
            controls = list(self.game.controls.items()) if moves else []
            for worked in _holding(session, spans(model), limit):
                if worked and controls and random.random() < _MOVE_ODDS:
                    name, control = random.choice(controls)
                    session.set(name, any_value(control, random))
                yield worked

        return self._run(start, drive, going, set(spot))

    def replay(self, trace: Trace, going: Going, *, spot: Iterable[str] = ()) -> Run:
        def drive(session: Session, _: Model | None) -> Iterator[bool]:
            if trace.has_only_buttons:
                return _holding(session, trace.spans(), trace.ticks)
            return (True for _ in session.playing(replace(trace, expect=())))

        return self._run(trace, drive, going, set(spot))

    def close(self) -> None:
        self._station.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, start: Trace, drive: Drive, going: Going, spot: set[str]) -> Run:
        spotter = _Spotter()
        session = self._station.boot(start, [spotter] if spot else [])
        model = session.reference.model if isinstance(session.reference, ModelTarget) else None
        if spot:
            spotter.awaited = {name: check for name, check in hooks_of(model).situations.items() if name in spot}
        work = _WORK_OF_A_BOOT
        try:
            for worked in drive(session, model) if going() else ():
                work += worked
                if not going():
                    break
        except BadInput as error:
            blame_model(session, error)
        except (RigError, OSError):
            raise
        except Exception as error:  # from one of the model's hooks
            raise model_error(error) from error
        verdict = session.verdict()
        self._station.recover(session)
        found = findings(self.game, verdict)
        ticks = verdict.trace.ticks
        return Run(
            verdict, found, frozenset(spotter.reached), work + session.tick // _TICKS_PER_WORK, ticks, verdict.screens
        )


def _holding(session: Session, spans: Iterable[Span], limit: int) -> Iterator[bool]:
    for held, ticks in _in_pieces(spans):
        if session.stopped or session.tick >= limit:
            return
        for _ in session.holding(held, min(ticks, limit - session.tick)):
            yield False
        yield True


def _in_pieces(spans: Iterable[Span]) -> Iterator[Span]:
    """A target does not come back while its screen stays the same, so a long span could run far past the time."""
    for held, ticks in spans:
        for done in range(0, ticks or 1, _TICKS_AT_A_TIME):
            yield held, min(ticks - done, _TICKS_AT_A_TIME)


class _Spotter:
    """An observer that notes the situations that the model gets into."""

    def __init__(self) -> None:
        self.awaited: dict[str, Rule] = {}
        self.reached: list[str] = []
        self._tick, self._before = 0, {"held": NONE}

    def __call__(self, moment: Moment) -> None:
        before = self._before
        pressed = moment.held - before["held"] if moment.tick == self._tick + 1 else NONE
        self._tick, self._before = moment.tick, {**moment.state, "held": moment.held, "pressed": pressed}
        if not moment.failure:
            for name in [name for name, check in self.awaited.items() if check(before, self._before)]:
                self.reached.append(name)
                del self.awaited[name]
