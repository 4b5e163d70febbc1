"""From every still of a video, however fleeting or doubtful, to each screen that the panel settled on, once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from rig.camera.reading import gaps, turned, with_gaps
from rig.core.screen import Format, Mask, Screen

BLINK = 0.2  # seconds for which a pixel may go unread without that being reported: the time of 6 usual frames
WRITING = 0.12  # seconds that a write may take: an SSD1306 needs 0.1 on a slow I2C bus
_PAGE = 8  # rows in each byte of a mono panel
_BLENDED = 2  # frames that one exposure can straddle
_CUT_SHORT = "the video ends while the screen is changing: film for a moment longer"


@dataclass(frozen=True)
class Sighting:
    screen: Screen
    advice: str  # what to change; empty if every pixel was read
    photo: Callable[[], bytes]  # gives a JPEG of what the camera saw
    seconds: float = 0  # when the screen appeared
    until: float = 0
    frames: int = 1


def settle(stills: Iterable[Sighting], *, either_way: bool = False) -> Iterator[Sighting]:
    """With `either_way`, screens may be written from the bottom up, as they are when the controller flips them."""
    settled = _without_half_written(_joined(stills, BLINK))
    if either_way:
        settled = _upside_down(_without_half_written(_upside_down(settled), cut_short=False))
    return _joined(settled, 0)


def _upside_down(sightings: Iterable[Sighting]) -> Iterator[Sighting]:
    return (replace(each, screen=turned(each.screen, 2)) for each in sightings)


def _joined(sightings: Iterable[Sighting], blink: float) -> Iterator[Sighting]:
    """Join neighbours that agree wherever both were read. Each fills the other's gaps, if those last only a `blink`."""
    held: Sighting | None = None
    read_at = np.zeros(())
    for sighting in sightings:
        unread, since = gaps(sighting.screen), np.array(sighting.seconds)
        if held is not None and not held.screen.differences(sighting.screen).any():
            was_unread = gaps(held.screen)
            lost = unread & ~was_unread & (sighting.until - read_at > blink)
            regained = was_unread & ~unread & (sighting.seconds - read_at > blink)
            alike = was_unread.any() and unread.any() and was_unread.all() == unread.all()
            if alike and (lost.any() or regained.any()):
                held = _join(held, sighting, was_unread | unread)
                continue
            if not lost.any() and not regained.any():
                held, read_at = _join(held, sighting, was_unread & unread), np.where(unread, read_at, sighting.until)
                continue
            since = read_at
        if held is not None:
            yield held
        held, read_at = sighting, np.where(unread, since, sighting.until)
    if held is not None:
        yield held


def _join(first: Sighting, second: Sighting, unread: Mask) -> Sighting:
    screen = with_gaps(first.screen, unread, second.screen)
    in_doubt = screen.unreadable is not None
    better = max(first, second, key=lambda sighting: (bool(sighting.advice) == in_doubt, sighting.frames))
    advice = better.advice if in_doubt else ""
    return Sighting(screen, advice, better.photo, first.seconds, second.until, first.frames + second.frames)


def _without_half_written(sightings: Iterable[Sighting], *, cut_short: bool = True) -> Iterator[Sighting]:
    before: Sighting | None = None
    middle: Sighting | None = None
    for after in sightings:
        if middle is not None and not (before and _half_written(before.screen, middle, after.screen)):
            yield (before := middle)
        middle = after
    if middle is not None:
        yield _cut_short(before.screen, middle) if cut_short and before and middle.frames == 1 else middle


def _half_written(old: Screen, middle: Sighting, new: Screen) -> bool:
    """Whether a brief screen is only the new one part written over the old, in the order that bytes are sent."""
    if middle.frames > 1 and middle.until - middle.seconds > WRITING:
        return False
    written, unwritten = middle.screen.differences(old), middle.screen.differences(new)
    if not written.any() or not unwritten.any():
        return middle.screen.unreadable is not None
    if (written & unwritten & ~old.differences(new)).any():
        return False  # it shows something of its own
    if middle.frames <= _BLENDED and (middle.screen.unreadable is not None or (written & unwritten).any()):
        return True  # the exposure blended the two
    rows, columns = np.mgrid[: new.height, : new.width]
    if middle.frames > 1:
        order = rows // (_PAGE if new.format is Format.MONO else 1) * new.width + columns
        return bool(order[written].max() < order[unwritten].min())
    # In a lone frame each row glowed at moments of its own. It is in order in itself, or has both screens' light.
    in_order = np.where(written, columns, -1).max(axis=1) < np.where(unwritten, columns, new.width).min(axis=1)
    return bool((in_order | ~((written | unwritten) & ~middle.screen.lit()).any(axis=1)).all())


def _cut_short(old: Screen, last: Sighting) -> Sighting:
    """A screen that only the last frame shows may not have been written to its end."""
    unread = gaps(last.screen).copy()
    unread[np.flatnonzero(last.screen.differences(old).any(axis=1)).max(initial=0) :] = True
    return replace(last, screen=with_gaps(last.screen, unread), advice=last.advice or _CUT_SHORT)
