"""The one comparer: is what was seen on a tick exactly what was expected?"""

import numpy as np

from rig.core.causes import QUARTER_TURN, likely_cause
from rig.core.lcd_text import text_difference
from rig.core.screen import Screen
from rig.core.target import VIEWS, Sight
from rig.core.verdict import Failure, Kind


def compare(tick: int, expected: Sight, seen: Sight) -> Failure | None:
    """Views are judged from RAM outwards, so a failure names the first link of the chain that broke."""
    screen = expected.screen
    if screen is not None:
        if not seen.views:
            return Failure(Kind.MISMATCH, tick, "the device has drawn nothing", "screen", screen)
        right = None
        for view, actual in seen.views.items():
            if not actual.shows(screen):
                return compare_screens(tick, screen, actual, view, right=right, photo=seen.photo)
            right = view
    if seen.events != expected.events:
        want, got = (", ".join(events) or "no event" for events in (expected.events, seen.events))
        return Failure(Kind.MISMATCH, tick, f"expected {want}, got {got}", "events", screen, seen.screen)
    return None


def grain_note(screen: Screen) -> str:
    """What a verdict has to say of a screen that was read only to the cell."""
    return f"the glass was judged to cells of {screen.cell} pixels: finer faults between dark shades may have passed"


def compare_screens(
    tick: int, expected: Screen, actual: Screen, view: str, *, right: str | None = None, photo: bytes | None = None
) -> Failure | None:
    """Judge one view. `right` is a view further in that matched. An unreadable pixel is never a pass."""

    def failure(kind: Kind, message: str) -> Failure:
        return Failure(kind, tick, message, view, expected, actual, photo)

    if (expected.width, expected.height) != (actual.width, actual.height):
        sizes = f"{actual.width}x{actual.height}, not {expected.width}x{expected.height}"
        if (expected.width, expected.height) == (actual.height, actual.width):
            sizes += f"; {QUARTER_TURN}"
        return failure(Kind.MISMATCH, f"{VIEWS[view]} is {sizes}")
    rows, columns = np.nonzero(expected.differences(actual))
    if len(rows):
        count = "1 pixel differs" if len(rows) == 1 else f"{len(rows)} pixels differ"
        message = f"{count} in {VIEWS[view]}, within x {columns.min()}..{columns.max()}, y {rows.min()}..{rows.max()}"
        if right:
            blamed = "the panel or its wiring" if view == "glass" else "the display driver"
            message += f"; {VIEWS[right]} is right, so the fault lies in {blamed}"
        if view in ("bus", "glass") and (cause := likely_cause(expected, actual)):
            message += f"; this looks like {cause}"
        return failure(Kind.MISMATCH, message + text_difference(expected, actual))
    for screen in (actual, expected):
        if screen.unreadable is not None:
            return failure(Kind.UNSEEN, f"{screen.unreadable.sum()} pixels could not be read in {VIEWS[view]}")
    return None
