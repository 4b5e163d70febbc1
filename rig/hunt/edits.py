"""Ways to make a trace simpler. An edit of spans takes a place and a size, and gives the lists worth trying."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rig.core.controls import Controls
from rig.core.trace import NONE, Span, Trace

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


def with_spans(trace: Trace, spans: Spans) -> Trace:
    """Values, serial input and reboots that come after the ticks which were taken out move up with the presses."""
    if trace.has_only_buttons:
        return trace.with_spans(spans)
    same, old = 0, list(trace.spans())
    for (held, ticks), (other, others) in zip(old, spans, strict=False):
        same += min(ticks, others) if held == other else 0
        if (held, ticks) != (other, others):
            break
    return _close_up(trace, same, trace.ticks - sum(ticks for _, ticks in spans)).with_spans(spans)


def skip_ticks(trace: Trace) -> Iterator[Trace]:
    """Halve the time before each value, line or reboot."""
    ticks = sorted({0, *(tick for tick, _ in (*trace.values, *trace.serial, *trace.buttons)), *trace.reboots})
    for last, tick in pairwise(ticks) if not trace.has_only_buttons else ():
        if gap := (tick - last) // 2:
            buttons = tuple((at - gap if at >= tick else at, held) for at, held in trace.buttons)
            yield replace(_close_up(trace, last, gap), buttons=buttons, ticks=trace.ticks - gap)


def retype(trace: Trace) -> Iterator[Trace]:
    """Leave out a part of something that is typed."""
    for row, (tick, data) in enumerate(trace.serial):
        count = len(data)
        while count := count // 2:
            for at in range(0, len(data), count):
                less = (tick, data[:at] + data[at + count :])
                yield replace(trace, serial=(*trace.serial[:row], less, *trace.serial[row + 1 :]))


def round_values(trace: Trace, controls: Controls) -> Iterator[Trace]:
    for row, (tick, values) in enumerate(trace.values):
        for digits in range(3):
            rounded = {
                name: min(max(round(value, digits), controls[name].low), controls[name].high)
                for name, value in values.items()
            }
            if rounded != values:
                yield replace(trace, values=(*trace.values[:row], (tick, rounded), *trace.values[row + 1 :]))


def _close_up(trace: Trace, kept: int, count: int) -> Trace:
    """All but the buttons, without the `count` ticks after tick `kept` and whatever was given on them."""

    def moved(tick: int) -> int | None:
        return tick if tick <= kept else tick - count if tick > kept + count else None

    return replace(
        trace,
        values=tuple((to, values) for tick, values in trace.values if (to := moved(tick)) is not None),
        serial=tuple((to, data) for tick, data in trace.serial if (to := moved(tick))),
        reboots=tuple(filter(None, map(moved, trace.reboots))),
    )


def _less(spans: Spans, at: int, ticks: int) -> Spans:
    return [*spans[:at], (spans[at][0], spans[at][1] - ticks), *spans[at + 1 :]]
