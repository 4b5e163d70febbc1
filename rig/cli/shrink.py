"""`rig shrink`: cut a failing trace down."""

import time
from pathlib import Path

import click

from rig.cli.hunt import print_finding, seconds_option, time_bar
from rig.cli.options import EXISTING, PATH, Games, bench_options, check_outputs, force_option, game_options
from rig.core import fields
from rig.core.output import write_new, write_output
from rig.core.text import printable
from rig.core.trace import SUFFIX, Trace
from rig.hunt.runner import Runner
from rig.hunt.shrink import failure_to_shrink, shrink
from rig.targets.bench import Bench


@click.command("shrink")
@click.argument("path", metavar="TRACE", type=EXISTING)
@click.option("--out", type=PATH, help="A .json file or a folder. Default: beside TRACE, under a new name.")
@click.option("--seconds", default=30.0, callback=seconds_option, show_default=True, help="The most time to take.")
@bench_options
@game_options
@force_option
def command(path: Path, out: Path | None, seconds: float, games: Games, bench: Bench, force: bool) -> None:
    """Cut a failing TRACE down to fewer ticks and presses, while it fails in the same way.

    The settings stay as they are; the seed may change. Exits 0 once a trace is written.
    """
    project, trace = games.load(path)
    saved = out if out and out.suffix.lower() == ".json" and not out.is_dir() else None
    if saved:
        check_outputs("out")
    name = path.name.removesuffix(SUFFIX) if path.name.endswith(SUFFIX) else path.stem
    origin = " ".join(
        filter(None, [f"Shrunk from {path.name}.", trace.description and f"That said: {trace.description}"])
    )
    with Runner(project, bench) as runner:
        with fields.at(path):
            best = failure_to_shrink(runner, trace)
        if saved:
            write_output(saved, best.described(origin).text(), force=force)
        else:
            saved = write_new(out or path.parent, f"{name}-shrunk", SUFFIX, best.described(origin).text())
        try:
            with time_bar(seconds) as show:
                start = time.monotonic()

                def going() -> bool:
                    show(time.monotonic() - start, _size(best.trace))
                    return True

                for gain in shrink(runner, best, trace.settings, seconds, going):
                    best = gain
        finally:  # Ctrl-C keeps the best so far
            write_output(saved, best.described(origin).text(), force=True)
            print_finding(best, saved, project, bench)
            click.echo(printable(f"Shrunk from {_size(trace)} to {_size(best.trace)}: {saved}"))


def _size(trace: Trace) -> str:
    return f"{trace.ticks:,} ticks and {len(trace.buttons):,} rows of buttons"
