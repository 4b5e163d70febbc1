"""The colours that a camera has to tell apart in a game."""

import math
import random
from collections.abc import Iterable
from itertools import islice

from PIL import Image

from rig.camera.palette import MAX_COLOURS
from rig.core.capture import load_trace
from rig.core.errors import CannotSee
from rig.core.model import ModelTarget
from rig.core.screen import Format, Screen
from rig.core.session import screens_of
from rig.core.target import Target
from rig.core.trace import SUFFIX, Trace
from rig.link.pattern import Colour
from rig.project.games import Project

MONO: tuple[Colour, ...] = ((0, 0, 0), (255, 255, 255))

_APART = 128
_SPANS = 100  # of random play
_SCREENS = 60  # from the start of each trace


def colours_in(screen: Screen) -> set[Colour]:
    counted = Image.fromarray(screen.rgb()).getcolors(MAX_COLOURS)
    return _few_enough(None if counted is None else {colour for _, colour in counted})  # type: ignore[misc]


def game_colours(project: Project, board: Target) -> tuple[Colour, ...]:
    """Those seen in the suite and in random play, on the model if there is one, from the darkest to the brightest."""
    game = project.game
    if game.format is Format.MONO:
        return MONO
    rng = random.Random(0)
    spans = [
        (frozenset(name for name in game.buttons if rng.random() < 0.2), rng.randint(1, 20)) for _ in range(_SPANS)
    ]
    traces = [Trace(game.name, 0).with_spans(spans), *map(load_trace, sorted(project.config.suite.glob(f"*{SUFFIX}")))]
    source, colours = ModelTarget(game) if game.model else board, set[Colour]()
    for trace in traces:
        for _, screen in islice(screens_of(game, trace, source), _SCREENS):
            colours |= colours_in(screen)
    # Patterns need a dark and a bright colour, but one too like the game's own would make both unreadable.
    colours |= {end for end in MONO if all(math.dist(end, colour) > _APART for colour in colours)}
    return by_brightness(_few_enough(colours))


def by_brightness(colours: Iterable[Colour]) -> tuple[Colour, ...]:
    return tuple(sorted(colours, key=lambda colour: (sum(colour), colour)))


def _few_enough(colours: set[Colour] | None) -> set[Colour]:
    if colours is None or len(colours) > MAX_COLOURS:
        raise CannotSee(f"the game has more than {MAX_COLOURS} colours, which a camera cannot tell apart")
    return colours
