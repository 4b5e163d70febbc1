"""Keeps hold of the panel through a video, cuts the video into stills, and reads each once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rig.camera.footage import jpeg
from rig.camera.geometry import Closeup, Geometry
from rig.camera.locator import find
from rig.camera.raster import FINE, Array
from rig.camera.reading import BANDED, LOST, Reading, gaps, with_gaps
from rig.camera.settle import Sighting
from rig.camera.stills import BandedStill, ColourStill, Shot, Still, deeply_banded
from rig.camera.tracking import Surroundings
from rig.core.screen import Screen

# Set by trial on simulated video: no real one has been tried.
_JOLT = 8  # panel pixels in a frame: such a move is not expected to go on
_SETTLED = 0.1  # panel pixels
_SLIP = 0.4  # a correction of more panel pixels than this might be the screen's content moving, not the camera
_MANY = 30  # pixels
_SOME = 10  # unreadable pixels, past which a fleeting still is not believed at all
_STEPS = 4  # of aligning a frame
_FIRST_WAIT, _BACKING_OFF, _LONGEST_WAIT = 0.03, 1.5, 1  # seconds, times and seconds, between searches that fail
_FEW_FRAMES = 2
_ALL_ROWS_SEEN = 7  # frames, after which deep scan bands have surely left every row


class Follower:
    def __init__(self, hints: Sequence[Screen], opening: Sequence[Shot], reading: Reading) -> None:
        """`opening` is a frame that has been read, and a few that follow it."""
        self._hints, self._reader, self._known = hints, reading.reader, reading.screen
        self._kind: type[Still] = ColourStill if self._reader.coloured else Still
        if self._kind is Still and deeply_banded([self._view(shot) for shot in opening], self._reader.step):
            self._kind = BandedStill
        self._still = self._begin(opening[0])
        self._anchor = opening[0]  # the last frame in which the panel's place was sure
        self._surroundings: Surroundings | None = None  # the anchor's
        self._drift = np.eye(3)  # the camera's motion over the last frame
        self._lost = self._was_lost = False  # now, and at any time in this still
        self._search_at = self._patience = 0.0

    def sightings(self, frames: Iterable[tuple[float, Array]]) -> Iterator[Sighting]:
        """One for each still, however brief."""
        started, familiar = False, True  # whether the still is much like one that was read, so not a hand
        for seconds, picture in frames:
            shot, view, changed = self._follow(seconds, picture)
            if started and not changed:
                self._still.add(shot, view)
                self._was_lost |= self._lost
                if familiar and self._still.count > _FEW_FRAMES and not self._lost:
                    self._anchor, self._surroundings = shot, None
                continue
            if started:
                sighting, shot = self._read(shot)
                familiar = changed <= _MANY and (familiar or not sighting.advice)
                yield sighting
            else:
                started, self._drift = True, np.eye(3)
            self._still, self._was_lost = self._begin(shot), self._lost
        first, last, count = self._still.first, self._still.last, self._still.count
        yield self._read(replace(last, seconds=last.seconds + (last.seconds - first.seconds) / max(count - 1, 1)))[0]

    def _view(self, shot: Shot) -> Array:
        return shot.geometry.view(shot.picture, grey=not self._reader.coloured)

    def _begin(self, shot: Shot) -> Still:
        return self._kind(shot, self._view(shot), self._reader.step)

    def _follow(self, seconds: float, picture: Array) -> tuple[Shot, Array, int]:
        """The frame with the panel's place, its view, and how many pixels have changed."""
        last = self._still.last.geometry
        guess = Shot(seconds, picture, last.carried(self._drift))
        shot, view, changed = self._settle(guess)
        if self._lost or changed > _MANY or shot.geometry.distance(guess.geometry) > _SLIP:
            placed = self._place(guess, shot.geometry if changed <= _MANY and not self._lost else None)
            self._lost = placed is None
            guess = replace(guess, geometry=placed or last)
            if shot.geometry.distance(guess.geometry) > _SLIP:
                shot, view, changed = self._settle(guess)
            if shot.geometry.distance(guess.geometry) > _SLIP or (placed and changed > _MANY):
                shot, view = guess, self._view(guess)
                changed = self._still.changes(view, seconds)
        smooth = _SETTLED < shot.geometry.distance(last) < _JOLT and not self._lost
        self._drift = shot.geometry.homography @ np.linalg.inv(last.homography) if smooth else np.eye(3)
        return shot, view, changed

    def _settle(self, guess: Shot) -> tuple[Shot, Array, int]:
        """Align a frame with the still by the screen's own content."""
        geometry, closeup = guess.geometry, Closeup(guess.picture, guess.geometry, grey=not self._reader.coloured)
        for _ in range(_STEPS):
            view, before = closeup.view(geometry), geometry
            geometry = geometry.moved(self._still.correction(view))
            if geometry.distance(before) < _SETTLED:
                break
        shot = replace(guess, geometry=geometry) if geometry.plausible else guess
        return shot, view, self._still.changes(view, guess.seconds)

    def _place(self, guess: Shot, by_content: Geometry | None) -> Geometry | None:
        """Where the panel is: by its surroundings, or else by its content, or else by a search for a known screen."""
        self._surroundings = self._surroundings or Surroundings.of(self._anchor.picture, self._anchor.geometry)
        if followed := self._surroundings.follow(guess.picture, guess.geometry):
            return followed
        if by_content is None and guess.seconds >= self._search_at:
            found = find(guess.picture, [self._known, *self._hints], [guess.geometry.canvas], thorough=False)
            by_content = found[0] if found else None
            self._patience = 0 if found else min(_BACKING_OFF * self._patience + _FIRST_WAIT, _LONGEST_WAIT)
            self._search_at = guess.seconds + self._patience
        return self._still.last.geometry if by_content and self._scrolled(by_content) else by_content

    def _scrolled(self, geometry: Geometry) -> bool:
        """Whether a move is by whole pixels, seen by a camera that stood still: then it is the content that moved."""
        last = self._anchor.geometry
        move = np.linalg.solve(last.homography, geometry.homography[:, 2])
        whole = np.round(move[:2] / move[2] * last.canvas.width / 2)
        steady = self._still.first.geometry.distance(self._still.last.geometry) < _SETTLED and not self._was_lost
        return steady and last.shifted(*whole).distance(geometry, self._known.lit()) < 2 * _SETTLED

    def _read(self, following: Shot) -> tuple[Sighting, Shot]:
        """Read the still that has just ended. That also tells where the panel truly is in the following frame."""
        still, geometry = self._still, following.geometry
        few = still.count <= _FEW_FRAMES
        within = replace(Geometry.of_view(geometry.canvas), detail=geometry.scale / FINE)
        reading = self._reader.read(still.picture(), within, quick=few or self._was_lost)
        unread, said = gaps(reading.screen), reading.advice
        if reading.refused or (few and unread.sum() > _SOME) or (self._was_lost and unread.any()):
            unread, said = np.ones_like(unread), said if reading.refused or not self._was_lost else LOST
        elif self._kind is BandedStill and still.count < _ALL_ROWS_SEEN:
            unread = unread | ~reading.screen.lit().any(axis=1, keepdims=True) | (still.count <= _FEW_FRAMES + 1)
            said = BANDED if unread.any() else ""
        elif (not few and unread.sum() <= _MANY) or (not said and reading.geometry.distance(within) < _SLIP / 2):
            self._known = reading.screen
            if not few:
                self._reader = reading.reader
            found = reading.geometry if reading.screen.lit().any() else within  # or else dust has placed the grid
            self._anchor, following = (
                replace(shot, geometry=shot.geometry.corrected(found)) for shot in (still.last, following)
            )
            self._surroundings = None
        photo = partial(jpeg, still.last.picture, still.last.geometry)
        screen = with_gaps(reading.screen, unread)
        return Sighting(screen, said, photo, still.first.seconds, following.seconds, still.count), following
