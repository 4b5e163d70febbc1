"""Translates the instructions that a firmware spends its time in to the host's own. docs/translator.md has the design.

Nothing waits for it, and nothing depends on when it is ready: translated code does to the cycle what simavr would.
"""

import hashlib
import platform
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rig.boards.chips import Chip
from rig.build.cache import cache_folder, digest
from rig.build.expiry import note_use
from rig.core.errors import CannotRun
from rig.targets.avr.library import load_bridge
from rig.targets.avr.translator.compiler import HEADERS, Compilation

if TYPE_CHECKING:
    from rig.targets.avr.translator.source import Source

# All in instructions. The interpreter runs some 100 million in a second, and the compiler translates some 1,000.
_FIRST_LOOK, _BETWEEN_LOOKS = 100_000, 1_000_000
# The hottest hundred often do most of the work. No part is large, so that a run which ends soon still leaves one.
_FIRST_PART, _LARGEST_PART = 100, 400
_EARNS_A_PART, _EARNS_EACH = 3_000_000, 10_000  # the runs that a part must stand for, and more for each in it
_HOT = 500  # runs of one instruction
_NEVER = 1 << 64


class Translator:
    """For one chip, until its flash is filled again. Call `look` when `shared.interpreted` reaches `next_look`."""

    def __init__(self, handle: Any, chip: Chip, flash: bytes) -> None:
        ffi, self._lib = load_bridge()
        self._handle, self._chip, self._flash = handle, chip, flash
        self._shared = shared = self._lib.chip_shared(handle)
        self._marks = memoryview(ffi.buffer(shared.marks, 2 * len(flash))).cast("I")
        self._heat = memoryview(ffi.buffer(shared.heat, 2 * len(flash))).cast("I")
        self._first_marks = bytes(self._marks)
        self._compilation: Compilation | None = None
        self._earned_at = shared.interpreted + _EARNS_A_PART
        self.next_look = shared.interpreted + _FIRST_LOOK
        self.parts = 0

    def look(self) -> None:
        """Take on the parts that are ready, and start on another if the run has earned it."""
        interpreted, compilation = self._shared.interpreted, self._compilation
        self.next_look = interpreted + _BETWEEN_LOOKS
        if compilation and compilation.running:
            return
        self._compilation = None
        if not self._load() and compilation and compilation.was_started:
            self.next_look = _NEVER  # it failed, and the interpreter gives the same results
        elif interpreted >= self._earned_at:
            try:
                self._compilation = self._start_if_earned()
            except (OSError, CannotRun):  # a cache that is full or read-only, or no compiler
                self.next_look = _NEVER

    def translate_now(self, least_runs: int = 1) -> None:
        """Translate all that has been interpreted this often, and wait for that. It is for tests and benchmarks."""
        self._load()
        while heat := self._hottest(least_runs, len(self._flash)):
            compilation = self._start(heat)
            compilation.wait()
            loaded = self._load()
            if compilation.was_started and loaded:
                return
            if not loaded and (compilation.was_started or (self._folder / f"{self.parts}.so").exists()):
                raise CannotRun("the translation does not compile")

    @cached_property
    def _folder(self) -> Path:
        content = hashlib.sha256(self._flash + self._first_marks).digest()
        return cache_folder() / "translations" / digest(_version(), platform.machine(), self._chip.name, content)

    def _load(self) -> bool:
        before = self.parts
        note_use(self._folder)
        while self._lib.chip_add_blocks(self._handle, bytes(self._folder / f"{self.parts}.so")):
            self.parts += 1
        return self.parts > before

    @cached_property
    def _source(self) -> "Source":
        from rig.targets.avr.translator.source import Source  # a warm cache needs none of that

        return Source(self._chip, self._flash, self._marks)

    def _start_if_earned(self) -> Compilation | None:
        heat = self._hottest(_HOT, min(_FIRST_PART * (self.parts + 1), _LARGEST_PART))
        lacking = _EARNS_A_PART + _EARNS_EACH * len(heat) - sum(heat.values())
        self._earned_at = self._shared.interpreted + lacking
        return None if lacking > 0 else self._start(heat)

    def _hottest(self, least_runs: int, most: int) -> dict[int, int]:
        """The addresses of so many instructions that are still to be translated, and how often each has run."""
        hot = sorted(((runs, 2 * word) for word, runs in enumerate(self._heat) if runs >= least_runs), reverse=True)
        wanted = (
            (address, runs)
            for runs, address in hot
            if not self._marks[address // 2] & self._lib.TRANSLATED and self._source.can_translate(address)
        )
        return dict(islice(wanted, most))

    def _start(self, heat: dict[int, int]) -> Compilation:
        return Compilation(self._folder / f"{self.parts}.so", lambda: self._source.write(heat))


@cache
def _version() -> str:
    here = Path(__file__).parent
    files = *sorted(here.glob("*.py")), here.parent / "analysis/instructions.py", HEADERS / "block.h"
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
