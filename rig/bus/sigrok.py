"""Reads sigrok's session files: a ZIP of `metadata` and raw samples (sigrok.org/wiki/File_format:Sigrok/v2)."""

import copy
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from zlib_ng import zlib_ng

from rig.bus.waves import BLOCK, MAX_CHANNELS, MAX_HEADER, Chunk, Waves, changes, check_size
from rig.core.errors import BadInput

_DAMAGE: Any = (zipfile.BadZipFile, zlib.error, zlib_ng.error, EOFError, RuntimeError, ValueError, OSError)
_PREFIXES = {"": 1, "k": 1e3, "m": 1e6, "g": 1e9}


def read_sigrok(path: Path) -> Waves:
    with _archive(path) as archive:
        members = {member.filename: member for member in archive.infolist()}
        if "metadata" not in members:
            raise BadInput("is not a sigrok session: it holds no metadata")
        with archive.open("metadata") as file:
            text = file.read(MAX_HEADER).decode(errors="replace")
    metadata = {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in text.splitlines())}
    pattern = re.compile(re.escape(metadata.get("capturefile", "logic-1")) + r"(-\d+)?")
    parts = [members[name] for name in sorted(filter(pattern.fullmatch, members), key=lambda name: (len(name), name))]
    check_size(sum(part.file_size for part in parts))
    if not parts or metadata.get("unitsize") not in list("12345678"):
        raise BadInput(f"holds no digital samples of 1 to {MAX_CHANNELS} channels")
    unit, period = int(metadata["unitsize"]), sample_period(metadata.get("samplerate", ""))
    names = [metadata.get(f"probe{channel + 1}", "") for channel in range(8 * unit)]

    def rows() -> Iterator[Chunk]:
        first, rest = 0, b""
        for block in _unpacked(path, parts):
            block = rest + block
            count = len(block) // unit
            rest = block[count * unit :]
            if unit in (1, 2, 4, 8):
                samples = np.frombuffer(block, f"<u{unit}", count)
            else:
                samples = np.ndarray(count, "<u8", block + bytes(8), strides=unit) & np.uint64(256**unit - 1)
            kept = changes(samples)
            yield Chunk((kept.astype(np.float64) + first) * period, samples[kept])
            first += count

    return Waves(names, rows, timed=bool(period))


def sample_period(rate: str) -> float:
    """The seconds between samples, from a rate such as "24 MHz"; 0 if it gives none."""
    found = re.match(r"(\d{1,12}(?:\.\d+)?)\s*([kmg]?)", rate.strip().lower())
    return 1 / (float(found[1]) * _PREFIXES[found[2]]) if found and float(found[1]) else 0.0


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if any(
                member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in archive.filelist
            ):
                raise BadInput("is packed in a way that sigrok does not use")
            yield archive
    except _DAMAGE as error:
        raise BadInput(f"is damaged, or is not a sigrok session: {str(error) or 'it is cut short'}") from None


def _unpacked(path: Path, parts: list[zipfile.ZipInfo]) -> Iterator[bytes]:
    with _archive(path) as archive:
        for part in parts:
            size = checksum = 0
            for block in _inflated(archive, part):
                size, checksum = size + len(block), zlib_ng.crc32(block, checksum)
                if size > part.file_size:
                    raise BadInput(f"is damaged: {part.filename} unpacks to more than its stated size")
                yield block
            if checksum != part.CRC:
                raise BadInput(f"is damaged: {part.filename} has the wrong checksum")


def _inflated(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """Inflating is most of the work, and zlib-ng is many times faster than zipfile's zlib on long runs of one level."""
    packed = copy.copy(part)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, part.compress_size
    del packed.CRC
    inflater = zlib_ng.decompressobj(-15)
    with archive.open(packed) as file:
        while (data := file.read(BLOCK)) and not inflater.eof:
            if part.compress_type == zipfile.ZIP_STORED:
                yield data
                continue
            while block := inflater.decompress(data, BLOCK):
                yield block
                data = inflater.unconsumed_tail
