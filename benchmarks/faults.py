"""Plays seeded games over a faulty wire, on good and on mutant firmware: `python -m benchmarks.faults [RUNS]`."""

import random
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.wire import DISASTERS, FaultyWire
from rig import Trace, find_project, replay
from rig.core.errors import CannotRun
from rig.core.target import Origin
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.port import EmulatedPort
from rig.targets.avr.program import load_program
from rig.targets.self_tapped import SelfTappedBoard

RATES = (0.001, 0.001, 0.01, 0.05)  # of bad bytes
WRONG_TICK = 45
FAILURES = ("FALSE PASS", "FALSE MISMATCH", "WRONG TICK", "GAVE UP")

# The mutant shows one wrong pixel on one tick, which is the least that the rig has to notice.
_LAST_WAIT = "  delay(10);\n}"
_FLICKER = f"""  static uint8_t tick;
  if (tick < 255 && ++tick == {WRONG_TICK}) oled.repaint({{0, 63, 1, 1}}, [] {{ oled.fill({{0, 63, 1, 1}}); }});
  if (tick == {WRONG_TICK + 1}) show({{0, 63, 1, 1}});
"""


def soak(seeds: Iterable[int], scratch: Path) -> Counter[tuple[str, str]]:
    """How many runs had each outcome, by what the wire did."""
    project = find_project("uno")
    mutant = Path(tempfile.mkdtemp(dir=scratch), "uno")
    sketch = shutil.copytree(project.config.firmware, mutant) / "uno.ino"
    sketch.write_text(sketch.read_text().replace(_LAST_WAIT, _FLICKER + _LAST_WAIT))
    boards = [EmulatedBoard(project.config, load_program(folder)) for folder in (project.config.firmware, mutant)]
    outcomes: Counter[tuple[str, str]] = Counter()
    for seed in seeds:
        random.seed(seed)  # the link's ids come from here
        rng = random.Random(seed)
        is_mutant, rate = rng.random() < 0.5, rng.choice(RATES)
        disaster = rng.choice(DISASTERS) if rng.random() < 0.3 else ""
        board = boards[is_mutant]
        board.power_on(0)
        board.serial.clear()
        wire = FaultyWire(EmulatedPort(board), rng, rate, disaster, rng.randrange(40))
        target = SelfTappedBoard(wire, project, Origin("emulator"), dumps=rng.random() < 0.2)
        try:
            verdict = replay(project.game, _game(rng), target)
            status, tick = verdict.status, verdict.to_json()["tick"]
        except CannotRun:
            status, tick = CannotRun.status, None
        must_finish = rate <= 0.001 and not (wire.struck and disaster != "pause")
        wire_did = disaster if wire.struck else f"1 bad byte in {1 / rate:,.0f}"
        outcomes[wire_did, _outcome(status, tick, is_mutant, must_finish)] += 1
    return outcomes


def _game(rng: random.Random) -> Trace:
    start = Trace("uno", 0, rng.randrange(1024), {"move_delay": rng.randint(4, 12)})
    presses = (frozenset(rng.sample(["left", "up", "right", "down"], rng.randint(0, 2))) for _ in range(10))
    return start.with_spans((held, rng.randint(5, 12)) for held in presses)


def _outcome(status: int, tick: int | None, is_mutant: bool, must_finish: bool) -> str:
    if status == 0:
        return "FALSE PASS" if is_mutant else "matched"
    if status == 1:
        return "FALSE MISMATCH" if not is_mutant else "caught" if tick == WRONG_TICK else "WRONG TICK"
    return "GAVE UP" if must_finish else "stopped with status 3"


def main(runs: int) -> int:
    shares = [range(first, runs, 8) for first in range(8)]
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        outcomes = sum(pool.map(partial(soak, scratch=Path(scratch)), shares), Counter[tuple[str, str]]())
    for (wire_did, outcome), count in sorted(outcomes.items()):
        print(f"{wire_did:24} {outcome:24} {count:6}")
    return int(any(outcome in FAILURES for _, outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1_000))
