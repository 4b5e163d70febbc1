"""Screens as PNG files."""

from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from rig.core.errors import BadInput
from rig.core.screen import GREY, Format, Screen

_SIGNATURE = ("Software", "Tickrig screen folder")


def to_image(screen: Screen) -> Image.Image:
    """The screen at its own size, in the smallest image mode that holds it."""
    if screen.format is not Format.MONO:
        return Image.fromarray(screen.rgb())
    if screen.unreadable is None:
        return Image.fromarray(screen.lit())
    return Image.fromarray(np.where(screen.unreadable, np.uint8(GREY), screen.lit() * np.uint8(255)))


def save_png(screen: Screen, path: Path) -> None:
    to_image(screen).save(path, "PNG", compress_level=1)


def load_png(path: Path) -> Screen:
    """Read a picture as a screen: mono if it holds only black and white."""
    try:
        with Image.open(path) as image:
            Format.RGB888.size(*image.size)
            screen = Screen.from_rgb(np.asarray(image.convert("RGB")))
    except (OSError, Image.DecompressionBombError, BadInput) as error:
        raise BadInput(f"{path}: cannot be read as a picture: {error}") from None
    mono = screen.packed(Format.MONO)
    return screen if mono is None else Screen(screen.width, screen.height, Format.MONO, mono)


class ScreenFolder:
    """A folder of numbered screens from one run. Those that an earlier run wrote go; nothing else is touched."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.count = folder, 0
        self._signature = PngImagePlugin.PngInfo()
        self._signature.add_text(*_SIGNATURE)
        folder.mkdir(parents=True, exist_ok=True)
        numbered = [path for path in folder.glob("*.png") if path.stem.isdigit()]
        for path in numbered:
            with path.open("rb") as file:
                if "\0".join(_SIGNATURE).encode() not in file.read(128):
                    raise BadInput(f"{path} was not written by the rig, and is in the way; choose another folder")
        for path in numbered:
            path.unlink()

    def save(self, number: str, screen: Screen) -> None:
        to_image(screen).save(self.folder / f"{number}.png", compress_level=1, pnginfo=self._signature)
        self.count += 1
