"""Finds the code of the new build that is not as in the old, to steer towards it and to say how much of it ran."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

from rig.build.cache import files_under
from rig.build.sketch import TOOL_FOLDERS, is_source
from rig.coverage import Line, LineMap, NoLines, line_map
from rig.coverage.tally import source_lines
from rig.project.config import Config
from rig.targets.avr.analysis.instructions import Flow, decode
from rig.targets.avr.program import load_program

_HEADERS = (".h", ".hpp")
_BY_ADDRESS = ("lds", "sts")  # whose constant moves whenever a variable is added


@dataclass(frozen=True)
class Changes:
    unit: str  # what `pieces` are: "line", or "block" of machine code
    pieces: Mapping[str, frozenset[int]] = field(default_factory=dict)  # by name: its addresses in the new build
    codeless: int = 0  # changed lines with no code of their own, such as constants and tables

    @property
    def addresses(self) -> frozenset[int]:
        return frozenset().union(*self.pieces.values())

    def missed(self, ran: set[int]) -> list[str]:
        return [name for name, addresses in self.pieces.items() if addresses.isdisjoint(ran)]


def find_changes(config: Config, old: Path, new: Path) -> Changes:
    """By lines where both have sources and some changed line has code. Otherwise by machine code."""
    by_lines = Changes("line")
    if all(path.is_dir() or is_source(path) for path in (old, new)):
        with suppress(NoLines):
            by_lines = _changed_lines(old if old.is_dir() else old.parent, line_map(config, new))
    if by_lines.pieces or not config.board.family.emulates_chip:
        return by_lines
    before = {shape for shape, _ in _blocks(config, old)}
    blocks = (addresses for shape, addresses in _blocks(config, new) if shape not in before)
    return Changes("block", {f"{addresses[0]:#06x}": frozenset(addresses) for addresses in blocks})


def _changed_lines(old_folder: Path, new: LineMap) -> Changes:
    addresses: dict[Line, set[int]] = {}
    for address, lines in new.lines.items():
        for line in lines:
            addresses.setdefault(line, set()).add(address)
    pieces, codeless = dict[str, frozenset[int]](), 0
    files = [path for path in files_under(new.folder, (*TOOL_FOLDERS, "libraries")) if _is_code(path)]
    for file in files:
        inner = file.relative_to(new.folder)
        with_code = sorted(line.number for line in addresses if line.file == file)
        for first, last in _edits(_counterpart(old_folder, inner, new.folder), file):
            numbers = [number for number in with_code if first <= number <= last]
            codeless += last + 1 - first - len(numbers)
            if last < first:  # lines were only taken out, and the code to either side stands for them
                numbers = [number for number in with_code if last - 1 <= number <= first + 1]
            pieces |= {f"{inner.as_posix()}:{number}": frozenset(addresses[Line(file, number)]) for number in numbers}
    return Changes("line", pieces, codeless)


def _is_code(path: Path) -> bool:
    return is_source(path) or path.suffix in _HEADERS


def _counterpart(old_folder: Path, inner: Path, new_folder: Path) -> Path:
    """A sketch's main tab is named for its folder, so that of a copy may have another name."""
    if inner.stem == new_folder.name and not (old_folder / inner).exists():
        return old_folder / inner.with_stem(old_folder.resolve().name)
    return old_folder / inner


def _edits(old: Path, new: Path) -> Iterator[tuple[int, int]]:
    """Each new line with more than a comment or a brace, as (n, n); and each deletion before line n, as (n, n - 1)."""
    before, after = (["".join(row.partition("//")[0].split()) for row in source_lines(path)] for path in (old, new))
    for kind, start, stop, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind != "equal":
            written = [index + 1 for index in range(first, last) if after[index].strip("{};")]
            yield from ((number, number) for number in written)
            if not written and any(before[start:stop]):
                yield first + 1, first


def _blocks(config: Config, firmware: Path) -> Iterator[tuple[tuple[object, ...], list[int]]]:
    """Each basic block's shape, which leaves out its registers and where it leads, and its addresses."""
    program = load_program(firmware, config.board, config.environment)
    address, shape, addresses = 0, list[object](), []
    while address < program.size:
        instruction = decode(program.flash, address)
        shape.append((instruction.mnemonic, instruction.bit, instruction.mnemonic in _BY_ADDRESS or instruction.k))
        addresses.append(address)
        address = instruction.end
        if instruction.flow is not Flow.NEXT:
            if instruction.flow is not Flow.INVALID:  # which is data
                yield tuple(shape), addresses
            shape, addresses = [], []
