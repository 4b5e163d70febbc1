"""Reads an AVR's firmware from a sketch, an ELF or an Intel HEX."""

import io
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rig.boards import BOARDS, Board
from rig.boards.chips import CHIPS, Chip
from rig.build.avr import binary_of
from rig.build.cache import cached, digest, find_tool, run_tool, stamp
from rig.core import fields
from rig.core.errors import BadInput
from rig.targets.avr.analysis import SYMBOLS, StartUp, read_start_up

BLANK = b"\xff"

_MAX_FILE_BYTES = 64 << 20
_RAM = 0x800000  # where avr-gcc puts RAM among its addresses. EEPROM and the fuses follow, and an upload writes neither
_RJMP_REACH = 8 << 10  # a chip with no more flash than this has vectors of one word

Blocks = Iterable[tuple[int, bytes]]


@dataclass(frozen=True)
class Program:
    chip: Chip
    flash: bytes  # the whole of it
    elf: Path | None = None
    symbols: Mapping[str, int] = field(default_factory=dict)  # those that the analysis uses

    @classmethod
    def blank(cls, chip: Chip) -> "Program":
        return cls(chip, BLANK * chip.flash_bytes)

    @property
    def has_riglink(self) -> bool:
        return "rigLinkTickEnded" in self.symbols

    @cached_property
    def size(self) -> int:
        """The bytes of flash that it takes, in whole words."""
        length = len(self.flash.rstrip(BLANK))
        return length + length % 2

    def place(self, address: int) -> str:
        """Words for an address in flash, with its function's name if there are symbols."""
        if self.elf:
            tool = find_tool("addr2line", "binutils")
            name = run_tool(tool, "-fC", "-e", self.elf, hex(address), failure="addr2line failed").split("\n")[0]
            if not name.startswith(("?", "addr2line")):
                return f"in {name.partition(' [clone')[0]} at {address:#06x}"
        return f"at {address:#06x}"


def load_program(firmware: Path, board: Board = BOARDS["uno"], environment: str | None = None) -> Program:
    path, chip = binary_of(firmware, board, environment), CHIPS[board.chip]
    with fields.at(path):
        content = fields.read_file(path, _MAX_FILE_BYTES)
        is_elf = content.startswith(b"\x7fELF")

        def unpack(folder: Path) -> None:
            blocks, symbols, built_for = _read_elf(content) if is_elf else (_read_hex(content), {}, None)
            (folder / "flash").write_bytes(_fit(_join(blocks), built_for, board))
            (folder / "symbols").write_text(json.dumps(symbols))

        # The readers are slow to import.
        folder = cached("programs", digest(stamp(Path(__file__)), chip, SYMBOLS, content), unpack)
    symbols = json.loads((folder / "symbols").read_text())
    return Program(chip, (folder / "flash").read_bytes(), path if is_elf else None, symbols)


def _read_elf(content: bytes) -> tuple[Blocks, dict[str, int], str | None]:
    """Also the symbols, and the name of its chip if the start-up code has noted that."""
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile
    from elftools.elf.sections import SymbolTableSection

    try:
        elf = ELFFile(io.BytesIO(content))
        if elf["e_machine"] != "EM_AVR":
            raise BadInput("is an ELF for another processor than an AVR")
        blocks = [(segment["p_paddr"], segment.data()) for segment in elf.iter_segments("PT_LOAD")]
        table, note = map(elf.get_section_by_name, (".symtab", ".note.gnu.avr.deviceinfo"))
        entries = table.iter_symbols() if isinstance(table, SymbolTableSection) else ()
        symbols = {symbol.name: symbol["st_value"] % _RAM for symbol in entries if symbol.name in SYMBOLS}
        named = re.search(rb"at(\w+?)(\d\w*)", note.data()) if note else None
        return blocks, symbols, f"AT{named[1].decode()}{named[2].decode().upper()}" if named else None
    except (ELFError, ValueError, OverflowError, MemoryError) as error:
        raise BadInput(f"is a damaged ELF: {error}") from None


def _read_hex(content: bytes) -> Blocks:
    import bincopy

    text = content.decode("utf-8-sig", "replace").strip()
    if not text.startswith(":"):
        raise BadInput("is neither a sketch, an ELF nor an Intel HEX")
    if not text.upper().endswith(":00000001FF"):
        raise BadInput("is an Intel HEX that was cut short: it has no end record")
    image = bincopy.BinFile()
    try:
        image.add_ihex("\n".join(text.splitlines()))
    except (bincopy.Error, ValueError) as error:
        raise BadInput(f"is a damaged Intel HEX: {error}") from None
    return [(segment.minimum_address, bytes(segment.data)) for segment in image.segments]


def _join(blocks: Blocks) -> bytes:
    image = bytearray()
    for address, data in blocks:
        if data and address < _RAM:
            image = image.ljust(address, BLANK)
            image[address : address + len(data)] = data
    return bytes(image)


def _fit(image: bytes, built_for: str | None, board: Board) -> bytes:
    """The whole of the board's flash."""
    chip = CHIPS[board.chip]
    flash = image.ljust(chip.flash_bytes, BLANK)
    start_up = read_start_up(flash)
    if not _runs_on(chip, start_up):
        twins = (other.title for other in CHIPS.values() if other.ram[-1] == start_up.ram_end)
        name = built_for or next(twins, None)
        unnamed = f"RAM ends at {start_up.ram_end:#x}" if start_up.ram_end else f"vectors number {start_up.vectors}"
        fitting = [f'"{other.name}"' for other in BOARDS.values() if name and other.chip == name.lower()]
        remedy = f"; say board = {' or '.join(fitting)} in rig.toml" if fitting else ""
        which = f"the {name}" if name else f"one whose {unnamed}"
        raise BadInput(f"was built for another chip than the {board.title}'s {chip.title}: {which}{remedy}")
    if len(flash) > chip.flash_bytes:
        raise BadInput(f"needs {len(flash)} bytes of flash, and the {chip.title} has {chip.flash_bytes}")
    if flash.startswith(BLANK * 2):
        raise BadInput("holds no program at address 0")
    return flash


def _runs_on(chip: Chip, start_up: StartUp) -> bool:
    """A program for a smaller chip of the same family runs as it is, and so does one that has moved its stack."""
    if start_up.ram_end == chip.ram[-1] or (start_up.ram_end is None and start_up.main is None):
        return True
    vector_bytes = 2 if chip.flash_bytes <= _RJMP_REACH else 4
    same_vectors = (start_up.vectors, start_up.vector_bytes) == (chip.vectors, vector_bytes)
    return same_vectors and (start_up.ram_end is None or start_up.ram_end in chip.ram)
