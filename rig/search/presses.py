"""Makes up presses of buttons."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random

from rig.core.trace import NONE, Held
from rig.search.inputs import about
from rig.search.tree import Move, Node

# How long a tap is held and then let go, in seconds: for one tick, for a game's frame, and for a debounced button.
TAPS = ((0.0, 0.0), (0.04, 0.04), (0.1, 0.25))

_RECENT, _AGAIN = (1, 12), 0.75  # how many moves back are repeated, and the odds of each repeat
_STYLES, _MOVES_IN_A_STYLE = ((0.4, 0.1), (0.8, 0.9), (1.5, 0.3)), 25  # a pace, and the odds of a fleeting press
_FLEETING = 0.12  # of the presses while roaming last for one tick, and are then given time to show


def presser(buttons: Sequence[str], random: Random, chords: float) -> Callable[[], Held]:
    """It has its favourite buttons, as an even mix would undo its own presses and get nowhere."""
    weights = [random.random() ** 2 for _ in buttons]

    def press() -> Held:
        count = random.choice([2, 2, 3]) if random.random() < chords else 1
        return frozenset(random.choices(buttons, weights, k=count)) if buttons else NONE

    return press


def roaming(
    buttons: Sequence[str], random: Random, *, even: bool, pace: float = 0.4, fleeting: float = _FLEETING
) -> Iterator[Move]:
    """Endless presses of up to `pace` seconds: of every button alike if `even`, and else mostly of some."""
    favourite = presser(buttons, random, chords=0.25)
    while True:
        press = presser(buttons, random, chords=0.25) if even else favourite
        if random.random() < fleeting:
            yield Move(press(), 0, about(pace / 10, 2 * pace, random))
        else:
            yield Move(press(), about(pace / 10, pace, random), TAPS[1][1])


def free_play(buttons: Sequence[str], random: Random) -> Iterator[Move]:
    """Endless presses in changing styles: hurried or slow, held or fleeting."""
    while True:
        pace, fleeting = random.choice(_STYLES)
        yield from islice(roaming(buttons, random, even=True, pace=pace, fleeting=fleeting), _MOVES_IN_A_STYLE)


def more_of_the_same(node: Node, buttons: Sequence[str], random: Random) -> Iterator[Move]:
    """Mostly the last few presses on the way here, since what led to something new often leads on."""
    steps = islice(node.lineage(), round(about(*_RECENT, random)))
    recent = [Move(step.move.held, step.move.seconds, step.move.rest) for step in steps if step.move.held]
    for other in roaming(buttons, random, even=True):
        yield random.choice(recent) if recent and random.random() < _AGAIN else other
