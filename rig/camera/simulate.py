"""Simulated photos of a panel on a desk. It shares no optics or lens model with the decoder that it tests."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import cv2
import numpy as np

from rig.camera.raster import Array, blur
from rig.core.screen import Format, Screen

Tint = tuple[float, float, float]  # linear light: blue, green, red

WHITE: Tint = (1.0, 0.95, 0.85)
BLUE: Tint = (1.0, 0.6, 0.08)
YELLOW: Tint = (0.03, 0.7, 1.0)
_TOP_ROWS = 16
_GRAIN = 6  # samples to a panel pixel, of which the last is the dark line between pixels
_RIM = 10  # panel pixels of glass round the picture


@dataclass(frozen=True)
class Scene:
    """A panel in front of a camera. Lengths are in panel pixels unless they say otherwise."""

    size: tuple[int, int] = (128, 64)
    frame: tuple[int, int] = (800, 600)  # the photo's size
    scale: float = 4.0  # camera pixels to a panel pixel, at the panel's centre
    turn: float = 4.0  # degrees clockwise
    tilt: tuple[float, float] = (0.06, 0.04)  # how much nearer the right and the bottom edge are than the centre
    shift: tuple[float, float] = (0.0, 0.0)  # from the photo's centre, in camera pixels
    lens: float = 0.02  # barrel distortion at the photo's corner, as a share of the distance to it
    lcd: bool = False  # a backlit colour panel, not an OLED
    tint: Tint = WHITE
    gap: float = 0.0  # dead rows after row 15; the rows above them are then yellow
    exposure: float = 0.8  # the light of a lit area; the sensor clips at 1
    focus: float = 0.7  # the blur's sigma, in camera pixels
    bloom: float = 0.08  # the share of light that scatters in the glass
    uneven: float = 0.15  # how much the light falls off from one side to the other
    glare: float = 0.02  # the peak of a soft reflection
    dust: int = 10  # specks on the glass
    bands: float = 0.2  # how much light a scan band takes from its rows
    noise: float = 2.0  # sigma, in grey levels
    sharpening: float = 0.2
    quality: int = 0  # of JPEG compression, or 0 for none
    seed: int = 0  # places the clutter, the glare and the dust

    @classmethod
    def random(cls, rng: np.random.Generator, scale: float, size: tuple[int, int] = (128, 64), **fixed: Any) -> Scene:
        """Conditions as varied as those of photos that a careful person would take."""
        side, lcd = int(np.hypot(*size) * scale * 1.35), fixed.get("lcd", False)
        kind = 0 if lcd else rng.integers(3)
        scene = cls(
            size=size,
            frame=(side // 8 * 10, side // 2 * 2),
            scale=scale,
            turn=rng.uniform(-180, 180),
            tilt=(rng.uniform(-0.12, 0.12), rng.uniform(-0.08, 0.08)),
            shift=(rng.uniform(-0.1, 0.1) * side, rng.uniform(-0.03, 0.03) * side),
            lens=rng.uniform(-0.02, 0.05),
            tint=BLUE if kind else WHITE,
            gap=rng.uniform(1.8, 2.2) if kind == 2 else 0,
            exposure=rng.uniform(0.4, 1.0 if lcd else 1.6),
            focus=rng.uniform(0.5, 1.0),
            bloom=rng.uniform(0, 0.03 if lcd else 0.2),
            uneven=rng.uniform(0, 0.35),
            glare=rng.uniform(0, 0.004 if lcd else 0.06),
            dust=0 if lcd else int(rng.integers(30)),
            bands=0 if lcd else rng.uniform(0, 0.5),
            noise=rng.uniform(1, 5),
            sharpening=rng.uniform(0, 0.6),
            seed=int(rng.integers(1 << 30)),
            quality=int(rng.integers(75, 96) * rng.integers(2)),
        )
        return replace(scene, **fixed)

    @cached_property
    def corners(self) -> Array:
        """The panel's outer corners in the photo: top left, then clockwise."""
        outline = np.array([[(0, 0), (1, 0), (1, 1), (0, 1)]]) * self._extent
        straight = corners = cv2.perspectiveTransform(outline, self._perspective)[0]
        for _ in range(20):
            corners = straight / self._stretch(corners[:, 0], corners[:, 1])[:, None]
        return np.asarray(corners + (np.array(self.frame) - 1) / 2)

    def photograph(self, screen: Screen, rng: np.random.Generator, before: Screen | None = None) -> Array:
        """A BGR photo. Given the screen `before`, it is caught while one is being written over the other."""
        light = _light(screen)
        if before is not None:
            old, page = _light(before), np.arange(screen.height) // 8 * 8 / screen.height
            written = np.clip(rng.uniform(0.3, 1.7) - page, 0, 1).astype("f4")[:, None, None]
            light = old + (light - old) * written
        banded = (np.arange(screen.height) / screen.height + rng.random()) % 1 < 0.3
        light[banded] *= 1 - self.bands
        steady = before is None and not self.bands
        grey = _steady(self, screen.format, bytes(screen.data)) if steady else self._expose(light)
        noise = rng.standard_normal(grey.shape[:2], "f4")[..., None] * np.float32(self.noise)
        photo = np.clip(grey + noise + 0.5, 0, 255).astype(np.uint8)
        if self.quality:
            compressed = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1]
            photo = cv2.imdecode(compressed, cv2.IMREAD_COLOR)
        return np.asarray(photo)

    def _expose(self, light: Array) -> Array:
        """The photo's levels, before noise."""
        glow = cv2.remap(self._glow(light), *self._places, cv2.INTER_LINEAR)
        linear = blur(cv2.add(cv2.multiply(glow, self._falloff), self._ambient), self.focus)
        grey = cv2.pow(np.clip(linear, 0, 1), 1 / 2.2)
        return cv2.addWeighted(grey, 255 * (1 + self.sharpening), blur(grey, 1.5), -255 * self.sharpening, 0)

    def _glow(self, light: Array) -> Array:
        """The light that leaves the glass, at `_GRAIN` samples to a pixel."""
        light = light + np.float32(0.002) if self.lcd else light * np.array(self.tint, "f4")
        if self.gap:
            light[:_TOP_ROWS] = light[:_TOP_ROWS, :, :1] * np.array(YELLOW, "f4") / self.tint[0]
        glow = cv2.resize(light, None, fx=_GRAIN, fy=_GRAIN, interpolation=cv2.INTER_NEAREST)
        glow[_GRAIN - 1 :: _GRAIN] = glow[:, _GRAIN - 1 :: _GRAIN] = 0
        top, dead = _TOP_ROWS * _GRAIN, np.zeros((round(self.gap * _GRAIN), *glow.shape[1:]), "f4")
        glow = np.pad(np.vstack([glow[:top], dead, glow[top:]]), [(_RIM * _GRAIN,) * 2] * 2 + [(0, 0)])
        small = cv2.resize(glow, None, fx=1 / _GRAIN, fy=1 / _GRAIN, interpolation=cv2.INTER_AREA)
        scattered = cv2.resize(0.6 * blur(small, 1) + 0.4 * blur(small, 3), glow.shape[1::-1])
        glow = blur(glow, 0.35 * _GRAIN / min(self.scale, _GRAIN))  # a camera pixel gathers light from its whole area
        gain = self.exposure * (_GRAIN / (_GRAIN - 1)) ** 2
        return cv2.addWeighted(glow, gain * (1 - self.bloom), scattered, gain * self.bloom, 0)

    @property
    def _extent(self) -> Array:
        return np.array([self.size[0], self.size[1] + round(self.gap * _GRAIN) / _GRAIN])

    @cached_property
    def _perspective(self) -> Array:
        """From panel pixels to camera pixels about the photo's centre, before the lens."""
        half = self._extent / 2
        centred = np.array([[1, 0, -half[0]], [0, 1, -half[1]], [0, 0, 1]])
        tilted = np.array([[1, 0, 0], [0, 1, 0], [*(-np.array(self.tilt) / half), 1]])
        placed = np.vstack([cv2.getRotationMatrix2D((0, 0), -self.turn, self.scale), (0, 0, 1)])
        placed[:2, 2] = self.shift
        return np.asarray(placed @ tilted @ centred)

    def _stretch(self, x: Array, y: Array) -> Array:
        return np.asarray(1 + self.lens * 4 * (x * x + y * y) / (self.frame[0] ** 2 + self.frame[1] ** 2))

    @cached_property
    def _plane(self) -> Array:
        """For each camera pixel, the place that it sees, in panel pixels."""
        x, y = np.meshgrid(*(np.arange(side, dtype="f4") - (side - 1) / 2 for side in self.frame))
        stretch = self._stretch(x, y)
        return cv2.perspectiveTransform(cv2.merge([x * stretch, y * stretch]), np.linalg.inv(self._perspective))

    @cached_property
    def _places(self) -> tuple[Array, Array]:
        x, y = cv2.split((self._plane + _RIM) * _GRAIN - 1)
        return x, y

    @cached_property
    def _falloff(self) -> Array:
        across = np.clip(self._plane[..., 0] / self.size[0], 0, 1)
        return cv2.merge([1 - np.float32(self.uneven) * across] * 3)

    @cached_property
    def _ambient(self) -> Array:
        """What the camera sees with the panel off."""
        desk, origin = _desk(self.size, self.dust, self.glare, self.seed)
        return cv2.remap(desk, (self._plane + origin) * 2, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _light(screen: Screen) -> Array:
    return np.asarray((screen.rgb()[..., ::-1] / np.float32(255)) ** np.float32(2.2))


@lru_cache(maxsize=1)
def _steady(scene: Scene, packing: Format, data: bytes) -> Array:
    """A camera takes many frames of one screen, and without scan bands only their noise differs."""
    return scene._expose(_light(Screen(*scene.size, packing, data)))


def _desk(size: tuple[int, int], dust: int, glare: float, seed: int) -> tuple[Array, int]:
    """A cluttered desk, the module and its dusty glass, at two samples to a panel pixel; and where the panel starts."""
    rng, origin = np.random.default_rng(seed), size[0]
    start, end = np.array([origin, origin]) * 2, (np.array(size) + origin) * 2
    desk = cv2.resize(rng.uniform(0.03, 0.4, (9, 12, 3)).astype("f4"), tuple(start + end))
    for _ in range(14):
        one, other = (rng.random((2, 2)) * (start + end)).astype(int).tolist()
        cv2.line(desk, one, other, rng.random(3).tolist(), 5)
    cv2.rectangle(desk, (start - (36, 64)).tolist(), np.add(end, (36, 72)).tolist(), (0.12, 0.035, 0.008), -1)
    for pin in range(4):
        cv2.circle(desk, (int(start[0]) + size[0] - 42 + 28 * pin, int(start[1]) - 44), 8, (0.5, 0.5, 0.5), 4)
    cv2.rectangle(desk, (start - 14).tolist(), np.add(end, (14, 24)).tolist(), (0.006, 0.006, 0.006), -1)
    specks = np.zeros(desk.shape[:2], "f4")
    x, y = rng.integers(start, end, (dust, 2)).T
    specks[y, x] = rng.uniform(0.02, 0.12, dust)
    x, y = (np.arange(side, dtype="f4") for side in start + end)
    centre, spread = rng.uniform(start, end), rng.uniform(30, 120, 2)
    reflection = np.outer(np.exp(-(((y - centre[1]) / spread[1]) ** 2)), np.exp(-(((x - centre[0]) / spread[0]) ** 2)))
    return desk + (specks + glare * reflection).astype("f4")[..., None], origin
