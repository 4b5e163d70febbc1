"""Screens as PNG files."""

import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image, PngImagePlugin

from rig.core.errors import BadInput
from rig.core.output import check_writable, open_output, writing_to
from rig.core.screen import GREY, Format, Screen

_SIGNATURE = ("Software", "Tickrig screen folder")
_SIGNATURE_WITHIN = 128  # bytes of the start of the file


def to_image(screen: Screen) -> Image.Image:
    """The screen at its own size, in the smallest image mode that holds it."""
    if screen.format is not Format.MONO:
        return Image.fromarray(screen.rgb())
    if screen.unreadable is None:
        return Image.fromarray(screen.lit())
    return Image.fromarray(np.where(screen.unreadable, np.uint8(GREY), screen.lit() * np.uint8(255)))


def save_png(screen: Screen, path: Path) -> None:
    with open_output(path) as file:
        to_image(screen).save(file, "PNG", compress_level=1)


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
    """A folder of numbered screens from one run. Use it in a `with` block, at whose end they replace an earlier run's.

    After an error, an earlier run's screens stay as they are; if there were none, those saved so far are kept. No other
    file is touched, but `force` replaces numbered pictures that the rig did not write.
    """

    def __init__(self, folder: Path, *, force: bool = False) -> None:
        self.folder, self.count = folder, 0
        self._signature = PngImagePlugin.PngInfo()
        self._signature.add_text(*_SIGNATURE)
        self._staging = folder / f".{secrets.token_hex(6)}.partial"
        for path in [] if force else self._numbered():
            with suppress(FileNotFoundError), path.open("rb") as file:  # another run may be replacing it
                if "\0".join(_SIGNATURE).encode() not in file.read(_SIGNATURE_WITHIN):
                    raise BadInput(
                        f"{path} was not written by the rig, and is in the way; choose another folder, or pass --force"
                    )
        check_writable(folder)

    def save(self, number: str, screen: Screen) -> None:
        with open_output(self._staging / f"{number}.png") as file:
            to_image(screen).save(file, "PNG", compress_level=1, pnginfo=self._signature)
        self.count += 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            earlier = self._numbered()
            if error and earlier:
                return
            with writing_to(self.folder):
                new = {path.replace(self.folder / path.name) for path in list(self._staging.glob("*.png"))}
                for path in set(earlier) - new:
                    path.unlink(missing_ok=True)
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)

    def _numbered(self) -> list[Path]:
        return [path for path in self.folder.glob("*.png") if path.stem.isdigit()]
