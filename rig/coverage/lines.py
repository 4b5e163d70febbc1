"""Which lines of a project's own source each address of its firmware belongs to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from rig.build import avr, host
from rig.core.errors import CannotSee
from rig.coverage.blocks import host_blocks
from rig.coverage.frames import frames_at
from rig.project.config import Config

_SHELF = "libraries"  # of other people's code, as is anything in a hidden folder such as .pio
# The compiler moves the loading of constants out of loops, where it runs whether or not its line does. So these count
# only for a line that has nothing else. They are masks and bits, from the AVR Instruction Set Manual.
_LOADS = {
    "ldi": (0xF000, 0xE000),
    "mov": (0xFC00, 0x2C00),
    "movw": (0xFF00, 0x0100),
    "eor": (0xFC00, 0x2400),
    "inc": (0xFE0F, 0x9403),
    "dec": (0xFE0F, 0x940A),
    "set": (0xFFFF, 0x9468),
    "bld": (0xFE08, 0xF800),
}.values()


class NoLines(CannotSee):
    """The firmware does not say what source it came from."""


class Line(NamedTuple):
    file: Path
    number: int


@dataclass(frozen=True)
class LineMap:
    """An address belongs to its own line, and to that of each call that it was inlined into."""

    folder: Path
    lines: Mapping[int, frozenset[Line]]  # by address, for those that belong to any
    written: frozenset[int] = frozenset()  # those of them that are not some library's code, inlined

    def lines_at(self, addresses: Iterable[int]) -> set[Line]:
        return {line for address in addresses for line in self.lines.get(address, ())}

    def addresses_of(self, lines: set[Line]) -> set[int]:
        return {address for address, own in self.lines.items() if not own.isdisjoint(lines)}

    def reached(self, addresses: Iterable[int]) -> dict[Path, dict[int, bool]]:
        """For each file, the lines that have code, and whether any of that is among these addresses."""
        ran = self.lines_at(addresses)
        files: dict[Path, dict[int, bool]] = {}
        for line in sorted(self.lines_at(self.lines)):
            files.setdefault(line.file, {})[line.number] = line in ran
        return files


def line_map(config: Config, firmware: Path) -> LineMap:
    """The map of a sketch or a binary, by the addresses that `Covered` gives. Raises NoLines, saying what to do."""
    if config.board.family.emulates_chip:
        binary = avr.binary_of(firmware, config.board, config.environment)
        words = _avr_code(binary)
        blocks = {address: [address] for address in words}
        hoistable = {address for address, word in words.items() if any(word & mask == bits for mask, bits in _LOADS)}
    else:
        binary = host.build(firmware, config.board, config.environment)
        blocks, hoistable = dict(host_blocks(binary)), set()
    folder = (config.folder if binary == firmware else firmware if firmware.is_dir() else firmware.parent).resolve()
    own_file = cache(partial(_own_file, folder))
    frames = frames_at(binary, chain.from_iterable(blocks.values()))

    def own_lines(addresses: list[int]) -> frozenset[Line]:
        named = (frame for address in addresses for frame in frames[address])
        return frozenset(Line(file, frame.line) for frame in named if frame.file and (file := own_file(frame.file)))

    lines = {address: own_lines(block) for address, block in blocks.items()}
    certain = {line for address, own in lines.items() if address not in hoistable for line in own}
    lines |= {address: lines[address] - certain for address in hoistable}
    if not any(lines.values()):
        raise NoLines(
            f"{firmware.resolve().name} names no line of any source in {folder}; "
            "build it there, and give both the compiler and the linker -gdwarf-4"
        )
    innermost = ((address, frame) for address, block in blocks.items() for at in block for frame in frames[at][:1])
    written = frozenset(address for address, frame in innermost if frame.file and own_file(frame.file))
    return LineMap(folder, {address: own for address, own in lines.items() if own}, written)


def _avr_code(binary: Path) -> dict[int, int]:
    """Each word, by its address."""
    from elftools.common.exceptions import ELFError  # slow to import
    from elftools.elf.elffile import ELFFile

    try:
        with binary.open("rb") as file:
            text = ELFFile(file).get_section_by_name(".text")
            start, code = (text["sh_addr"], text.data()) if text else (0, b"")
    except ELFError:
        raise NoLines(f"{binary.name} is a HEX, which names no source lines; use the sketch, or its ELF") from None
    return {start + at: int.from_bytes(code[at : at + 2], "little") for at in range(0, len(code), 2)}


def _own_file(folder: Path, named: Path) -> Path | None:
    """Copies of a sketch share their objects, so a binary may name the file of some other copy."""
    named = named.resolve()
    for top in (folder, *filter(avr.has_built, named.parents)):
        if named.is_relative_to(top) and (folder / (inner := named.relative_to(top))).is_file():
            is_foreign = any(part == _SHELF or part.startswith(".") for part in inner.parent.parts)
            return None if is_foreign else folder / inner
    return None
