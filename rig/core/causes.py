"""Recognises the usual faults of a panel and its wiring from the difference that they make."""

import numpy as np

from rig.core.screen import Screen

_LEAST_DEAD = 4  # fewer dark pixels than this in one line say nothing about the line
_IF_MOUNTED_SO = "if the module is mounted so, add {} to `turn` under [panel] in rig.toml"
_ELSE = "if not, check segment remap and scan direction, or MADCTL"
QUARTER_TURN = _IF_MOUNTED_SO.format("90 or 270")


def likely_cause(expected: Screen, actual: Screen) -> str | None:
    """A phrase to follow "this looks like", if the difference between two screens of one size fits a usual fault."""
    want, got = expected.rgb(), actual.rgb()
    unread = np.zeros(want.shape[:2], bool) if actual.unreadable is None else actual.unreadable
    want_lit, got_lit = want.any(axis=2) & ~unread, got.any(axis=2) & ~unread
    differs = expected.differences(actual)

    if not got_lit.any():
        return "a dark panel: check its power, its address and its set-up commands"
    inside = np.s_[:, 2:-2]  # a shifted picture has stale RAM in the columns at its edge
    for picture, region, cause in (
        (want[::-1, ::-1], np.s_[:], f"a picture turned upside down: {_IF_MOUNTED_SO.format(180)}; {_ELSE}"),
        (np.rot90(want, -1), np.s_[:], f"a picture turned clockwise: {_IF_MOUNTED_SO.format(90)}"),
        (np.rot90(want), np.s_[:], f"a picture turned anticlockwise: {_IF_MOUNTED_SO.format(270)}"),
        (want[:, ::-1], np.s_[:], "a picture flipped left to right: check segment remap"),
        (want[::-1], np.s_[:], "a picture flipped top to bottom: check scan direction"),
        (255 - want, np.s_[:], "an inverted picture"),
        (np.roll(want, -2, axis=1), inside, "a two-column shift: an SH1106 driven as an SSD1306"),
        (np.roll(want, 2, axis=1), inside, "a two-column shift: an SSD1306 driven as an SH1106"),
    ):
        if (
            picture.shape == got.shape
            and differs[region].any()
            and ((picture == got).all(axis=2) | unread)[region].all()
        ):
            return cause
    for axis, line in ((1, "row"), (0, "column")):
        wrong = np.flatnonzero(differs.any(axis))
        if (
            not got_lit.take(wrong, 1 - axis).any()
            and want_lit.sum(axis)[wrong].min() >= _LEAST_DEAD
            and len(wrong) <= 4
        ):
            cause = f"a dead {line} ({', '.join(map(str, wrong))})"
            # A camera that was fitted to a shifted picture sees only that its edge is missing.
            at_edge = line == "column" and wrong.tolist() in ([0, 1], [actual.width - 2, actual.width - 1])
            return (
                f"{cause}, or a two-column shift: an SH1106 taken for an SSD1306, or the reverse" if at_edge else cause
            )
    return None
