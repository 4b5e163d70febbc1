"""Which input leads from one kind of screen to another, laid out as a tree from the screen at power-on."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rig.core.screen import Screen
from rig.core.trace import NONE, Trace
from rig.explore.tour import Tour
from rig.search.screens import ScreenKinds

POWER_ON = -1  # stands for the kind of screen before the first

_WAIT = "wait"
_REACTION_SECONDS = 0.4  # a screen that comes later than this after the last input came by itself
_MOST_LABELS = 3
_LONGEST_LABEL = 18


@dataclass
class Place:
    """A kind of screen. `column` and `row` say where it is drawn."""

    screen: Screen
    test: Path  # the one that shows it soonest
    tick: int
    number: int = 0
    column: int = 0
    row: int = 0
    parent: "Place | None" = None
    label: str = "power on"  # of the way from its parent
    exits: "list[tuple[str, Place]]" = field(default_factory=list)  # to places that are not its children


def map_screens(kinds: ScreenKinds, tours: Mapping[Path, Tour]) -> list[Place]:
    places: dict[int, Place] = {}
    ways: dict[int, dict[int, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for path, tour in tours.items() if kinds.examples else ():
        inputs, last = _inputs(tour.trace), POWER_ON
        ticks, reaction = sorted(inputs), _REACTION_SECONDS * tour.trace.ticks / (tour.seconds or 1)
        for tick, small in tour.screens:
            if (kind := kinds.kind_of(small)) != last:
                latest = ticks[index - 1] if (index := bisect_right(ticks, tick)) else None
                ways[last][kind][inputs[latest] if latest and tick - latest <= reaction + 1 else _WAIT] += 1
                last = kind
            if kind not in places or tick < places[kind].tick:
                places[kind] = Place(kinds.examples[kind], path, tick)
    return _lay_out(places, ways)


def _inputs(trace: Trace) -> dict[int, str]:
    """Words for what is pressed, set or typed on each tick."""
    words, before = {}, NONE
    for tick, held in trace.buttons:
        if held - before:
            words[tick] = "+".join(sorted(held))
        before = held
    words |= {tick: f"set {', '.join(values)}" for tick, values in trace.values}
    words |= {tick: f"type {data.decode(errors='replace').strip()}"[:_LONGEST_LABEL] for tick, data in trace.serial}
    return words | dict.fromkeys(trace.reboots, "reboot")


def _lay_out(places: Mapping[int, Place], ways: Mapping[int, Mapping[int, Counter[str]]]) -> list[Place]:
    """Breadth first, so that the arrows show the shortest way to each screen."""
    children: dict[int, list[int]] = defaultdict(list)
    order = [POWER_ON]
    for kind in order:
        for other, labels in ways.get(kind, {}).items():
            label = _label(labels)
            if other in order:
                places[kind].exits.append((label, places[other]))
                continue
            order.append(other)
            children[kind].append(other)
            place = places[other]
            place.number = len(order) - 1
            if kind != POWER_ON:
                place.parent, place.label, place.column = places[kind], label, places[kind].column + 1

    def put(kind: int, row: int) -> int:
        """Returns the first row that is free below it."""
        if kind != POWER_ON:
            places[kind].row = row
        for child in children[kind]:
            row = put(child, row)
        return row if children[kind] else row + 1

    put(POWER_ON, 0)
    return [places[kind] for kind in order[1:]]


def _label(labels: Counter[str]) -> str:
    """A screen that comes by itself half the time is not due to whatever was pressed in the other half."""
    if 2 * labels[_WAIT] >= labels.total():
        return _WAIT
    return " / ".join([label for label, _ in labels.most_common() if label != _WAIT][:_MOST_LABELS])
