from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from rig.cli.options import FILE, PATH, Games, game_options, out_option
from rig.core import capture, trace
from rig.core.errors import BadInput, RigError, worst
from rig.core.model import ModelTarget
from rig.core.session import replay
from rig.core.text import printable
from rig.core.verdict import Verdict
from rig.core.verify import verify_capture
from rig.project.games import Project
from rig.report.evidence import leave
from rig.report.html import Timeline, write_report
from rig.report.terminal import print_verdict
from rig.report.timeline import Run
from rig.targets.bench import Bench


@click.command()
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@game_options
@click.option("--report", type=FILE, help="Also write an HTML report.")
@out_option
def command(paths: tuple[Path, ...], games: Games, report: Path | None, out: Path) -> int:
    """Check captures against the models, with no board, compiler or emulator.

    In a folder, it checks every capture; every trace that has a video or logic-analyser capture of the same name
    beside it; and every other trace that says what it expects.
    """
    if games.settings:
        raise BadInput("a capture has its own settings, so --set does not apply")
    statuses, runs = list[int](), list[Run]()
    for path in paths:
        found = len(statuses)
        for file in _files(path):
            try:
                for source, project, check in _checks(file, games):
                    timeline = Timeline()
                    verdict = check(observers=[timeline] if report else [])
                    evidence = leave(verdict, out, file.name, project, Bench(source))
                    print_verdict(str(file), verdict, evidence)
                    statuses.append(verdict.status)
                    if report:
                        runs.append(timeline.run(str(file), verdict, evidence.command if evidence else ""))
            except RigError as error:
                click.echo(f"FAILED {printable(str(error))}", err=True)
                statuses.append(error.status)
        if len(statuses) == found:
            click.echo(f"FAILED {printable(str(path))}: holds no capture, and no trace that expects anything", err=True)
            statuses.append(BadInput.status)
    if report:
        write_report(report, runs)
    click.echo(f"{statuses.count(0)} of {len(statuses)} verified")
    return worst(statuses)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*") if file.name.lower().endswith((capture.SUFFIX, trace.SUFFIX)))


def _checks(path: Path, games: Games) -> Iterator[tuple[str, Project, Callable[..., Verdict]]]:
    """Each check that a file makes possible, with the target that it stands for. Each takes `observers`."""
    if capture.is_capture(path):
        with capture.Capture(path) as recorded:
            project = games.project_of(recorded.start, path)
            yield str(path), project, partial(verify_capture, project.game, recorded)
        return
    project, played = games.load(path)
    for twin in sorted(file for file in path.parent.iterdir() if f"{file.stem}{trace.SUFFIX}" == path.name):
        from rig.recordings import is_recording, replay_recording

        if is_recording(twin):
            yield str(twin), project, partial(replay_recording, project, played, twin)
    if played.expect or played.breaks:
        yield "model", project, partial(replay, project.game, played, ModelTarget(project.game))
