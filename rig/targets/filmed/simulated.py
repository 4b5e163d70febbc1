"""A simulated camera in front of an emulated panel. It keeps a clock of its own, so waiting for it costs nothing."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from rig.camera.raster import Array
from rig.camera.simulate import Scene
from rig.core.screen import Format, Screen
from rig.panels import PanelSpec

_FRAME = 1 / 30  # seconds
_WRITE = 0.03  # seconds for which a new screen is caught half written
_SCALE = 4
_REMEMBERED = 64  # screens


def scene_for(panel: PanelSpec) -> Scene:
    size = (panel.width, panel.height)
    frame = (panel.width * _SCALE + 160, panel.height * _SCALE + 160)
    if panel.format is Format.MONO:
        return Scene(size, frame, _SCALE)
    return Scene(size, frame, _SCALE, lcd=True, bloom=0.01, glare=0.001, dust=0, bands=0)


class SimulatedCamera:
    """`glass` gives what the panel shows now, as the same object until it changes, or None while it is off."""

    name = "a simulated camera"

    def __init__(self, scene: Scene, glass: Callable[[], Screen | None]) -> None:
        self.scene, self.identity = scene, repr(scene)
        self.latency = 0.06  # seconds from the light to the driver
        self.buffered = 3  # the most frames that wait in the driver; how many do varies
        self._glass, self._rng = glass, np.random.default_rng(0)
        self.clock, self._exposed = 0.0, -np.inf
        self._off = Screen.from_lit(np.zeros(scene.size[::-1], bool))
        self._polled: Screen | None = None
        self._history = deque([(-np.inf, self._off)] * 2, _REMEMBERED)

    def put(self, screen: Screen) -> None:
        """Put a screen on the panel behind the firmware's back. It stays until the firmware sends another."""
        self._poll()
        self._history.append((self.clock, screen))

    def film(self, delay: float) -> Iterator[tuple[float, Array]]:
        self._poll()
        start = self.clock
        lag = self.latency + _FRAME * int(self._rng.integers(self.buffered + 1))
        self.clock += delay + _FRAME * self._rng.random()
        while True:
            self._exposed = max(self._exposed, self.clock - lag)  # frames come late, but never out of order
            yield self.clock - start, self._frame(self._exposed)
            self.clock += _FRAME

    def close(self) -> None:
        """It holds nothing."""

    def _poll(self) -> None:
        if (screen := self._glass()) is not self._polled:
            self._polled = screen
            self._history.append((self.clock, screen or self._off))

    def _frame(self, exposed: float) -> Array:
        (_, before), (since, screen) = [entry for entry in self._history if entry[0] <= exposed][-2:]
        return self.scene.photograph(screen, self._rng, before if exposed - since < _WRITE else None)
