"""The ways to carry on from a state. Each says where to start, and gives moves for as long as they are wanted."""

from collections.abc import Callable, Iterator, Mapping
from enum import Enum, auto
from functools import partial
from itertools import chain, combinations, islice, repeat
from random import Random
from typing import NamedTuple

from rig.core.capabilities import HasMemory, Rebootable, SerialInput, Settable, optional
from rig.core.game import hooks_of
from rig.core.trace import NONE, Held, Trace
from rig.search.inputs import Typist, about, any_seed, any_value
from rig.search.plan import Novelty
from rig.search.presses import TAPS, more_of_the_same, presser, roaming
from rig.search.station import Station
from rig.search.tree import Move, Node, Tree

_MOST_PAIRS = 28  # which are all those of eight buttons
_VALUES_FOR_A_PRESS = 6
_FURTHEST_BACK = 16  # moves
_MOST_OTHERS = 8  # buttons that are tried in the place of each
_LONGEST_RUN, _FIRST_ROAM = 300, 60  # moves
_SECONDS_A_BYTE, _STREAM_TIMEOUT = 10 / 9600, 1.1  # at the slowest usual rate; and Arduino's wait for more
_FIRST_WAITS = tuple(Move(seconds=seconds) for seconds in (0.05, 0.3, 3))
_GLANCE, _GLANCES, _FIRST_GLANCES = Move(seconds=0.05), 30, 120


class Shape(Enum):
    CHAIN = auto()  # one move after another
    FAN = auto()  # each move from the same state
    REVISION = auto()  # a chain that was made before, but for one of its first moves
    LEG = auto()  # a chain that may be carried on from its end


class Outing(NamedTuple):
    start: Node
    moves: Iterator[Move]
    length: int  # how many of them to make, unless they lead to something new
    shape: Shape = Shape.CHAIN
    guarded: int | None = None  # a measure of progress. It ends if that falls


Tactic = Callable[[Node, int], Outing]  # it is also given how often it has been tried on that state

_USUAL = {Novelty.CODE: 3, Novelty.VALUE: 2, Novelty.COUNT: 1, Novelty.SCREEN: 2, Novelty.STATE: 0.7, Novelty.GOAL: 5}
_FOR_ROAMING = {Novelty.CODE: 3, Novelty.SCREEN: 3, Novelty.VALUE: 2, Novelty.GOAL: 3}
_FOR_EACH_SCREEN = {Novelty.CODE: 1, Novelty.SCREEN: 1, Novelty.GOAL: 1}
_FOR_REVISING = {Novelty.COUNT: 0.5, Novelty.CODE: 1.5, Novelty.STATE: 0.2, Novelty.GOAL: 3}


class Tactics:
    """`shares` has those that this circuit, target and model allow, each with its share of the work."""

    def __init__(self, station: Station, start: Trace, tree: Tree, random: Random) -> None:
        game, self._tree, self._random = station.game, tree, random
        self._seeds, self._singles = game.seeds, [frozenset([name]) for name in game.buttons]
        self.buttons, self._presser = game.buttons, partial(presser, game.buttons, random)
        self.revisions_at_a_time = _FURTHEST_BACK * min(max(len(game.buttons) - 1, 1), _MOST_OTHERS)  # of one state
        hooks = hooks_of(game.new_model(start.seed, start.settings)) if game.model else None

        def can(kind: Callable[..., object], hook: object) -> bool:
            return bool(hook or not hooks) and all(optional(side, kind) for side in station.sides())

        memory: HasMemory | None = optional(station.target, HasMemory)
        self.typist = Typist(memory.constants() if memory else b"")
        self._controls = list(game.controls.items()) if can(Settable, hooks and hooks.set) else []
        types = can(SerialInput, hooks and hooks.receive) and station.project.config.board.has_serial
        reboots = can(Rebootable, hooks and hooks.reboot)
        shares: dict[Tactic, float] = {
            self.tap: 3 * bool(self._singles),
            self.chord: 1.0 * (len(self._singles) > 1),
            self.play: 1.5,
            self.roam: 4,
            self.revise: 1.0,
            self.turn: 3 * bool(self._controls),
            self.type: types * (0.8 if self._singles else 4),
            self.linger: 1,
            self.watch: 1.0 * bool(memory),
            self.reboot: 0.6 * reboots,
            self.hold_at_boot: 0.1 * reboots * bool(self._singles),
            self.reseed: 0.2 * (len(self._seeds) > 1),
        }
        self.shares = {tactic: share for tactic, share in shares.items() if share}

    def interests(self, tactic: Tactic) -> Mapping[Novelty, float]:
        """The shares of its work that go to the states that were kept for each reason."""
        special: dict[Tactic, Mapping[Novelty, float]] = {
            self.revise: _FOR_REVISING,
            self.roam: _FOR_ROAMING,
            self.chord: _FOR_EACH_SCREEN,
            self.watch: _FOR_EACH_SCREEN,
        }
        return special.get(tactic, _USUAL)

    def openings(self, seed: int) -> list[Outing]:
        """Watch, if there is RAM to see. Then wait, press every button in turn, and roam."""
        root = self._tree.root(seed)
        moves = [*_FIRST_WAITS, *(Move(button, *size) for size in TAPS[1:] for button in self._singles)]
        presses = Outing(root, chain(moves, roaming(self.buttons, self._random, even=True)), len(moves) + _FIRST_ROAM)
        return [self.watch(root, 0), presses] if self.watch in self.shares else [presses]

    def survey(self, node: Node, tries: int) -> Outing:
        """One tap of each button, and so in time of each button in each state of a menu."""
        size = self._random.choice(TAPS) if tries else self._tap_size(node)
        return Outing(node, (Move(button, *size) for button in self._singles), len(self._singles), Shape.FAN)

    def tap(self, node: Node, tries: int) -> Outing:
        """A state's first try is a survey, and later ones go further."""
        random = self._random
        if not tries or random.random() < 0.2:
            return self.survey(node, tries)
        size = self._tap_size(node) if tries % 2 else random.choice(TAPS)
        press = self._presser(chords=0.1)
        if random.random() < 0.1:
            return Outing(node, repeat(Move(press(), *size)), round(about(4, _LONGEST_RUN, random)))
        return Outing(node, (Move(press(), *size) for _ in repeat(None)), self._length(tries))

    def play(self, node: Node, tries: int) -> Outing:
        """As in a game: holds, chords and waits, at a pace of its own."""
        random = self._random
        press, pace = self._presser(chords=random.choice([0, 0.2, 0.5])), about(0.2, 2, random)
        size, taps = self._tap_size(node), random.choice([0, 0.3, 0.7])

        def moves() -> Iterator[Move]:
            while True:
                seconds = about(pace / 5, pace, random)
                if random.random() < 0.15 or not self._singles:
                    yield Move(seconds=seconds)
                elif random.random() < taps:
                    yield Move(press(), *size)
                else:
                    yield Move(press(), seconds, random.choice([None, size[1]]))

        return Outing(node, moves(), 2 + self._length(tries))

    def roam(self, node: Node, tries: int) -> Outing:
        """Press on for a long while, which gets through title screens and stretches where nothing is new."""
        length = round(about(_LONGEST_RUN / 15, _LONGEST_RUN / 3, self._random))
        if self._random.random() < 0.4:
            return Outing(node, more_of_the_same(node, self.buttons, self._random), length)
        return Outing(node, roaming(self.buttons, self._random, even=self._random.random() < 0.5), length)

    def chord(self, node: Node, tries: int) -> Outing:
        """Each pair of buttons, as for a hidden screen."""
        pairs = self._pairs()
        return Outing(node, (Move(pair, *TAPS[1 + tries % 2]) for pair in pairs), len(pairs), Shape.FAN)

    def revise(self, node: Node, tries: int) -> Outing:
        """Change one earlier move and repeat those after it, as for a code that is checked only once it is whole."""
        random, size = self._random, self._tap_size(node)
        steps = [step for step in islice(node.lineage(), 2 * _FURTHEST_BACK) if step.parent and not step.move.is_wait]
        if not steps:
            return self.play(node, tries)
        reach = min(len(steps), _FURTHEST_BACK)
        back = 1 + (tries + node.depth) % reach
        if is_next := node.revised > 1 and random.random() < 0.7:  # a change helped, so the next to matter follows it
            back = max(min(node.revised, len(steps)) - round(about(0.6, 3, random)), 1)
        start, old = steps[back - 1].parent, steps[back - 1].move
        assert start
        moves, at = list(node.path().moves[start.depth :]), 0
        if tries < self.revisions_at_a_time or random.random() < 0.5:  # plain taps are cheaper, and each counts once
            moves = [tap for move in moves for tap in self._as_taps(move, size)]
            at = random.randrange(len(self._as_taps(old, size)))  # any button of a chord
        if old.value or old.serial:
            moves[at] = self._turn() if old.value else self._line()
        elif others := [button for button in self._singles if button != moves[at].held]:
            moves[at] = moves[at]._replace(
                held=random.choice(others) if is_next else others[tries // reach % len(others)]
            )
        else:
            moves[at] = old._replace(seconds=about(0.05, 3, random))
        return Outing(start, iter(moves), len(moves), Shape.REVISION)

    def turn(self, node: Node, tries: int) -> Outing:
        """The press that led here may have looked at the value, so it is often made again."""
        if node.move.held and not node.move.reboot and self._random.random() < 0.5:
            moves = (move for _ in repeat(None) for move in (self._turn(), node.move))
            return Outing(node, moves, 2 * _VALUES_FOR_A_PRESS)
        return self._among_taps(node, tries, self._turn)

    def type(self, node: Node, tries: int) -> Outing:
        return self._among_taps(node, tries, self._line)

    def watch(self, node: Node, tries: int) -> Outing:
        """Many short waits, which show the bytes that change by themselves: those of an animation, say."""
        return Outing(node, repeat(_GLANCE), _GLANCES if node.parent else _FIRST_GLANCES)

    def linger(self, node: Node, tries: int) -> Outing:
        """Wait for a time-out, or hold on for a long press. The longer the state has been known, the longer."""
        random = self._random
        seconds = about(1, min(4 + 8 * tries, 90), random)
        if self._singles and random.random() < 0.5:
            return Outing(node, iter([Move(self._presser(chords=0.3)(), min(seconds, 11), TAPS[-1][1])]), 1)
        return Outing(node, repeat(Move(seconds=seconds / 3)), 3)

    def reboot(self, node: Node, tries: int) -> Outing:
        """And play on, with whatever was saved."""
        held = self._presser(chords=0.6)() if self._random.random() < 0.2 else NONE
        play = self.play(node, tries)
        return Outing(node, chain([Move(held, 0.3, 0.3, reboot=True)], play.moves), 1 + play.length)

    def hold_at_boot(self, node: Node, tries: int) -> Outing:
        """Each button, and each pair, as for a factory reset."""
        holds = [*self._singles, *self._pairs()]
        return Outing(node, (Move(held, 0.3, 0.1, reboot=True) for held in holds), len(holds), Shape.FAN)

    def reseed(self, node: Node, tries: int) -> Outing:
        """Make the first of the same moves with another seed."""
        moves = node.path().moves[: round(about(4, _LONGEST_RUN, self._random))]
        root = self._tree.root(any_seed(self._seeds, self._random))
        return Outing(root, chain(moves, self.play(node, tries).moves), len(moves) + 1)

    def _among_taps(self, node: Node, tries: int, make: Callable[[], Move]) -> Outing:
        random, press, size = self._random, self._presser(chords=0), self._tap_size(node)
        taps = random.choice([0, 0.5]) * bool(self._singles)
        rest = (Move(press(), *size) if random.random() < taps else make() for _ in repeat(None))
        return Outing(node, chain([make()], rest), self._length(tries) + bool(taps))

    def _pairs(self) -> list[Held]:
        pairs = [frozenset(pair) for pair in combinations(self.buttons, 2)]
        return self._random.sample(pairs, min(len(pairs), _MOST_PAIRS))

    def _as_taps(self, move: Move, size: tuple[float, float]) -> list[Move]:
        if move.value or move.serial or move.reboot:
            return [move]
        return [Move(button, *size) for button in self._singles if button <= move.held]

    def _turn(self) -> Move:
        name, control = self._random.choice(self._controls)
        return Move(seconds=about(0.05, 2.5, self._random), value=(name, any_value(control, self._random)))

    def _line(self) -> Move:
        line = self.typist.line(self._random)
        wait = _STREAM_TIMEOUT if self._random.random() < 0.1 else 0.03
        return Move(seconds=len(line) * _SECONDS_A_BYTE + wait, serial=line)

    def _tap_size(self, node: Node) -> tuple[float, float]:
        """That of the last tap on the way here, since it seems to have worked."""
        sizes = ((step.move.seconds, step.move.rest) for step in islice(node.lineage(), _FURTHEST_BACK))
        return next((tap for size in sizes for tap in TAPS[1:] if tap == size), TAPS[1])

    def _length(self, tries: int) -> int:
        """A state that has often been tried needs a longer run to get anywhere new."""
        return round(about(1, min(4 + 4 * tries, _LONGEST_RUN // 4), self._random))
