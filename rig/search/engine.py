"""One worker's search: go back to a state that was kept, make some moves, and keep what is new."""

from collections.abc import Iterator
from itertools import count
from random import Random

from rig.core.capabilities import Covered, optional
from rig.search.archive import Archive, Shares
from rig.search.exchange import Exchange, News
from rig.search.feedback import Feedback, Promises
from rig.search.inputs import any_seed
from rig.search.plan import Discovery, Novelty, Plan, Run
from rig.search.station import Station
from rig.search.tactics import Outing, Shape, Tactics
from rig.search.tree import Node, Tree
from rig.search.walker import Observation, Walker
from rig.search.workers import Going

_MOVES_AFTER_NEW_CODE = 2
# The promise of revising the way to a loop that got a little further, and if it did so because of a revision.
_MAY_CLIMB, _CLIMBED = 30, 100
_TELLING = {Novelty.CODE: 0.0, Novelty.COUNT: 1.0, Novelty.VALUE: 4.0}  # promises that count as a gain, and are shared


class Search:
    def __init__(self, plan: Plan, station: Station, exchange: Exchange | None = None) -> None:
        self.plan, self.station, self.target = plan, station, station.target
        self.lane = exchange.lane if exchange else 0  # which worker this is
        self._exchange, self._random = exchange, Random(f"search {plan.seed}/{self.lane}")
        covered: Covered | None = optional(station.target, Covered)
        self._feedback = Feedback(covered.edges_at(plan.goals) if covered else ())
        self._tree, self._walker = Tree(), Walker(station, plan.start)
        self._tactics = Tactics(station, plan.start, self._tree, self._random)
        self._shares = Shares(self._tactics.shares)
        self._archives = {tactic: Archive(self._tactics.interests(tactic)) for tactic in self._tactics.shares}
        self._discoveries: list[Discovery] = []
        self._gains = 0

    @property
    def uses_snapshots(self) -> bool:
        return self._walker.has_snapshots

    def runs(self, going: Going) -> Iterator[Run]:
        """Until `going` says to stop. The target may be used for other things between two runs."""
        while going():
            yield self._next(going)
            for news in self._exchange.trade(self._walker.work, going) if self._exchange else ():
                node = self._tree.below(self._tree.root(news.path.seed), news.path.moves)
                node.revised = news.revised
                self._keep(node, self._feedback.judge(news.observation()))
            self._feedback.new_edges.clear()

    def _next(self, going: Going) -> Run:
        if not (ready := [tactic for tactic, archive in self._archives.items() if archive]):
            is_first = not (self.lane or self._walker.work)
            seed = self.plan.start.seed if is_first else any_seed(self.station.game.seeds, self._random)
            return self._run(self._tactics.begin(seed), going)
        tactic = self._shares.next(ready)
        node, novelty, tries, rank = self._archives[tactic].choose()
        run = self._run(tactic(node, tries), going)
        self._archives[tactic].shares.charge(novelty, run.work, self._gains, rank)
        # A survey's worth shows only at its end, when it comes to the one state in which a button does something new.
        self._shares.charge(tactic, run.work, None if tactic == self._tactics.survey else self._gains, rank)
        return run

    def _run(self, outing: Outing, going: Going) -> Run:
        walker = self._walker
        ticks, work = walker.ticks, walker.work
        self._discoveries, self._gains = [], 0
        if outing.start.parent is None and not walker.knows(outing.start):
            self._consider(walker.boot(outing.start))
            arrived = True
        else:
            arrived = walker.go_to(outing.start, going)
        compared = walker.session.screens if walker.has_snapshots and outing.start.parent else 0
        if arrived:
            # Where the way here had to be replayed, go on for as long again.
            self._walk(outing, walker.work if walker.has_snapshots else 2 * walker.work - work, going)
        session = walker.session
        verdict = session.verdict()
        if session.failure:
            for node in walker.node.lineage():
                node.setbacks += 1
                if node is outing.start or not arrived:
                    break
        self.station.recover(session)
        screens = max(verdict.screens - compared, 0)
        edges, discoveries = frozenset(self._feedback.new_edges), tuple(self._discoveries)
        return Run(verdict, walker.ticks - ticks, screens, walker.work - work, edges, discoveries)

    def _walk(self, outing: Outing, least_work: int, going: Going) -> None:
        walker, length = self._walker, outing.length
        for made, move in zip(count(1), outing.moves):
            if walker.session.stopped or not going() or (made > length and walker.work >= least_work):
                return
            if outing.shape is Shape.FAN and made > 1 and not walker.go_to(outing.start, going):
                return
            node = self._tree.below(walker.node, [move])
            node.revised = made if outing.shape is Shape.REVISION else node.revised
            if Novelty.CODE in self._consider(walker.step(node, going)):
                length = max(length, made + _MOVES_AFTER_NEW_CODE)

    def _consider(self, seen: Observation) -> Promises:
        """Keep the state that the walker stands in, if there is anything new about it."""
        walker, promises = self._walker, self._feedback.judge(seen)
        if walker.session.stopped or not promises:
            return {}
        node, session = walker.node, walker.session
        self._keep(node, promises)
        walker.remember()
        self._discoveries.append(Discovery(session.trace(), seen.screen, frozenset(promises), walker.reached))
        if any(promises.get(novelty, 0) > least for novelty, least in _TELLING.items()):
            self._gains += 1
            if seen.move.serial:
                self._tactics.typist.praise(seen.move.serial)
            if self._exchange:
                self._exchange.tell(News.of(node, seen))
        return promises

    def _keep(self, node: Node, promises: Promises) -> None:
        for tactic, archive in self._archives.items():
            archive.keep(node, _to_revise(node, promises) if tactic == self._tactics.revise else promises)


def _to_revise(node: Node, promises: Promises) -> Promises:
    """A press that ran new code, or took a loop further, may have been judging the presses before it."""
    if node.move.held and promises.get(Novelty.COUNT, 0) > 1:
        return {Novelty.COUNT: _CLIMBED if node.revised > 1 else _MAY_CLIMB}
    if node.move.held and promises.get(Novelty.CODE, 0) >= 1:
        return {**promises, Novelty.CODE: promises[Novelty.CODE] * _MAY_CLIMB / 3}
    return promises
