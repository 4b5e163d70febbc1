"""A fixed camera's view of a panel, fitted once on known patterns and then used to read frame after frame."""

from __future__ import annotations

import base64
import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

import numpy as np

from rig.camera.acquisition import Acquisition
from rig.camera.canvas import Canvas
from rig.camera.colour import ColourReader
from rig.camera.colour_optics import Spread
from rig.camera.decoding import refusal
from rig.camera.footage import jpeg
from rig.camera.geometry import Geometry
from rig.camera.locator import find, mirrored
from rig.camera.mono import MonoReader
from rig.camera.optics import Optics
from rig.camera.raster import Array
from rig.camera.reading import Reader
from rig.camera.settle import Sighting
from rig.camera.threads import one_thread
from rig.camera.tracking import Surroundings
from rig.core import fields
from rig.core.errors import BadInput, CannotSee
from rig.core.output import write_output
from rig.core.screen import Format, Screen
from rig.panels import PanelSpec

_VERSION = 1
_MAX_BYTES = 1 << 22
_BUMP = 0.5  # panel pixels: any further, and a pixel is nearer to its neighbour's place than to its own
_MOVED = "the camera or the panel has moved since the calibration: fix both in place, and calibrate again"


@dataclass(frozen=True, eq=False)
class Calibration:
    frame: tuple[int, int]  # the camera's width and height
    geometry: Geometry
    reader: Reader
    surroundings: Surroundings

    @classmethod
    @one_thread()
    def fit(cls, panel: PanelSpec, shots: Sequence[tuple[Screen, Array]]) -> Calibration:
        """From patterns, each with a BGR photo of the panel showing it.

        The first finds the panel: it should have a border, and random blocks of about four pixels inside it. The
        others refine the fit: random single pixels suit that. On a colour panel they must hold all the game's colours.
        """
        acquisition = Acquisition(panel, hints=[pattern for pattern, _ in shots])
        picture = shots[0][1]
        found = find(picture, acquisition.hints[:1], acquisition.canvases)
        if found is None:
            raise refusal(picture, None)
        (geometry, shown), reader = found, acquisition.new_reader()
        for pattern, photo in shots:
            if shown is not shots[0][0]:  # the panel mirrors what it is sent
                pattern = mirrored(pattern)
            reader, geometry = reader.learn(photo, geometry, pattern)
        return cls((picture.shape[1], picture.shape[0]), geometry, reader, Surroundings.of(picture, geometry))

    @one_thread()
    def read(self, picture: Array, *, quick: bool = False) -> Sighting:
        """Read a BGR frame, or the mean of several. Raises CannotSee if it is hopeless or the camera has moved.

        A `quick` reading leaves unreadable the pixels that would take longer to decide.
        """
        if picture.shape[1::-1] != self.frame:
            sizes = f"{picture.shape[1]}x{picture.shape[0]}, not {self.frame[0]}x{self.frame[1]}"
            raise CannotSee(f"the camera's pictures are now {sizes}: calibrate again", jpeg(picture))
        photo = partial(jpeg, picture, self.geometry)
        followed = self.surroundings.follow(picture, self.geometry)
        if followed is not None and followed.distance(self.geometry, np.ones((3, 3), bool)) > _BUMP:
            raise CannotSee(_MOVED, photo())
        reading = self.reader.read(picture, self.geometry, quick=quick)
        if reading.refused:
            raise CannotSee(f"{reading.advice}. If the camera has moved, calibrate again", photo())
        if reading.geometry.distance(self.geometry, reading.screen.lit()) > _BUMP:
            raise CannotSee(_MOVED, photo())
        return Sighting(reading.screen, reading.advice, photo)

    def save(self, path: Path) -> None:
        reader, greys = self.reader, self.surroundings.greys
        saved = {
            "version": _VERSION,
            "frame": self.frame,
            "canvas": astuple(self.geometry.canvas),
            "homography": self.geometry.homography.tolist(),
            "bend": self.geometry.bend,
            "surroundings": base64.b64encode(greys.astype("<f2").tobytes()).decode(),
        }
        if isinstance(reader, MonoReader) and reader.optics:
            saved |= {"optics": astuple(reader.optics), "gain": reader.gain}
        elif isinstance(reader, ColourReader) and reader.seen is not None:
            saved |= {"palette": reader.palette.tolist(), "seen": reader.seen.tolist(), "spread": reader.spread}
            saved["cell"] = reader.cell
        write_output(path, json.dumps(saved), force=True)

    @classmethod
    def load(cls, path: Path) -> Calibration:
        with fields.at(path):
            text = fields.read_file(path, _MAX_BYTES)
            try:
                return cls._parse(json.loads(text))
            except (ValueError, KeyError, TypeError, ArithmeticError, RecursionError):
                raise BadInput("is not a calibration of this version: calibrate again") from None

    @classmethod
    def _parse(cls, saved: dict[str, object]) -> Calibration:
        def numbers(key: str, *shape: int) -> Array:
            return np.asarray_chkfinite(saved[key], float).reshape(shape)

        width, height, split = (int(number) for number in numbers("canvas", 3))
        Format.MONO.size(width, height)
        geometry = Geometry(Canvas(width, height, bool(split)), numbers("homography", 3, 3), (*numbers("bend", 4),))
        if saved["version"] != _VERSION or not geometry.plausible:
            raise ValueError
        reader: Reader
        if "optics" in saved:
            reader = MonoReader(Optics(*numbers("optics", 6)).changed(np.zeros(6)), float(numbers("gain")))
        else:
            palette = numbers("palette", -1, 3).astype(np.uint8)
            seen, spread = numbers("seen", len(palette), 3), Spread(*numbers("spread", 5)).changed(np.zeros(5))
            reader = ColourReader(palette, abs(int(numbers("cell"))), seen.astype("f4"), spread)
        shape = Surroundings.of(np.zeros((1, 1), np.uint8), geometry).greys.shape
        greys = np.frombuffer(base64.b64decode(str(saved["surroundings"])), "<f2").reshape(shape)
        across, down = (int(side) for side in numbers("frame", 2))
        return cls((across, down), geometry, reader, Surroundings(greys.astype("f4")))
