"""Prints a Markdown table for each topic that is named, or for all. Exits 1 if a target is missed."""

import pkgutil
import sys
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path

import benchmarks
from benchmarks.figure import Figure


def row(figure: Figure) -> str:
    peak = "" if figure.peak_mb is None else f"{figure.peak_mb:.0f}"
    target = figure.target + {None: "", True: ": met", False: ": **missed**"}[figure.met]
    return f"| {figure.what} | {figure.measured} | {peak} | {figure.baseline} | {target} |"


def main() -> int:
    names = sys.argv[1:] or [
        module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name[0] != "_"
    ]
    missed = False
    for topic in [import_module(f"benchmarks.{name}") for name in names]:
        if not hasattr(topic, "measure"):
            continue
        print(f"\n### {topic.__name__.partition('.')[2]}\n\n{topic.__doc__}\n")
        print("| what | measured | peak MB | beside | target |\n|---|---|---|---|---|")
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            for figure in topic.measure(Path(scratch)):
                print(row(figure), flush=True)
                missed |= figure.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
