"""A verdict in words and pictures, for a terminal or a test's failure message."""

import json
import shutil
import sys
from collections.abc import Iterator

import click
import numpy as np

from rig.core.screen import Screen
from rig.core.target import VIEWS
from rig.core.text import printable
from rig.core.trace import State, Trace
from rig.core.verdict import Verdict
from rig.report.blocks import draw, draw_mask
from rig.report.evidence import Evidence, actual_caption
from rig.report.figures import in_words
from rig.report.inputs import last_inputs

_RECENT_INPUTS = 4
_PICTURE_ROWS = 16
_CONTEXT = 6  # pixels shown around a difference, at the least


def print_verdict(name: str, verdict: Verdict, evidence: Evidence | None = None) -> None:
    click.echo(describe(name, verdict, evidence, colour=sys.stdout.isatty()))


def print_note(note: str) -> None:
    """For what belongs to no verdict. It goes to the error stream, as the other may hold JSON."""
    click.echo(printable(f"rig: note: {note}"), err=True)


def describe(name: str, verdict: Verdict, evidence: Evidence | None = None, *, colour: bool = False) -> str:
    failure = verdict.failure
    word = verdict.word.upper()
    word = click.style(word, fg="red" if failure else "green", bold=True) if colour else word
    details = [f"  {line}" for detail in _details(verdict, evidence) for line in printable(detail).split("\n")]
    if not failure:
        compared = f"{verdict.screens} screens" if verdict.screens else "and no screen was compared"
        return "\n".join([f"{word} {printable(name)}: {verdict.trace.ticks} ticks, {compared}", *details])
    lines = [f"{word} {printable(name)}, tick {failure.tick}: {printable(failure.message)}"]
    if failure.expected and failure.actual and failure.expected != failure.actual:
        lines += side_by_side(failure.expected, failure.actual, ("expected", actual_caption(failure)), colour)
    elif failure.expected and failure.status == 1:
        lines += _framed({"screen": _picture(failure.expected, colour)}, colour)
    return "\n".join(lines + details)


def print_screen(caption: str, screen: Screen) -> None:
    colour = sys.stdout.isatty()
    click.echo("\n".join(_framed({caption: _picture(screen, colour)}, colour)))


def print_moment(tick: int, screen: Screen | None, state: State) -> None:
    if screen:
        print_screen(f"tick {tick}", screen)
    for name, value in state.items():
        click.echo(printable(f"  {name}: {json.dumps(value, default=list)}"))


def _details(verdict: Verdict, evidence: Evidence | None) -> Iterator[str]:
    failure = verdict.failure
    yield f"on: {verdict.origin}"
    yield f"observed: {'; '.join(f'{view} ({VIEWS[view]})' for view in verdict.observed) or 'nothing'}"
    if measured := in_words(verdict.measurements):
        yield f"measured: {measured}"
    if failure:
        yield f"last good tick: {'none' if verdict.last_good_tick is None else verdict.last_good_tick}"
        yield f"inputs before: {_recent_inputs(verdict.trace, failure.tick)}"
    yield from (f"known bug at tick {bug.tick}: {bug.message}" for bug in verdict.known_bugs)
    yield from (f"note: {note}" for note in verdict.notes)
    if evidence:
        yield from (f"picture: {path}" for path in (evidence.picture, evidence.photo) if path)
        if evidence.trouble:
            yield f"note: {evidence.trouble}"
        if evidence.trace and evidence.trace.name not in evidence.command:
            yield f"trace: {evidence.trace}"
        if evidence.command:
            yield f"replay: {evidence.command}"


def _recent_inputs(trace: Trace, tick: int) -> str:
    return ", ".join(f"tick {at} {words}" for at, words in last_inputs(trace, tick, _RECENT_INPUTS)) or "none"


def _picture(screen: Screen, colour: bool) -> list[str]:
    return draw(screen.rgb(), shutil.get_terminal_size().columns - 4, 2 * _PICTURE_ROWS, colour=colour)


def side_by_side(expected: Screen, actual: Screen, captions: tuple[str, str], colour: bool) -> list[str]:
    """Expected, actual and difference, around the region that differs."""
    if (expected.width, expected.height) != (actual.width, actual.height):
        return []
    wrong = expected.differences(actual)
    if not wrong.any() and actual.unreadable is not None:
        wrong = actual.unreadable
    if not wrong.any():
        return []
    columns = max((shutil.get_terminal_size().columns - 2) // 3 - 3, 16)
    down, across = np.nonzero(wrong)
    rows = _around(down.min(), down.max(), _PICTURE_ROWS, expected.height)
    region = rows, _around(across.min(), across.max(), columns, expected.width)
    pictures = {
        captions[0]: draw(expected.rgb()[region], columns, _PICTURE_ROWS, colour=colour),
        captions[1]: draw(actual.rgb()[region], columns, _PICTURE_ROWS, colour=colour),
        "difference": draw_mask(wrong[region], columns, _PICTURE_ROWS),
    }
    shown = f"  x {region[1].start}..{region[1].stop - 1}, y {rows.start}..{rows.stop - 1}:"
    return [shown, *_framed(pictures, colour)]


def _around(first: int, last: int, least: int, limit: int) -> slice:
    size = min(max(last - first + 1 + 2 * _CONTEXT, least), limit)
    start = max(min((first + last + 1 - size) // 2, limit - size), 0)
    return slice(start, start + size)


def _framed(pictures: dict[str, list[str]], colour: bool) -> list[str]:
    height, boxes = max(map(len, pictures.values())), []
    for title, lines in pictures.items():
        used = len(click.unstyle(lines[0]))
        width = max(used, len(title))
        lines = [line + " " * (width - used) for line in lines] + [" " * width] * (height - len(lines))
        if colour and title == "difference":
            lines = [click.style(line, fg="red") for line in lines]
        boxes.append([f"┌{title:─<{width}}┐", *(f"│{line}│" for line in lines), f"└{'─' * width}┘"])
    return ["  " + " ".join(row) for row in zip(*boxes, strict=True)]
