"""Ways to make a list of spans simpler. Each edit takes a place and a size, and gives the lists worth trying."""

from collections.abc import Iterator

from rig.core.trace import NONE, Span

Spans = list[Span]
Edits = Iterator[Spans]

_NEAR = 4  # how many spans ahead a detour may end


def delete(spans: Spans, at: int, count: int) -> Edits:
    yield spans[:at] + spans[at + count :]


def flatten(spans: Spans, at: int, count: int) -> Edits:
    """Give a stretch the buttons of a neighbour, or none. What follows keeps its ticks, which a deletion would move."""
    ticks = sum(ticks for _, ticks in spans[at : at + count])
    for held in (spans[at - 1][0] if at else NONE, spans[min(at + count, len(spans) - 1)][0], NONE):
        yield [*spans[:at], (held, ticks), *spans[at + count :]]


def release(spans: Spans, at: int, _: int) -> Edits:
    """Let go of one button of several."""
    held, ticks = spans[at]
    for button in sorted(held):
        yield [*spans[:at], (held - {button}, ticks), *spans[at + 1 :]]


def swap(spans: Spans, at: int, _: int) -> Edits:
    """Reorder two spans so that they join their like. On a map, a staircase becomes one corner with the same end."""
    yield [*spans[:at], *reversed(spans[at : at + 2]), *spans[at + 2 :]]


def shorten(spans: Spans, at: int, ticks: int) -> Edits:
    if spans[at][1] >= ticks:
        yield _less(spans, at, ticks)


def cut_detour(spans: Spans, at: int, ticks: int) -> Edits:
    """Shorten two spans alike, in case one only undoes the other."""
    for shorter in shorten(spans, at, ticks):
        for back in range(at + 1, min(at + _NEAR + 1, len(spans))):
            yield from shorten(shorter, back, ticks)


def _less(spans: Spans, at: int, ticks: int) -> Spans:
    return [*spans[:at], (spans[at][0], spans[at][1] - ticks), *spans[at + 1 :]]
