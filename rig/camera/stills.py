"""Cuts a video into stills, the runs of frames in which no pixel changes, and reads each run's mean once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rig.camera import align
from rig.camera.footage import jpeg
from rig.camera.geometry import FINE, RIGID, Array, Geometry, pool, to_grey
from rig.camera.levels import backdrop
from rig.camera.reading import Reading, gaps, with_gaps
from rig.camera.search import Search
from rig.camera.settle import Sighting
from rig.camera.tracking import Surroundings

_CHANGE = 0.45  # of the least step that a pixel makes
_SETTLED = 0.08  # panel pixels
_SLIP = 0.5  # a correction of more panel pixels than this might be the screen's content moving, not the camera
_FEW_FRAMES = 2
_RETRY_SECONDS = 0.5


@dataclass(frozen=True)
class Shot:
    """A frame, and where the panel is in it."""

    seconds: float
    picture: Array
    geometry: Geometry


class Still:
    """The mean view of frames that show the same pixels."""

    def __init__(self, shot: Shot, view: Array) -> None:
        self.first = self.last = shot
        self.mean, self.count = view, 1
        self._study()

    def add(self, shot: Shot, view: Array) -> None:
        self.last, self.count = shot, self.count + 1
        self.mean += (view - self.mean) / self.count
        if self.count.bit_count() == 1 and self.count > 2:
            self._study()

    def _study(self) -> None:
        canvas, grey = self.last.geometry.canvas, to_grey(self.mean)
        self._contrast = max(float(np.ptp(grey)), 50)
        self._edges, self._slopes = align.edges(grey / self._contrast, canvas, RIGID)
        self._on_edges = grey.ravel()[self._edges]
        self._dark = backdrop(pool(grey), canvas) if self.mean.ndim == 2 else None

    def correction(self, view: Array) -> Array:
        """The motions that would bring a view into line with this one."""
        residual = (to_grey(view).ravel()[self._edges] - self._on_edges) / self._contrast
        return align.solve(self._slopes, residual, align.slack(RIGID))

    def changes(self, view: Array, step: float) -> int:
        """How many pixels of a view differ from this one's, whatever the exposure and the scan bands."""
        now, before, active = pool(view), pool(self.mean), self.last.geometry.canvas.active
        if self._dark is None:
            difference = np.linalg.norm(now - before * (now.sum() / (before.sum() + 1)), axis=2)
            return int((difference > _CHANGE * step + 0.1 * before.max(axis=2))[active].sum())
        now, before = now - self._dark, before - self._dark
        kept = before * ((before > 0.3 * step) & (now > 0.25 * before) & (now < 4 * before))
        band = ((kept * now).sum(axis=1) + 0.05 * step**2) / ((kept * before).sum(axis=1) + 0.05 * step**2)
        difference = now - before * band[:, None]
        difference -= np.median(difference[::5, ::5])
        return int((np.abs(difference) > _CHANGE * step)[active].sum())


class Follower:
    """Keeps hold of the panel from frame to frame."""

    def __init__(self, search: Search, found: Shot, reading: Reading) -> None:
        self._search, self._reader, self._known = search, reading.reader, reading.screen
        self._still = Still(found, self._view(found))
        self._drift = np.eye(3)  # the camera's motion over the last frame
        self._searched = -np.inf

    def sightings(self, frames: Iterable[tuple[float, Array]]) -> Iterator[Sighting]:
        """One for each still, however brief."""
        started = False
        for seconds, picture in frames:
            shot, view, changed = self._follow(seconds, picture)
            if not started:
                self._still, self._drift, started = Still(shot, view), np.eye(3), True
            elif changed:
                sighting, geometry = self._read(shot)
                yield sighting
                shot = replace(shot, geometry=geometry)
                self._still = Still(shot, self._view(shot))
            else:
                self._still.add(shot, view)
        first, last, count = self._still.first, self._still.last, self._still.count
        yield self._read(replace(last, seconds=last.seconds + (last.seconds - first.seconds) / max(count - 1, 1)))[0]

    def _view(self, shot: Shot) -> Array:
        return shot.geometry.view(shot.picture, grey=not self._reader.coloured)

    def _follow(self, seconds: float, picture: Array) -> tuple[Shot, Array, int]:
        """The frame with the panel's place, its view, and how many pixels have changed."""
        still, last = self._still, self._still.last
        guess = Shot(seconds, picture, last.geometry.carried(self._drift))
        shot, view = self._settle(guess)
        changed = still.changes(view, self._reader.step)
        if shot.geometry.distance(guess.geometry) > _SLIP or changed > 30:
            followed = Surroundings.of(last.picture, last.geometry).follow(picture, guess.geometry)
            if followed is not None:
                guess = replace(guess, geometry=followed)
                shot, view = self._settle(guess)
                if shot.geometry.distance(followed) > _SLIP:
                    shot, view = guess, self._view(guess)
                changed = still.changes(view, self._reader.step)
        steady = shot.geometry.distance(last.geometry) < _SETTLED
        self._drift = np.eye(3) if steady else shot.geometry.homography @ np.linalg.inv(last.geometry.homography)
        return shot, view, changed

    def _settle(self, guess: Shot) -> tuple[Shot, Array]:
        shot = guess
        for _ in range(5):
            view = self._view(shot)
            step = self._still.correction(view)
            moved = shot.geometry.moved(step)
            if moved.distance(shot.geometry) < _SETTLED or not moved.plausible:
                break
            shot = replace(shot, geometry=moved)
        return shot, view

    def _read(self, following: Shot) -> tuple[Sighting, Geometry]:
        """Read the still that has just ended. That also tells where the panel truly is in the following frame."""
        still, geometry = self._still, following.geometry
        few = still.count <= _FEW_FRAMES
        within = replace(Geometry.of_view(geometry.canvas), detail=geometry.scale / FINE)
        reading = self._reader.read(still.mean, within, quick=few)
        if not reading.refused and not (few and reading.advice):
            geometry = geometry.corrected(reading.geometry)
            self._reader, self._known = self._reader if few else reading.reader, reading.screen
        elif reading.refused and following.seconds > self._searched + _RETRY_SECONDS:
            self._searched = following.seconds
            search = replace(self._search, corners=None, hints=[self._known, *self._search.hints])
            if (found := search.read(following.picture, thorough=False)) and not found.refused:
                geometry, self._drift = found.geometry, np.eye(3)
        screen = with_gaps(reading.screen, gaps(reading.screen) | reading.refused)
        photo = partial(jpeg, still.last.picture, still.last.geometry)
        return Sighting(screen, reading.advice, photo, still.first.seconds, following.seconds, still.count), geometry
