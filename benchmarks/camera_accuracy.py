"""How often simulated photos are read exactly: `python -m benchmarks.camera_accuracy`.

Each screen is photographed twice: as the model expects it, and with one pixel flipped. The panel is found, in turn,
from the expected screen, from whole-pixel corners and from a calibration. Half of a colour panel's faults are a whole
cell in another colour. A pass to the cell is false unless the fault is one pixel in a like shade.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import click
import numpy as np

from reference import pixelroot, uno
from reference.bitmap import Bitmap
from reference.font import FONT
from rig.camera import Calibration, Sighting
from rig.camera.acquisition import Acquisition
from rig.camera.decoding import read_photo
from rig.camera.palette import palette_of
from rig.camera.raster import Array
from rig.camera.simulate import Scene
from rig.core.errors import CannotSee
from rig.core.screen import Format, Screen, alike
from rig.panels import PanelSpec

WAYS = ("like", "corners", "calibration")
OUTCOMES = ("exact", "to the cell", "unreadable", "misread")
OLED, LCD = PanelSpec(), PanelSpec.parse({"type": "st7789"})
CELLS = replace(LCD, cell=10)
# The range of camera pixels to a panel pixel, and its share of the screens asked for.
BANDS = {
    OLED: (((4, 6), 0.1), ((3, 4), 0.9), ((2.5, 3), 0.03), ((2, 2.5), 0.03), ((1.5, 2), 0.03)),
    **dict.fromkeys((LCD, CELLS), (((4, 6), 0.03), ((3, 4), 0.06), ((2, 3), 0.03), ((1.5, 2), 0.015))),
}


@dataclass(frozen=True)
class Case:
    panel: PanelSpec
    scene: Scene
    way: str
    expected: Screen
    flipped: Screen
    seed: int

    @classmethod
    def make(cls, panel: PanelSpec, scales: tuple[float, float], seed: int) -> Case:
        rng = np.random.default_rng([seed, round(10 * scales[0])])
        scene = Scene.random(rng, rng.uniform(*scales), (panel.width, panel.height), lcd=panel != OLED)
        expected = _played(pixelroot.Snake, rng) if panel != OLED else _oled_screen(rng)
        flipped = repaint_cell(expected, CELLS.cell, rng) if panel != OLED and seed % 2 else flip_one(expected, rng)
        return cls(panel, scene, WAYS[seed % len(WAYS)], expected, flipped, seed)

    def readings(self) -> Iterator[Screen | None]:
        """What is read of the expected screen and of the flipped one; None where the photo is refused."""
        rng = np.random.default_rng(self.seed)
        read = None
        for shown in (self.expected, self.flipped):
            try:
                read = read or self.reader(rng)
                yield read(self.scene.photograph(shown, rng)).screen
            except CannotSee:
                yield None

    def reader(self, rng: np.random.Generator) -> Callable[[Array], Sighting]:
        if self.way == "calibration":
            patterns = [pattern(self.expected, block, rng) for block in (4, 2)]
            return Calibration.fit(self.panel, [(each, self.scene.photograph(each, rng)) for each in patterns]).read
        corners = self.scene.corners.round() if self.way == "corners" else None
        search = Acquisition(self.panel, corners, [self.expected] if corners is None or self.panel != OLED else [])
        return lambda photo: read_photo(photo, search)


def study(panel: PanelSpec, scales: tuple[float, float], seeds: Iterable[int]) -> Counter[str]:
    """Counts each photo's outcome, and the wrong verdicts."""
    counts: Counter[str] = Counter()
    for seed in seeds:
        case = Case.make(panel, scales, seed)
        good, faulty = case.readings()
        counts.update([outcome(good, case.expected), outcome(faulty, case.flipped)])
        counts["false mismatch"] += outcome(good, case.expected) == "misread"
        if faulty and faulty.shows(case.expected):
            fine = (
                case.flipped.differences(case.expected).sum() == 1
                and alike(case.flipped.rgb(), case.expected.rgb()).all()
            )
            counts["false pass"] += not (faulty.cell and fine)
    return counts


def outcome(read: Screen | None, shown: Screen) -> str:
    if read is not None and read.differences(shown).any():
        return "misread"
    return "exact" if read == shown else "to the cell" if read and read.shows(shown) else "unreadable"


def flip_one(screen: Screen, rng: np.random.Generator) -> Screen:
    """Give one pixel another of the screen's colours. Half the time it is on an edge, where that is hardest to see."""
    rgb = screen.rgb().copy()
    edges = np.argwhere((rgb != np.roll(rgb, rng.choice((-1, 1)), rng.integers(2))).any(axis=2))
    y, x = rng.choice(edges) if rng.random() < 0.5 else rng.integers(rgb.shape[:2])
    colours = _colours(screen)
    rgb[y, x] = rng.choice(colours[(colours != rgb[y, x]).any(axis=1)])
    return Screen.from_rgb(rgb)


def repaint_cell(screen: Screen, side: int, rng: np.random.Generator) -> Screen:
    """Give a cell, less its last row and column, another of the screen's colours: mostly the darkest."""
    rgb, colours = screen.rgb().copy(), _colours(screen)
    y, x = rng.integers(np.array(rgb.shape[:2]) // side) * side
    others = colours[(colours != rgb[y + side - 3, x + side // 2]).any(axis=1)]
    rgb[y : y + side - 1, x : x + side - 1] = others[0] if rng.random() < 0.7 else rng.choice(others)
    return Screen.from_rgb(rgb)


def pattern(like: Screen, block: int, rng: np.random.Generator) -> Screen:
    """Random blocks of a screen's colours, inside a border of the last."""
    colours = _colours(like)
    labels = rng.integers(len(colours), size=(like.height // block, like.width // block))
    labels = labels.repeat(block, axis=0).repeat(block, axis=1)
    labels[[0, -1]] = labels[:, [0, -1]] = -1
    return Screen.from_rgb(colours[labels])


def _colours(screen: Screen) -> Array:
    """From the darkest to the brightest."""
    colours = palette_of([screen])[:, ::-1]
    return colours[np.argsort(colours.sum(axis=1))]


def _oled_screen(rng: np.random.Generator) -> Screen:
    """A moment of the snake game, or else lines of text and boxes, sometimes dark on light."""
    if rng.random() < 0.6:
        return _played(uno.Snake, rng)
    picture = Bitmap()
    for top in range(int(rng.integers(4)), 57, int(rng.integers(9, 20))):
        text = "".join(rng.choice(sorted(FONT), rng.integers(8, 21)))
        picture.text(int(rng.integers(8)), top, text)
    for _ in range(rng.integers(4)):
        x, y, width, height = rng.integers((0, 0, 2, 2), (110, 50, 60, 30)).tolist()
        picture.fill(x, y, width, height, lit=None)
    if rng.random() < 0.2:
        picture.fill(0, 0, 128, 64, lit=None)
    return Screen(128, 64, Format.MONO, bytes(picture))


def _played(game: type[uno.Snake | pixelroot.Snake], rng: np.random.Generator) -> Screen:
    model = game(int(rng.integers(1, 1000)))
    for _ in range(rng.integers(1, 800)):
        model.step(frozenset([str(rng.choice(model.buttons))] if rng.random() < 0.02 else []))
    assert model.screen is not None
    return Screen(*model.size, Format(getattr(model, "format", "mono")), bytes(model.screen))


@click.command(help=__doc__)
@click.option("--screens", default=1000, help="How many OLED screens at 3 or more camera pixels to a panel pixel.")
@click.option(
    "--first-seed", default=20_000, help="Seeds below the default were in view while the decoder was written."
)
def main(screens: int, first_seed: int) -> None:
    columns = ("panel", "camera pixels per pixel", "screens", *OUTCOMES, "false pass", "false mismatch")
    click.echo(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for panel, bands in BANDS.items():
        for scales, share in bands:
            count = max(1, round(screens * share))
            with ProcessPoolExecutor() as pool:
                seeds = ([first_seed + index] for index in range(count))
                counts = sum(pool.map(partial(study, panel, scales), seeds), Counter[str]())
            shares = (f"{counts[key] / (2 * count):.1%}" for key in OUTCOMES)
            name = f"{panel.type}, `cell = {panel.cell}`" if panel.cell else panel.type
            cells = (name, "{} to {}".format(*scales), count, *shares, *(counts[key] for key in columns[-2:]))
            click.echo(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
