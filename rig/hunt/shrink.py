"""Cuts a failing trace down while it fails in the same way.

Editing alone does badly on a game, where a row less changes all that follows. So the players also play afresh, within
the ticks of the best trace so far, and the edits tidy what they find.
"""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from random import Random

from rig.core.errors import BadInput
from rig.core.model import model_screens
from rig.core.trace import Trace
from rig.core.verdict import Kind
from rig.hunt import edits
from rig.hunt.failures import Finding, size
from rig.hunt.players import Rota, fits
from rig.hunt.runner import Run, Runner
from rig.search.inputs import any_seed
from rig.search.workers import Going
from rig.targets.bench import Bench

Gains = Iterator[Finding]
Edit = Callable[[edits.Spans, int, int], edits.Edits]

MOST_GAMES_IN_VAIN = 4000
_ROOM_FOR_DEFAULTS = 50  # with fewer settings, a game may be this many times longer
_SCREENS_FOR_BEAT = 200


def failure_to_shrink(runner: Runner, trace: Trace) -> Finding:
    """How a trace fails. If nothing new goes wrong, a known bug will do."""
    found = runner.replay(trace, lambda: True).findings
    if not found:
        aside = " (its own `expect` is tied to its ticks, so that is not looked at)" if trace.expect else ""
        raise BadInput(f"does not fail with --on {runner.bench.on}{aside}, so there is nothing to shrink")
    return min(found, key=lambda one: (bool(one.known), one.signature.subject != trace.breaks))


def shrink(
    runner: Runner, finding: Finding, keep: Collection[str], seconds: float, going: Going = lambda: True
) -> Gains:
    """Ever smaller findings, each of them seen to fail on the runner's target. The settings in `keep` stay."""
    shrinker = _Shrinker(runner, finding, keep, going)
    end = time.monotonic() + seconds
    for stage, share in ((shrinker.cut, 0.15), (shrinker.play, 0.7), (shrinker.tidy, 1)):
        shrinker.end = (now := time.monotonic()) + (end - now) * share
        yield from stage()


class _Shrinker:
    def __init__(self, runner: Runner, finding: Finding, keep: Collection[str], going: Going) -> None:
        self.best, self.end = finding, 0.0
        self._runner, self._keep, self._going = runner, keep, going
        # A rule breaks in the model, so the model can sift the candidates, far faster than a device.
        self._scout = Runner(runner.project, Bench("model")) if finding.signature.kind is Kind.RULE else runner
        self._tried: set[int] = set()

    def going(self) -> bool:
        return time.monotonic() < self.end and self._going()

    def cut(self) -> Gains:
        """The boldest edits: they settle an easy case, and give the players a tighter limit."""
        for name in sorted(set(self.best.trace.settings).difference(self._keep)):
            settings = {key: value for key, value in self.best.trace.settings.items() if key != name}
            yield from self._try(replace(self.best.trace, settings=settings))
        yield from self._drop_other_inputs()
        for count in islice(_halves(len(self.best.trace.buttons) + 1), 4):
            yield from self._sweep(edits.delete, count)

    def play(self) -> Gains:
        game, random, trace = self._runner.game, Random(0), self.best.trace
        rota, in_vain = Rota(game, trace.seed, trace.settings), 0
        # With no model there is only the random player, which will not come upon what took a search to find.
        while self.going() and in_vain < (_patience(trace) if game.model else 0):
            seed = trace.seed if random.random() < 0.2 else any_seed(game.seeds, random)
            odds = random.choice([0, 0.5, 1])
            settings = {
                key: value for key, value in trace.settings.items() if key in self._keep or random.random() < odds
            }
            start, player = replace(trace, seed=seed, settings=settings), rota.next()
            in_vain += 1
            if not fits(game, start):
                continue
            most = trace.ticks if settings == trace.settings else (trace.ticks + 1) * _ROOM_FOR_DEFAULTS
            limit = most // random.choice([1, 1, 8])  # short games are cheap, and gain the most
            run = self._scout.play(start, player, Random(random.random()), self.going, limit=limit)
            rota.charge(player, run.work)
            for gain in self._judge(run):
                trace, in_vain = gain.trace, 0
                rota.favour(player)
                yield gain

    def tidy(self) -> Gains:
        """Every edit, until none gains anything."""
        last = None
        while self.best is not last and self.going():
            last = self.best
            yield from self._drop_other_inputs()
            yield from self._simplify_other_inputs()
            for count in _halves(len(last.trace.buttons) + 1):
                yield from self._sweep(edits.delete, count)
                yield from self._sweep(edits.flatten, count)
            yield from self._sweep(edits.release, 1)
            yield from self._sweep(edits.swap, 1)
            beat, longest = self._beat(), max((ticks for _, ticks in self.best.trace.spans()), default=0)
            for beats in _halves(longest // beat):
                yield from self._sweep(edits.shorten, beats * beat)
                yield from self._sweep(edits.cut_detour, beats * beat)
            for ticks in _halves(beat - 1):
                yield from self._sweep(edits.shorten, ticks)
            yield from self._try(replace(self.best.trace, seed=self._runner.game.seeds[0]))

    def _drop_other_inputs(self) -> Gains:
        for field in ("values", "serial", "reboots"):
            for count in _halves(len(getattr(self.best.trace, field))):
                for at in reversed(range(0, len(getattr(self.best.trace, field)), count)):
                    rows = getattr(self.best.trace, field)
                    yield from self._try(replace(self.best.trace, **{field: rows[:at] + rows[at + count :]}))

    def _simplify_other_inputs(self) -> Gains:
        for edit in (edits.retype, partial(edits.round_values, controls=self._runner.game.controls), edits.skip_ticks):
            while gain := next((gain for trace in edit(self.best.trace) for gain in self._try(trace)), None):
                yield gain

    def _sweep(self, edit: Edit, amount: int) -> Gains:
        """Try an edit all along the trace, staying wherever it gains."""
        at, stride = 0, amount if edit in (edits.delete, edits.flatten) else 1
        while self.going() and at < len(spans := list(self.best.trace.spans())):
            gain = next((gain for edited in edit(spans, at, amount) for gain in self._try_spans(edited)), None)
            if gain:
                yield gain
            else:
                at += stride

    def _try_spans(self, spans: edits.Spans) -> Gains:
        trace = self.best.trace
        shorter = edits.with_spans(trace, spans)
        # The failure may need time but no input, so the last buttons stay held for as long as could still be a gain.
        # A crash leaves no exact tick to cut the trace at, so there the edit must stand as it is.
        exact = self.best.signature.kind not in (Kind.LOST, Kind.FAULT)
        if size(shorter) < size(trace):
            yield from self._try(replace(shorter, ticks=trace.ticks) if exact else shorter)

    def _try(self, trace: Trace) -> Gains:
        key = hash(
            (
                trace.seed,
                tuple(trace.settings),
                trace.buttons,
                trace.ticks,
                trace.serial,
                trace.reboots,
                repr(trace.values),
            )
        )
        if key not in self._tried and self.going() and fits(self._runner.game, trace):
            self._tried.add(key)
            yield from self._judge(self._scout.replay(trace, self.going))

    def _judge(self, run: Run) -> Gains:
        """A gain must fail twice running, or luck could shrink an unsteady failure to nothing."""
        if (gain := self._gain(run)) and (gain := self._gain(self._runner.replay(gain.trace, self.going))):
            self.best = gain
            yield gain

    def _gain(self, run: Run) -> Finding | None:
        best = self.best
        return next(
            (one for one in run.findings if one.signature == best.signature and size(one.trace) < size(best.trace)),
            None,
        )

    def _beat(self) -> int:
        """The usual ticks between screens. Removing whole beats keeps later presses in time with the game."""
        game = self._runner.game
        if game.model is None or self.best.signature.kind is Kind.FAULT:
            return 1
        ticks = [tick for tick, _ in islice(model_screens(game, self.best.trace), _SCREENS_FOR_BEAT)]
        gaps = Counter(later - tick for tick, later in pairwise(ticks))
        return max(gaps, key=gaps.__getitem__, default=1)


def _patience(trace: Trace) -> int:
    """How many fresh games to play without a gain. A tiny trace has little to gain."""
    return min(15 * (len(trace.buttons) + len(trace.settings)) ** 3, MOST_GAMES_IN_VAIN)


def _halves(number: int) -> Iterator[int]:
    while number > 0:
        yield number
        number //= 2
