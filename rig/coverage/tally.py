"""The lines that many runs have reached, as figures and as LCOV."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class FileCoverage(NamedTuple):
    path: Path
    reached: int
    total: int
    missed: list[tuple[int, str]]  # each line's number and text


@dataclass
class Coverage:
    counts: dict[Path, Counter[int]] = field(default_factory=dict)  # how many runs reached each line that has code

    def add(self, run: Mapping[Path, Mapping[int, bool]]) -> None:
        for path, lines in run.items():
            self.counts.setdefault(path, Counter()).update({number: int(ran) for number, ran in lines.items()})

    @property
    def summary(self) -> str:
        """As in "96 of 120 lines reached (80%)". It is rounded down, so that 100% means all."""
        counts = [count for lines in self.counts.values() for count in lines.values()]
        reached = sum(map(bool, counts))
        return f"{reached:,} of {len(counts):,} lines reached ({100 * reached // max(len(counts), 1)}%)"

    def files(self) -> Iterator[FileCoverage]:
        for path, lines in sorted(self.counts.items()):
            text = dict(enumerate(source_lines(path), 1))
            missed = [(number, text.get(number, "")) for number in sorted(lines) if not lines[number]]
            yield FileCoverage(path, len(lines) - len(missed), len(lines), missed)

    def lcov(self) -> str:
        """A tracefile, as the manual of LCOV's `geninfo` lays it out."""
        rows = []
        for path, lines in sorted(self.counts.items()):
            rows += ["TN:", f"SF:{path}", *(f"DA:{number},{lines[number]}" for number in sorted(lines))]
            rows += [f"LF:{len(lines)}", f"LH:{len(+lines)}", "end_of_record"]
        return "".join(f"{row}\n" for row in rows)


def source_lines(path: Path) -> list[str]:
    """As a compiler counts them. There are none if the file has gone."""
    return path.read_text("utf-8-sig", "replace").split("\n") if path.is_file() else []
