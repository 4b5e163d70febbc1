"""Each distinct screen of a photo or a video."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from rig.camera.acquisition import Acquisition
from rig.camera.following import Follower
from rig.camera.footage import frames, jpeg, load_photo
from rig.camera.raster import Array
from rig.camera.reading import Reading, gaps, turned
from rig.camera.settle import Sighting, settle
from rig.camera.stills import Shot
from rig.camera.threads import on_one_thread, one_thread
from rig.core.errors import BadInput, CannotSee
from rig.core.screen import Screen
from rig.panels import PanelSpec

Like = Screen | Sequence[Screen] | None

NOT_FOUND = (
    "no panel that shows the expected screen is in view: power it, uncover it, focus, and have it fill a third of "
    "the picture or more; or give its corners"
)
_NOTHING_TO_GO_BY = (
    "a panel's edges are dark and it has no up, so it cannot be found unaided: "
    "give its corners (--corners) or a picture of a screen that it shows (--like)"
)
# Chosen to keep a long search for the panel cheap.
_LOOK_EVERY = 0.3  # seconds, at the start of a video
_LOOK_AT_LEAST_EVERY = 2.0
_LOOK_AFTER = 1 / 8  # of the time that has passed
_OPENING = 9  # frames after the first, enough for scan bands to show


def decode(path: Path, panel: PanelSpec, corners: ArrayLike | None = None, like: Like = None) -> Iterator[Screen]:
    """Each distinct screen, in order. Raises CannotSee, with advice and a photo, if none can be read.

    `corners` are the panel's outer ones: top left, then clockwise. `like` is a screen, or several, that the panel may
    be showing. It only helps to find the panel, and to name a colour panel's colours.
    """
    return (sighting.screen for sighting in watch(path, panel, corners, like))


def watch(path: Path, panel: PanelSpec, corners: ArrayLike | None = None, like: Like = None) -> Iterator[Sighting]:
    """As `decode`, but each screen comes with its time, its photo and any advice."""
    hints = [like] if isinstance(like, Screen) else list(like or ())
    acquisition = Acquisition(panel, None if corners is None else np.array(corners, float), hints)
    if not acquisition.mono or not panel.turn:
        return on_one_thread(_sightings(path, acquisition))
    # Scan bands, yellow rows and the order of writing go with the glass, so it is read unturned.
    sightings = _sightings(path, acquisition.unturned(), upside_down=panel.turn == 180)
    return on_one_thread(replace(each, screen=turned(each.screen, panel.turn // 90)) for each in sightings)


def _sightings(path: Path, acquisition: Acquisition, *, upside_down: bool = False) -> Iterator[Sighting]:
    photo = load_photo(path)
    if photo is not None:
        yield read_photo(photo, acquisition)
        return
    follower = Follower(acquisition.hints, *_first_sight(path, acquisition))
    sightings = settle(follower.sightings(frames(path)), either_way=upside_down)
    first = next(sightings)
    if gaps(first.screen).all():  # the camera was still being aimed
        blind, first = first, next(sightings, first)
        if first is blind:
            raise CannotSee(blind.advice, blind.photo())
    yield first
    yield from sightings


@one_thread()
def read_photo(picture: Array, acquisition: Acquisition) -> Sighting:
    _check(picture, acquisition)
    reading = acquisition.read(picture)
    if reading is None or reading.refused:
        raise refusal(picture, reading)
    return Sighting(reading.screen, reading.advice, partial(jpeg, picture, reading.geometry))


def refusal(picture: Array, reading: Reading | None) -> CannotSee:
    if reading is None:
        return CannotSee(NOT_FOUND, jpeg(picture))
    return CannotSee(reading.advice, jpeg(picture, reading.geometry))


def _check(picture: Array, acquisition: Acquisition) -> None:
    if acquisition.corners is None and not acquisition.hints:
        raise CannotSee(_NOTHING_TO_GO_BY, jpeg(picture))
    height, width = picture.shape[:2]
    if acquisition.corners is not None and (abs(acquisition.corners / (width, height) - 0.5) > 1).any():
        raise BadInput(f"the corners lie outside the picture, which is {width}x{height}")


def _first_sight(path: Path, acquisition: Acquisition) -> tuple[list[Shot], Reading]:
    """A frame in which the panel can be read, and the next few. It may be off, or out of view, at first."""
    failure, due, looks = None, 0.0, 0
    for seconds, picture in (video := frames(path)):
        if seconds < due:
            continue
        _check(picture, acquisition)
        reading = acquisition.read(picture, thorough=looks.bit_count() <= 1)
        if reading is not None and not reading.refused:
            return [Shot(*frame, reading.geometry) for frame in ((seconds, picture), *islice(video, _OPENING))], reading
        if failure is None or reading is not None:
            failure = refusal(picture, reading)
        looks, due = looks + 1, seconds + min(max(_LOOK_EVERY, seconds * _LOOK_AFTER), _LOOK_AT_LEAST_EVERY)
    raise failure or CannotSee(NOT_FOUND)
