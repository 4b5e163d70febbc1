"""Opens a photo, video or waveform as one kind of thing: distinct screens, in order."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from rig.core.errors import BadInput
from rig.core.game import Game
from rig.core.model import model_screens
from rig.core.screen import Screen
from rig.core.trace import Trace
from rig.core.verdict import Failure, Kind
from rig.panels import PanelSpec

if TYPE_CHECKING:
    from rig.camera import Sighting

Corners = Sequence[tuple[float, float]]
Counting = Callable[[int], None] | None  # is told how many screens have been read

BUS_SUFFIXES = (".sr", ".vcd", ".csv", ".tsv")
_VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".avi", ".webm")
_ELSEWHERE = (".sal", ".logicdata", ".dsl", ".kvdat")  # analysers' own formats
_LIKE, _LIKE_TICKS = 8, 10_000  # how many of the model's first screens the camera finds the panel by, and from when


class Recording(ABC):
    view: str
    progress: Counting = None

    def __init__(self) -> None:
        self.notes: list[str] = []  # like `warnings`, complete once every screen has been taken
        self.warnings: list[str] = []  # why the screens may not be what the panel showed

    def __iter__(self) -> Iterator[Screen]:
        for count, screen in enumerate(self._screens(), 1):
            if self.progress:
                self.progress(count)
            yield screen

    @abstractmethod
    def _screens(self) -> Iterator[Screen]: ...

    def judge(self, failure: Failure | None) -> tuple[Failure | None, list[str]]:
        """The failure, if any, and the notes of a verdict on these screens. With a warning, it is never a pass."""
        if failure:
            return replace(failure, photo=self._photo(failure.actual)), self.notes + self.warnings
        return Failure(Kind.UNSEEN, 0, "; ".join(self.warnings), self.view) if self.warnings else None, self.notes

    def _photo(self, screen: Screen | None) -> bytes | None:
        """A JPEG of the last screen taken, or of the first that was not wholly read, if there was a camera."""
        return None


class _Bus(Recording):
    view = "bus"

    def __init__(self, path: Path, panel: PanelSpec, channels: Mapping[str, str], guess_size: bool) -> None:
        from rig.bus.decoder import BusCapture

        self._capture = BusCapture(path, panel, channels, guess_size=guess_size)
        self.notes, self.warnings = self._capture.notes, self._capture.warnings

    def _screens(self) -> Iterator[Screen]:
        return iter(self._capture)


class _Film(Recording):
    view = "glass"

    def __init__(self, path: Path, panel: PanelSpec, corners: Corners | None, like: Sequence[Screen]) -> None:
        from rig.camera import watch  # brings in OpenCV, which is optional and slow to load

        super().__init__()
        self._sightings = watch(path, panel, corners, like or None)
        self._last: Sighting | None = None
        self._first_unread: Sighting | None = None

    def _screens(self) -> Iterator[Screen]:
        for sighting in self._sightings:
            self._last = sighting
            if sighting.advice and not self._first_unread:
                self._first_unread = sighting
                self.notes.append(f"at {sighting.seconds:.1f} s, some pixels could not be read: {sighting.advice}")
            yield sighting.screen

    def _photo(self, screen: Screen | None) -> bytes | None:
        sightings = filter(None, (self._last, self._first_unread))
        return next((sighting.photo() for sighting in sightings if sighting.screen is screen), None)


def is_recording(path: Path) -> bool:
    """Whether a file is named as a video or a waveform is."""
    return path.suffix.lower() in BUS_SUFFIXES + _VIDEO_SUFFIXES


def is_bus_capture(path: Path) -> bool:
    return path.suffix.lower() in BUS_SUFFIXES


def open_recording(
    path: Path,
    panel: PanelSpec,
    *,
    corners: Corners | None = None,
    like: Sequence[Screen] = (),
    channels: Mapping[str, str] | None = None,
    guess_size: bool = False,
) -> Recording:
    """`corners` and `like` help a camera to find the panel. `channels` and `guess_size` are as for a BusCapture."""
    if path.suffix.lower() in _ELSEWHERE:
        raise BadInput(f"{path}: this is an analyser's own format; export its digital channels as CSV or VCD")
    if is_bus_capture(path):
        if corners:
            raise BadInput("--corners is for photos and videos, not for a waveform")
        return _Bus(path, panel, channels or {}, guess_size)
    if channels:
        raise BadInput(f"--channels is for waveforms, whose names end in {', '.join(BUS_SUFFIXES)}")
    return _Film(path, panel, corners, like)


def first_screens(game: Game, trace: Trace) -> list[Screen]:
    """Screens by which a camera can find this game's panel."""
    return [screen for _, screen in islice(model_screens(game, replace(trace, ticks=_LIKE_TICKS)), _LIKE)]
