"""One worker's part of a hunt: game after game, each chosen by the seed alone."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from random import Random

from rig.core.errors import CannotRun
from rig.core.game import hooks_of
from rig.core.trace import MAX_TICKS, Trace
from rig.hunt.players import GENERAL, Rota, any_seed, fits, roll_call
from rig.hunt.runner import Going, Run, Runner
from rig.project.games import Project
from rig.targets.bench import Bench

_VARIED = 0.25  # the share of games with other settings
_TRIES_TO_VARY = 10
_SHORT_GAME = 300  # in work
_FEW_TICKS = 100


def search(
    project: Project, bench: Bench, base: Trace, seed: str, games: int | None, going: Going
) -> Iterator[Run | str]:
    """Each run, and notes for the user. The first note is empty, and says that the target is open."""
    with Runner(project, bench) as runner:
        yield ""
        searcher = _Searcher(runner, base, Random(seed), going)
        for _ in islice(count(), games):
            if not going():
                return
            yield searcher.next()


class _Searcher:
    def __init__(self, runner: Runner, base: Trace, random: Random, going: Going) -> None:
        self._runner, self._base, self._random, self._going = runner, base, random, going
        game = runner.game
        hooks = hooks_of(game.new_model(base.seed, base.settings) if game.model else None)
        self._variations = {name: values for name, values in hooks.variations.items() if name not in base.settings}
        self._awaited = set(hooks.situations)
        self._rota, self._scouts = Rota(game, base.seed, base.settings), Rota(game, base.seed, base.settings)
        self._played: set[str] = set()
        self._work = self._scouted = self._ticks = 0

    def next(self) -> Run | str:
        trace: Trace | None = None
        if not self._work:
            trace = self._start().with_spans(roll_call(self._runner.game.buttons))
        elif self._runner.bench.on != "model":
            trace = self._scout()
        run = self._runner.replay(trace, self._going, spot=self._awaited) if trace else self._play()
        if isinstance(run, Run):
            self._awaited -= run.reached
            self._work += run.work
            self._ticks += run.verdict.trace.ticks
        return run

    def _scout(self) -> Trace | None:
        """A device is slow, so look on the model for a game that reaches a new situation: hard at first, then less."""
        while self._awaited and self._scouted < min(30 * self._work, 20_000 + 2 * self._work) and self._going():
            player, model = self._scouts.next(), Runner(self._runner.project, Bench("model"))
            run = model.play(self._start(), player, Random(self._random.random()), self._going, spot=self._awaited)
            self._scouts.charge(player, run.work)
            self._scouted += run.work
            if run.reached and run.work <= _SHORT_GAME + self._work:  # a long one would take all of a short hunt
                return run.verdict.trace
        return None

    def _play(self) -> Run | str:
        player, plain = self._rota.next(), self._start()
        start = self._vary(plain) if player in self._played and self._random.random() < _VARIED else plain
        limit = _FEW_TICKS + self._ticks // 2 if player in GENERAL else MAX_TICKS  # no one game takes a short hunt
        random = Random(self._random.random())
        try:
            run = self._runner.play(start, player, random, self._going, limit=limit, spot=self._awaited)
        except CannotRun as error:
            if start.settings == plain.settings:
                raise
            self._variations = {}
            return f"settings were not varied, as the target refused them: {error}"
        self._rota.charge(player, run.work)
        self._played.add(player)
        return run

    def _start(self) -> Trace:
        return replace(self._base, seed=any_seed(self._runner.game.seeds, self._random))

    def _vary(self, start: Trace) -> Trace:
        random = self._random
        for _ in range(_TRIES_TO_VARY):
            changes = {name: random.choice(some) for name, some in self._variations.items() if random.random() < 0.5}
            if fits(self._runner.game, varied := replace(start, settings={**start.settings, **changes})):
                return varied
        return start
