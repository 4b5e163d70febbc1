"""Reads an ATmega328P's firmware from a sketch, an ELF or an Intel HEX."""

import io
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rig.build.avr import binary_of
from rig.build.cache import cached, digest, find_tool, run_tool, stamp
from rig.core import fields
from rig.core.errors import BadInput
from rig.targets.avr.idioms import find_ram_end

FLASH_BYTES = 32 << 10
EEPROM_BYTES = 1 << 10
BLANK = b"\xff"

_MAX_FILE_BYTES = 64 << 20
_RAM, _EEPROM, _FUSES = 0x800000, 0x810000, 0x820000  # where avr-gcc puts each memory among its addresses
_AVR5 = 5  # the ATmega328P's family, in an ELF's flags
_RAM_ENDS = (None, 0x8FF, 0x4FF)  # the last is the ATmega168's, whose programs run as they are
_SYMBOLS = ("rigLinkTickEnded", "__heap_start")

Blocks = Iterable[tuple[int, bytes]]


@dataclass(frozen=True)
class Program:
    flash: bytes = BLANK * FLASH_BYTES
    eeprom: bytes = BLANK * EEPROM_BYTES
    elf: Path | None = None
    tick_ended: int | None = None  # the address of RigLink's hook
    heap_start: int | None = None

    def place(self, address: int) -> str:
        """Words for an address in flash, with its function's name if there are symbols."""
        if self.elf:
            tool = find_tool("addr2line", "binutils")
            name = run_tool(tool, "-fC", "-e", self.elf, hex(address), failure="addr2line failed").split("\n")[0]
            if not name.startswith(("?", "addr2line")):
                return f"in {name.partition(' [clone')[0]} at {address:#06x}"
        return f"at {address:#06x}"


def load_program(firmware: Path) -> Program:
    path = binary_of(firmware)
    with fields.at(path):
        content = fields.read_file(path, _MAX_FILE_BYTES)
        is_elf = content.startswith(b"\x7fELF")

        def unpack(folder: Path) -> None:
            blocks, symbols = _read_elf(content) if is_elf else (_read_hex(content), {})
            (folder / "memories").write_bytes(_memories(blocks))
            (folder / "symbols").write_text(json.dumps(symbols))

        folder = cached("programs", digest(stamp(Path(__file__)), content), unpack)  # the readers are slow to import
    memories, symbols = (folder / "memories").read_bytes(), json.loads((folder / "symbols").read_text())
    return Program(
        memories[:FLASH_BYTES], memories[FLASH_BYTES:], path if is_elf else None, *map(symbols.get, _SYMBOLS)
    )


def _read_elf(content: bytes) -> tuple[Blocks, dict[str, int]]:
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile
    from elftools.elf.sections import SymbolTableSection

    try:
        elf = ELFFile(io.BytesIO(content))
        if elf["e_machine"] != "EM_AVR" or elf["e_flags"] & 0x7F != _AVR5:
            raise BadInput("is an ELF for another processor than the Uno's ATmega328P")
        blocks = [(segment["p_paddr"], segment.data()) for segment in elf.iter_segments("PT_LOAD")]
        table = elf.get_section_by_name(".symtab")
        symbols = table.iter_symbols() if isinstance(table, SymbolTableSection) else ()
        return blocks, {symbol.name: symbol["st_value"] % _RAM for symbol in symbols if symbol.name in _SYMBOLS}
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
        image.add_ihex(text)
    except (bincopy.Error, ValueError) as error:
        raise BadInput(f"is a damaged Intel HEX: {error}") from None
    return [(segment.minimum_address, bytes(segment.data)) for segment in image.segments]


def _memories(blocks: Blocks) -> bytes:
    """Flash, then EEPROM."""
    flash, eeprom = bytearray(Program.flash), bytearray(Program.eeprom)
    for address, data in blocks:
        if not data or address >= _FUSES or _RAM <= address < _EEPROM:
            continue
        name, memory, at = ("EEPROM", eeprom, address - _EEPROM) if address >= _EEPROM else ("flash", flash, address)
        if at + len(data) > len(memory):
            raise BadInput(f"needs {at + len(data)} bytes of {name}, and the ATmega328P has {len(memory)}")
        memory[at : at + len(data)] = data
    if flash.startswith(BLANK * 2):
        raise BadInput("holds no program at address 0")
    if (end := find_ram_end(bytes(flash))) not in _RAM_ENDS:
        raise BadInput(f"was built for another chip than the Uno's ATmega328P: one whose RAM ends at {end:#x}")
    return bytes(flash + eeprom)
