"""Prints a Markdown table for each topic that is named, or for all. Exits 1 if one misses a target, or breaks.

It ends with fresh figures for the rows that docs/speed.md has chosen.
"""

import pkgutil
import re
import sys
import tempfile
import time
import traceback
from contextlib import chdir
from importlib import import_module
from pathlib import Path

import benchmarks
from benchmarks.figure import Figure

_PAGE = Path(__file__).parent.parent / "docs/speed.md"
_HEAD, _RULE = "| what | measured | peak MB | beside | target |", "|---|---|---|---|---|"


def row(figure: Figure) -> str:
    peak = "" if figure.peak_mb is None else f"{figure.peak_mb:.0f}"
    target = figure.target + {None: "", True: ": met", False: ": **missed**"}[figure.met]
    return f"| {figure.what} | {figure.measured} | {peak} | {figure.baseline} | {target} |"


def run_topic(name: str, figures: dict[tuple[str, str], Figure]) -> None:
    """Print its table, and add to `figures`."""
    topic = import_module(f"benchmarks.{name}")
    if not hasattr(topic, "measure"):
        return
    print(f"\n### {name}\n\n{topic.__doc__}\n\n{_HEAD}\n{_RULE}")
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for figure in topic.measure(Path(scratch)):
            print(row(figure), flush=True)
            figures[name, figure.what] = figure
    print(f"\nThat took {time.perf_counter() - start:.0f} s.")


def print_page_table(names: list[str], figures: dict[tuple[str, str], Figure]) -> None:
    print(f"\n### For docs/speed.md\n\n| topic {_HEAD}\n|---{_RULE}")
    for name, what in re.findall(r"^\| (\w+) \| (.+?) \|", _PAGE.read_text(), re.MULTILINE):
        if name in names:
            print(f"| {name} {row(figures.get((name, what), Figure(what, 'not measured')))}")


def main() -> int:
    names = sys.argv[1:] or [
        module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name[0] != "_"
    ]
    figures: dict[tuple[str, str], Figure] = {}
    failed = []
    for name in names:
        try:
            run_topic(name, figures)
        except Exception:  # the other topics' figures are still wanted
            traceback.print_exc()
            failed.append(f"{name} broke")
    print_page_table(names, figures)
    failed += [f"{name} missed its target for: {what}" for (name, what), one in figures.items() if one.met is False]
    print("", *failed or ["Every target was met."], sep="\n")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
