"""Prints a Markdown table for each topic that is named, or for all. Exits 1 if one misses a target, or breaks."""

import pkgutil
import sys
import tempfile
import time
import traceback
from contextlib import chdir
from importlib import import_module
from pathlib import Path

import benchmarks
from benchmarks.figure import Figure


def row(figure: Figure) -> str:
    peak = "" if figure.peak_mb is None else f"{figure.peak_mb:.0f}"
    target = figure.target + {None: "", True: ": met", False: ": **missed**"}[figure.met]
    return f"| {figure.what} | {figure.measured} | {peak} | {figure.baseline} | {target} |"


def run_topic(name: str) -> bool:
    """Say whether it met its targets."""
    topic = import_module(f"benchmarks.{name}")
    if not hasattr(topic, "measure"):
        return True
    print(f"\n### {name}\n\n{topic.__doc__}\n")
    print("| what | measured | peak MB | beside | target |\n|---|---|---|---|---|")
    start, met = time.perf_counter(), True
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for figure in topic.measure(Path(scratch)):
            print(row(figure), flush=True)
            met &= figure.met is not False
    print(f"\nThat took {time.perf_counter() - start:.0f} s.")
    return met


def main() -> int:
    names = sys.argv[1:] or [
        module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name[0] != "_"
    ]
    failed = []
    for name in names:
        try:
            if not run_topic(name):
                failed.append(f"{name} missed a target")
        except Exception:  # the other topics' figures are still wanted
            traceback.print_exc()
            failed.append(f"{name} broke")
    print(f"\n{'; '.join(failed) or 'Every target was met'}.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
