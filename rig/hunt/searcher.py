"""One worker's part of a hunt: game after game, each chosen by the seed alone."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from random import Random

from rig.core.errors import CannotRun
from rig.core.game import hooks_of
from rig.core.trace import MAX_TICKS, NONE, Trace
from rig.hunt.failures import FailureSignature, Finding, findings, size
from rig.hunt.players import RANDOM, Rota, fits, roll_call
from rig.hunt.runner import Run, Runner
from rig.search.engine import Search
from rig.search.inputs import any_seed
from rig.search.workers import Going
from rig.targets.bench import Bench

_SEARCH = "the search"  # which takes its turn among the players
_VARIED = 0.25  # the share of games with other settings
_TRIES_TO_VARY = 10
_SHORT_GAME = 300  # in work
_FEW_TICKS = 100
_SEARCH_WORK_IN_A_GAME, _SEARCH_WORK_PER_WORK = 40_000, 400
_MUCH_SMALLER = 4  # times


def hunt_games(most_games: int | None, lanes: int, search: Search, going: Going) -> Iterator[Run | str]:
    """Each game, and notes for the user. The first note is empty, and says that the target is open."""
    yield ""
    searcher = _Searcher(search, going)
    for _ in islice(count(), most_games and len(range(search.lane, most_games, lanes))):
        if not going():
            return
        yield searcher.next()
        while searcher.notes:
            yield searcher.notes.pop()


class _Searcher:
    def __init__(self, search: Search, going: Going) -> None:
        self._explores = search.plan.reports_discoveries
        plan, game = search.plan, search.station.game
        self._runner = Runner(plan.project, plan.bench, station=search.station)
        self._search, self._runs, self._going = search, search.runs(going), going
        self._base = base = plan.start
        self._random = Random(f"{plan.seed}/{search.lane}")
        hooks = hooks_of(game.new_model(base.seed, base.settings) if game.model else None)
        self._variations = {name: values for name, values in hooks.variations.items() if name not in base.settings}
        self._awaited = set(hooks.situations)
        self._rota, self._scouts = Rota(game, base.seed, base.settings, _SEARCH), Rota(game, base.seed, base.settings)
        self._played: set[str] = set()
        self._work = self._scouted = self._ticks = 0
        self._smallest: dict[FailureSignature, int] = {}
        self.notes: list[str] = []

    def next(self) -> Run | str:
        trace: Trace | None = None
        if not (self._work or self._explores):
            trace = self._start().with_spans(roll_call(self._runner.game.buttons))
        elif self._runner.bench.on != "model" and not self._explores:
            trace = self._scout()
        run = self._runner.replay(trace, self._going, spot=self._awaited) if trace else self._play()
        if isinstance(run, Run):
            self._awaited -= run.reached
            self._work += run.work
            self._ticks += run.ticks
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
        player, plain = _SEARCH if self._explores or not self._runner.game.model else self._rota.next(), self._start()
        if player == _SEARCH:
            return self._search_a_while()
        start = self._vary(plain) if player in self._played and self._random.random() < _VARIED else plain
        limit = _FEW_TICKS + self._ticks // 2 if player == RANDOM else MAX_TICKS  # no one game takes a short hunt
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

    def _search_a_while(self) -> Run | str:
        """The search's runs are short, so several count as one game."""
        runs, found, work = [], [], 0
        for run in self._runs:
            runs.append(run)
            found += [sure for one in findings(self._runner.game, run.verdict) for sure in self._confirm(one)]
            work += run.work
            if found or (work >= _SEARCH_WORK_IN_A_GAME and not self._search.is_opening):
                break
        if not runs:
            return ""
        self._rota.charge(_SEARCH, work := sum(run.work for run in runs) // _SEARCH_WORK_PER_WORK)
        ticks, screens = sum(run.ticks for run in runs), sum(run.screens for run in runs)
        pressed = NONE.union(*{held for run in runs for _, held in run.verdict.trace.buttons})
        edges = frozenset(edge for run in runs for edge in run.edges)
        kept = [one for run in runs for one in run.discoveries]
        return Run(runs[-1].verdict, found, frozenset(), work, ticks, screens, pressed, edges, kept)

    def _confirm(self, finding: Finding) -> list[Finding]:
        """What was found from a snapshot counts only if a fresh boot shows it too."""
        if not self._search.uses_snapshots or finding.known:
            return [finding]
        cost, best = size(finding.trace)[0], self._smallest.get(finding.signature)
        if best is not None and cost * _MUCH_SMALLER > best:
            return []
        self._smallest[finding.signature] = cost
        found = self._runner.replay(finding.trace, lambda: True).findings
        if not found:
            del self._smallest[finding.signature]
            self.notes.append(f"a failure was left out, as it did not repeat from a fresh boot: {finding.signature}")
        return found

    def _start(self) -> Trace:
        return replace(self._base, seed=any_seed(self._runner.game.seeds, self._random))

    def _vary(self, start: Trace) -> Trace:
        random = self._random
        for _ in range(_TRIES_TO_VARY):
            changes = {name: random.choice(some) for name, some in self._variations.items() if random.random() < 0.5}
            if fits(self._runner.game, varied := replace(start, settings={**start.settings, **changes})):
                return varied
        return start
