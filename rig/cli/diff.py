"""`rig diff`: search for input on which two builds differ."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from rig.cli.hunt import jobs_option, seconds_option, time_bar
from rig.cli.options import EXISTING, out_option
from rig.core import fields
from rig.core.capture import load_trace
from rig.core.errors import BadInput
from rig.core.text import printable
from rig.core.trace import Trace
from rig.core.verdict import Verdict
from rig.diff.builds import find_build
from rig.diff.diff import Diff
from rig.diff.station import comparable
from rig.diff.suite import suite_of
from rig.diff.summary import CAPTIONS, Shown, as_markdown, as_text, headline
from rig.hunt.failures import size
from rig.project.config import FILE_NAME, read_config
from rig.project.games import Project, find_project, nearest_config, project_for_file
from rig.report.evidence import save_evidence, shell_command


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.option("--seconds", default=30.0, callback=seconds_option, show_default=True, help="Time to search and shrink.")
@click.option("--seed", default=0, show_default=True, help="Another seed tries other input.")
@click.option("--first", is_flag=True, help="Stop searching at the first difference.")
@jobs_option
@click.option("--replay", type=EXISTING, metavar="TRACE", help="Compare them on this trace, and do not search.")
@click.option("--markdown", is_flag=True, help="Print the result as Markdown, for a pull request.")
@click.option("--config", type=EXISTING, help="A rig.toml, or its folder. Default: the nearest one.")
@click.option("--board", metavar="NAME", help="Use this board in place of the one in rig.toml.")
@out_option
def command(
    old: str,
    new: str,
    replay: Path | None,
    markdown: bool,
    config: Path | None,
    board: str | None,
    out: Path,
    **limits: Any,
) -> int:
    """Search for the shortest input on which two builds show different things.

    OLD and NEW are each a sketch, an ELF, a HEX or a git revision. It exits 1 if they differ, 0 if it found no way to
    tell them apart, and 3 if timing keeps them from being compared.
    """
    project = _project_for(old, new, config, board)
    builds = find_build(old, project.config), find_build(new, project.config)
    diff = Diff(project, *builds, () if replay else suite_of(project), **limits)
    try:
        if replay:
            diff.replay(_load(replay, project))
        else:
            with time_bar(diff.seconds) as show:
                diff.run(lambda: show(diff.elapsed, f"{diff.runs:,} runs, {len(diff.differences)} differences"))
    except BaseException:
        if diff.differences:  # what was found is worth telling even after Ctrl-C
            _print(diff, out, markdown)
        raise
    _print(diff, out, markdown)
    return diff.status


def _project_for(old: str, new: str, config: Path | None, board: str | None) -> Project:
    """That of the current folder, or else that of a build. One that the user has not named may be a stranger's."""
    if config or nearest_config(Path.cwd()):
        return find_project(None, config=config, board=board)
    for path in (Path(new), Path(old)):
        if (path / FILE_NAME).is_file():
            return find_project(None, config=path, board=board)
        if path.exists() and (found := nearest_config(path)):
            with fields.at(path):
                return project_for_file(found, read_config(found).name, board=board)
    raise BadInput(f"there is no {FILE_NAME} here or with either build, to give the wiring; `rig init` writes one")


def _load(path: Path, project: Project) -> Trace:
    trace = replace(load_trace(path), expect=(), breaks=None)
    with fields.at(path):
        if trace.game != project.game.name:
            raise BadInput(f"it is a trace of {trace.game!r}, and {FILE_NAME} describes {project.game.name!r}")
        comparable(project, trace.settings).game.check(trace)
    return trace


def _print(diff: Diff, out: Path, markdown: bool) -> None:
    found = sorted((one.finding.verdict for one in diff.differences.values()), key=lambda verdict: size(verdict.trace))
    shown = [_save(diff, f"DIFFERENCE {number}", verdict, out) for number, verdict in enumerate(found, 1)]
    if diff.parted and not shown:
        shown = [_save(diff, "TIMING", diff.parted, out)]
    if markdown:
        click.echo(as_markdown(diff, shown))
    else:
        click.echo(f"{as_text(diff, shown, colour=sys.stdout.isatty())}\n{printable(headline(diff))}")


def _save(diff: Diff, title: str, verdict: Verdict, out: Path) -> Shown:
    name = f"{diff.project.game.name}-{title.split()[0].lower()}"
    evidence = save_evidence(verdict, out, name, diff.project, diff.new.bench, captions=CAPTIONS)
    if evidence and evidence.trace:
        words = "rig", "diff", diff.old.word, diff.new.word, f"--replay={evidence.trace}", *diff.project.options
        evidence = replace(evidence, command=shell_command(words))
    return Shown(title, verdict, evidence)
