"""A new project's first steps, builds, and big suites: whole processes, in CPU time, a compiler's included.

The project is the counter example's sketch alone. The first rows start from an empty cache, as on a new computer.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.figure import EXAMPLES, PYTEST, RIG, Figure, growth, timed_command
from rig import find_project


def measure(scratch: Path) -> Iterator[Figure]:
    (folder := scratch / "counter").mkdir()
    sketch = Path(shutil.copy(EXAMPLES / "counter/counter.ino", folder))
    with chdir(folder), patch.dict(os.environ, TICKRIG_CACHE=str(scratch / "cache")):
        yield _step("`rig init`, with an empty cache", RIG, "init")
        yield _step("The first `pytest --update-goldens`", PYTEST, "--update-goldens")
        yield _step("The next `pytest`", PYTEST)
        yield _step("`rig build`, nothing changed", RIG, "build")
        sketch.write_text(f"{sketch.read_text()}\nint added;\n")
        yield _step("`rig build`, after an edit", RIG, "build")
    yield growth("`pytest`, a suite of {} traces on the Uno, and its report", 350, partial(_suite, scratch))


def _step(what: str, *command: object) -> Figure:
    run = timed_command(*command)
    return Figure(what, f"{run.cpu_seconds:.2f} s", peak_mb=run.peak_mb)


def _suite(scratch: Path, traces: int) -> list[object]:
    (folder := scratch / f"suite-{traces}").mkdir()
    for number in range(traces):
        shutil.copy(find_project("uno").config.suite / "meal.trace.json", folder / f"{number}.trace.json")
    return [PYTEST, folder]
