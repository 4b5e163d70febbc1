"""Unpacks a .arduboy file: a zip whose info.json names the game's Intel HEX."""

import io
import re
import zlib
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from rig.build.cache import cached, digest
from rig.core import fields
from rig.core.errors import BadInput, CannotRun

if TYPE_CHECKING:
    from zipfile import ZipFile

SUFFIX = ".arduboy"

_MAX_BYTES, _MAX_MEMBER_BYTES = 64 << 20, 1 << 20
_METHODS = (0, 8)  # stored, and Deflate
# Published ones have comments and trailing commas in info.json, so it is searched rather than parsed.
_FIRST_BINARY = re.compile(r'"filename"\s*:\s*"([^"]+\.hex)"', re.IGNORECASE)
_FLASH_DATA = re.compile(r'"flashdata"\s*:\s*"[^"]')


def unpack(package: Path) -> Path:
    """The HEX of its first binary, in the cache."""
    import zipfile  # slow to import, and few projects need it

    with fields.at(package):
        try:
            with zipfile.ZipFile(io.BytesIO(fields.read_file(package, _MAX_BYTES))) as archive:
                info = _member(archive, "info.json").decode(errors="replace")
                if not (named := _FIRST_BINARY.search(info)):
                    raise BadInput("its info.json names no .hex file")
                content = _member(archive, named[1])
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
            raise BadInput(f"is not a zip that can be read, as a {SUFFIX} file is: {error}") from None
    if _FLASH_DATA.search(info):
        raise CannotRun(f"{package} keeps data in the flash chip of an Arduboy FX, which is not modelled")
    name = f"{package.stem}.hex"

    def save(folder: Path) -> None:
        (folder / name).write_bytes(content)

    return cached("packages", digest(name, content), save) / name


def _member(archive: "ZipFile", name: str) -> bytes:
    """In whatever folder of the zip, and in either case."""
    for member in archive.infolist():
        if PurePosixPath(member.filename).name.lower() == PurePosixPath(name).name.lower():
            if member.file_size > _MAX_MEMBER_BYTES:
                raise BadInput(f"its {name} is larger than {_MAX_MEMBER_BYTES >> 20} MB")
            if member.compress_type not in _METHODS:  # zipfile unpacks the others with no bound on memory
                raise BadInput(f"its {name} is packed by an unusual method; zip it again with Deflate")
            with archive.open(member) as file:
                return file.read(_MAX_MEMBER_BYTES)
    raise BadInput(f"has no {name} in it")
