"""Photos and videos as files."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from rig.camera.geometry import Geometry
from rig.camera.raster import Array
from rig.core.errors import BadInput

MAX_PHOTO_PIXELS = 110_000_000
MAX_FRAME_PIXELS = 8192 * 4320
_MAX_SIDE = 32_000  # OpenCV remaps no picture with a side past 32,767
_VIDEO_SUFFIXES = (".mp4", ".mov", ".avi", ".mkv", ".webm")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"mif2", b"msf1", b"avif")
_USUAL_FRAME = 1 / 30  # seconds
_EVIDENCE_SIDE = 1600
_EVIDENCE_QUALITY = 90
_OUTLINE = 1.06  # times the panel's size, so that the line hides none of it
_STRIP = 256  # rows of a photo that are converted at a time
# What each value of EXIF's Orientation asks for (CIPA DC-008, 4.6.4): to transpose, and then OpenCV's code for a flip.
_TRANSPOSED = (5, 6, 7, 8)
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}


def hush() -> None:
    """Keep OpenCV's and FFmpeg's own complaints off the terminal, unless the user has asked for them."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # older releases have it at the top level


def load_photo(path: Path) -> Array | None:
    """A photo in BGR, turned as its EXIF data says; or None if the file is not a still picture."""
    if path.suffix.lower() in _VIDEO_SUFFIXES and path.is_file():
        _refuse_heif(path)
        return None  # spares Pillow loading every format that it knows
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            if image.format in ("GIF", "MPEG") and getattr(image, "is_animated", True):
                return None
            _limit(path, image.size, MAX_PHOTO_PIXELS)
            picture, orientation = _bgr(image), image.getexif().get(ExifTags.Base.Orientation, 1)
            image.close()  # frees its pixels before they are copied again
        if orientation in _TRANSPOSED:
            picture = cv2.transpose(picture)
        return cv2.flip(picture, _FLIPS[orientation], picture) if orientation in _FLIPS else picture
    except UnidentifiedImageError:
        _refuse_heif(path)
        return None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise BadInput(f"{path}: cannot be read as a photo: {getattr(error, 'strerror', None) or error}") from None


def frames(path: Path) -> Iterator[tuple[float, Array]]:
    """Each frame of a video in BGR, with its time in seconds."""
    hush()
    video = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    try:
        size = (int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), int(video.get(cv2.CAP_PROP_FRAME_HEIGHT)))
        if video.isOpened():
            _limit(path, size, MAX_FRAME_PIXELS)
        video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        read, frame = video.read()
        if not read:
            raise BadInput(f"{path}: is damaged, or is neither a photo (JPEG, PNG) nor a video (MP4, MOV, AVI, MKV)")
        seconds = -_USUAL_FRAME
        while read:
            stamp = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
            seconds = stamp if stamp > seconds else seconds + _USUAL_FRAME  # a bare stream has no times
            yield seconds, frame
            read, frame = video.read()
    finally:
        video.release()


def jpeg(picture: Array, geometry: Geometry | None = None) -> bytes:
    """What the camera saw, with a line round where the panel was taken to be."""
    shrink = min(1, _EVIDENCE_SIDE / max(picture.shape))
    size = [max(1, round(side * shrink)) for side in picture.shape[1::-1]]
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    if geometry is not None:
        outline = geometry.project(geometry.canvas.outline * _OUTLINE) * shrink
        cv2.polylines(small, [outline.round().astype(np.int32)], True, (255, 0, 255), 1, cv2.LINE_AA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _EVIDENCE_QUALITY])[1].tobytes()


def _bgr(image: Image.Image) -> Array:
    """Strip by strip, since each whole copy of the largest photo takes 400 MB."""
    image.load()
    picture = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, _STRIP):
        strip = image.crop((0, top, image.width, min(top + _STRIP, image.height)))
        if strip.mode.startswith("I;16"):
            strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
        picture[top : top + _STRIP] = cv2.cvtColor(np.asarray(strip.convert("RGB")), cv2.COLOR_RGB2BGR)
    return picture


def _refuse_heif(path: Path) -> None:
    """Phones store these photos as tiles, which FFmpeg would take for a video and read only the first of."""
    with path.open("rb") as file:
        head = file.read(12)
    if head[4:8] == b"ftyp" and head[8:] in _HEIF_BRANDS:
        raise BadInput(
            f"{path}: is a HEIC (HEIF) photo, which cannot be read; export it as JPEG, or on an iPhone choose "
            "Settings > Camera > Formats > Most Compatible"
        )


def _limit(path: Path, size: tuple[int, int], pixels: int) -> None:
    if size[0] * size[1] > pixels or max(size) > _MAX_SIDE:
        raise BadInput(
            f"{path}: {size[0]}x{size[1]} is past the limit of {pixels // 10**6} megapixels and {_MAX_SIDE:,} a side"
        )
