"""`rig hunt`: search for failures, and shrink them."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from rig.cli.options import FOLDER, Games, bench_options, game_options
from rig.core.output import OUT_FOLDER
from rig.core.text import printable
from rig.hunt.failures import Finding
from rig.hunt.hunt import Hunt
from rig.project.games import Project
from rig.report.evidence import Evidence, replay_command
from rig.report.terminal import print_verdict
from rig.targets.bench import Bench

_MOST_SECONDS = 30 * 24 * 3600
_MOST_JOBS = 256
_BAR_STEPS = 1000


def seconds_option(_: click.Context, __: click.Parameter, seconds: float) -> float:
    if not 0 < seconds <= _MOST_SECONDS:
        raise click.BadParameter(f"{seconds:g} is not above 0 and at most {_MOST_SECONDS}")
    return seconds


jobs_option = click.option(
    "--jobs", type=click.IntRange(1, _MOST_JOBS), help="Workers. Default: one a core; one for a board."
)


@click.command("hunt")
@click.argument("game", required=False)
@click.option("--out", type=FOLDER, default=OUT_FOLDER, show_default=True, help="The folder for the traces.")
@click.option("--seconds", default=30.0, callback=seconds_option, show_default=True, help="Time to search and shrink.")
@click.option("--seed", default=0, show_default=True, help="Another seed plays other games.")
@click.option("--games", "most_games", type=click.IntRange(1), help="Stop searching after this many games.")
@click.option("--first", is_flag=True, help="Stop searching at the first failure.")
@jobs_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@bench_options
@game_options
def command(game: str | None, games: Games, bench: Bench, out: Path, as_json: bool, **limits: Any) -> int:
    """Play generated games of GAME on a target, and write each way that it fails as a shrunk trace.

    It needs no model to find a crash, a hang, a stack overflow, a write through a null pointer or a reboot. With one,
    a failure is also a difference from it, or a break of its rules of fairness. The bugs that a model keeps on purpose
    count only with --on model.
    """
    project = games.named(game)
    hunt = Hunt(project, bench, games.start(project, project.game.seeds[0]), out, **limits)
    try:
        with time_bar(hunt.seconds) as show:
            hunt.run(lambda: show(hunt.elapsed, progress_words(hunt)))
    finally:  # what was found is worth telling even after Ctrl-C, or with the board unplugged
        if hunt.ticks or hunt.findings:
            (_print_json if as_json else _print)(hunt)
    if not as_json:
        ways = len(hunt.findings)
        click.echo(f"FAILED in {ways} way{'s' * (ways > 1)}" if ways else f"PASSED: no {_sought(hunt)} was found")
    return hunt.status


@contextmanager
def time_bar(seconds: float) -> Iterator[Callable[[float, str], None]]:
    """On a terminal, a bar of the time allowed. Gives a function that takes the seconds gone, and words to show."""
    look: dict[str, Any] = {"width": 20, "show_eta": False, "file": sys.stderr, "hidden": not sys.stderr.isatty()}
    with click.progressbar(length=_BAR_STEPS, item_show_func=lambda words: words, **look) as bar:

        def show(elapsed: float, words: str) -> None:
            if steps := int(min(elapsed / seconds, 1) * _BAR_STEPS) - bar.pos:
                bar.update(steps, words)

        yield show


def print_finding(finding: Finding, path: Path, project: Project, bench: Bench) -> None:
    notes = (
        *(["the model keeps this bug on purpose, so a replay reports it and passes"] if finding.known else []),
        *([] if finding.repeats else ["it did not fail again when it was replayed, so it is not shrunk"]),
        *finding.verdict.notes,
    )
    evidence = Evidence(path, None, None, replay_command(path, project, bench))
    print_verdict(path.name, replace(finding.verdict, notes=notes), evidence)


def progress_words(hunt: Hunt) -> str:
    reached = f", {sum(hunt.situations.values())} of {len(hunt.situations)} situations" if hunt.situations else ""
    edges = f", {len(hunt.edges):,} branches" if hunt.edges else ""
    return f"{hunt.games:,} games{edges}{reached}, {len(hunt.findings)} failures"


def _sought(hunt: Hunt) -> str:
    if hunt.project.game.model is None:
        return "crash"
    return "broken rule" if hunt.bench.on == "model" else "new failure"


def _print(hunt: Hunt) -> None:
    for signature, finding in hunt.findings.items():
        print_finding(finding, hunt.paths[signature], hunt.project, hunt.bench)
        click.echo()
    lines = [
        f"Hunted {hunt.project.game.name} for {hunt.elapsed:.1f} s with seed {hunt.seed}: "
        f"{hunt.games:,} games, {hunt.ticks:,} ticks, {hunt.screens:,} screens compared",
        f"  on: {hunt.origin}",
        f"  observed: {', '.join(hunt.observed) or 'nothing'}",
    ]
    if hunt.edges:
        lines.append(f"  code: the search took {len(hunt.edges):,} branches, those of libraries included")
    for word, reached in (("reached", True), ("missed", False)):
        if names := hunt.situations_that(reached):
            lines.append(f"  {word} {len(names)} of {len(hunt.situations)} situations: {'; '.join(names)}")
    lines += [f"  known bug, met as the model has it: {bug}" for bug in hunt.known_bugs]
    lines += [f"  note: {note}" for note in hunt.notes]
    click.echo(printable("\n".join(lines)))


def _print_json(hunt: Hunt) -> None:
    failures = [
        {
            **finding.verdict.to_json(),
            "way": str(signature),
            "known": finding.known or None,
            "trace": str(hunt.paths[signature]),
        }
        for signature, finding in hunt.findings.items()
    ]
    summary = {name: getattr(hunt, name) for name in ("seed", "games", "ticks", "screens")}
    summary |= {name: list(getattr(hunt, name)) for name in ("observed", "known_bugs", "notes")}
    summary["edges"] = len(hunt.edges)
    summary |= {"reached": hunt.situations_that(True), "missed": hunt.situations_that(False), "failures": failures}
    click.echo(json.dumps({"game": hunt.project.game.name, "on": hunt.origin and hunt.origin.kind, **summary}))
