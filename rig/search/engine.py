"""One worker's search: go back to a state that was kept, make some moves, and keep what is new."""

from collections.abc import Iterator
from functools import partial
from random import Random

from rig.core.capabilities import Covered, optional
from rig.search.archive import Promises
from rig.search.exchange import Exchange, News
from rig.search.feedback import Feedback
from rig.search.inputs import any_seed
from rig.search.plan import Discovery, Novelty, Plan, Run
from rig.search.progress import Progress, heights
from rig.search.schedule import Outcome, Schedule, Tally
from rig.search.station import Station
from rig.search.tactics import Outing, Shape, Tactics
from rig.search.tree import Node, Tree
from rig.search.walker import Observation, Walker
from rig.search.workers import Going

_MOVES_AFTER_NEW_CODE = 2
_MOVES_BETWEEN_SNAPSHOTS = 8  # of states that promise little. Few of them are returned to, and those by replaying
_TELLING = {Novelty.CODE: 0.0, Novelty.COUNT: 1.0, Novelty.VALUE: 4.0}  # promises that count as a gain, and are shared


class Search:
    def __init__(self, plan: Plan, station: Station, exchange: Exchange | None = None) -> None:
        self.plan, self.station, self.target = plan, station, station.target
        self.lane = exchange.lane if exchange else 0  # which worker this is
        self._exchange, self._random = exchange, Random(f"search {plan.seed}/{self.lane}")
        covered: Covered | None = optional(station.target, Covered)
        self._feedback, self._progress = Feedback(covered.edges_at(plan.goals) if covered else ()), Progress()
        self._tree, self._walker = Tree(), Walker(station, plan.start)
        self._tactics = Tactics(station, plan.start, self._tree, self._random)
        self._schedule = Schedule(self._tactics, self._feedback, self._progress, self._walker.variables, self._random)
        self._openings: list[Outing] = []

    @property
    def uses_snapshots(self) -> bool:
        return self._walker.has_snapshots

    @property
    def is_opening(self) -> bool:
        """Whether it has yet to make the run that presses every button."""
        return bool(self._openings)

    def runs(self, going: Going) -> Iterator[Run]:
        """Until `going` says to stop. The target may be used for other things between two runs."""
        while going():
            yield self._next(going)
            for news in self._exchange.trade(self._walker.work, going) if self._exchange else ():
                node = self._tree.below(self._tree.root(news.path.seed), news.path.moves)
                node.revised = news.revised
                self._schedule.keep(node, self._judge(news.observation(), node))
            self._feedback.new_edges.clear()

    def _next(self, going: Going) -> Run:
        if not (self._openings or self._schedule.has_states):
            is_first = not (self.lane or self._walker.work)
            seed = self.plan.start.seed if is_first else any_seed(self.station.game.seeds, self._random)
            self._openings = self._tactics.openings(seed)
        if self._openings:
            return self._run(self._openings.pop(0), going).run
        return self._schedule.take_turn(partial(self._run, going=going))

    def _run(self, outing: Outing, going: Going) -> Outcome:
        walker, tally = self._walker, Tally()
        ticks, work = walker.ticks, walker.work
        if outing.start.parent is None and not walker.knows(outing.start):
            self._consider(walker.boot(outing.start), tally)
            arrived = True
        else:
            arrived = walker.go_to(outing.start, going)
        compared = walker.session.screens if walker.has_snapshots and outing.start.parent else 0
        if arrived:
            # Where the way here had to be replayed, go on for as long again.
            self._walk(outing, walker.work if walker.has_snapshots else 2 * walker.work - work, tally, going)
        session = walker.session
        tally.is_setback |= session.stopped
        if outing.shape is Shape.LEG and not tally.is_setback:
            walker.remember()
        verdict = session.verdict()
        if session.failure:
            for node in walker.node.lineage():
                node.setbacks += 1
                if node is outing.start or not arrived:
                    break
        self.station.recover(session)
        screens, edges = max(verdict.screens - compared, 0), frozenset(self._feedback.new_edges)
        run = Run(verdict, walker.ticks - ticks, screens, walker.work - work, edges, tuple(tally.discoveries))
        return Outcome(run, tally, walker.node)

    def _walk(self, outing: Outing, least_work: int, tally: Tally, going: Going) -> None:
        walker, length = self._walker, outing.length
        for made, move in enumerate(walker.while_running(outing.moves), 1):
            if not going() or (made > length and walker.work >= least_work):
                return
            if outing.shape is Shape.FAN and made > 1 and not walker.go_to(outing.start, going):
                return
            node = self._tree.below(walker.node, [move])
            node.revised = made if outing.shape is Shape.REVISION else node.revised
            seen = walker.step(node, going)
            if Novelty.CODE in self._consider(seen, tally):
                length = max(length, made + _MOVES_AFTER_NEW_CODE)
            if outing.guarded is not None and _has_fallen(outing.guarded, seen):
                tally.is_setback = True
                return

    def _consider(self, seen: Observation, tally: Tally) -> Promises:
        """Keep the state that the walker stands in, if there is anything new about it."""
        walker, node = self._walker, self._walker.node
        promises = self._judge(seen, node)
        if walker.session.stopped:
            return {}
        is_telling = any(promises.get(novelty, 0) > least for novelty, least in _TELLING.items())
        if self._exchange and (is_telling or self._progress.holds_a_record(node)):
            self._exchange.tell(News.of(node, seen))
        if not promises:
            return {}
        self._schedule.keep(node, promises)
        tally.kept += 1
        if is_telling or node.depth % _MOVES_BETWEEN_SNAPSHOTS == 0:
            walker.remember()
        if self.plan.reports_discoveries and promises.keys() - {Novelty.STATE}:
            tick, chase = walker.session.tick, self._schedule.climber.proven_chase
            tally.discoveries.append(
                Discovery(node.path(), tick, seen.screen, frozenset(promises), walker.reached, chase)
            )
        if is_telling:
            tally.gains += max(promises.get(Novelty.CODE, 0), 1)
            if seen.move.serial:
                self._tactics.typist.praise(seen.move.serial)
        return promises

    def _judge(self, seen: Observation, node: Node) -> Promises:
        if seen.before and seen.after and not seen.move.reboot:
            self._progress.learn(seen.before, seen.after, node)
        return self._feedback.judge(seen, node)


def _has_fallen(measure: int, seen: Observation) -> bool:
    return bool(seen.after and heights(seen.after)[measure] < heights(seen.before)[measure])
