import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from rig.cli.options import (
    EXISTING,
    Games,
    bench_options,
    check_outputs,
    force_option,
    game_options,
    out_option,
    report_option,
)
from rig.core.capture import is_capture
from rig.core.errors import BadInput
from rig.core.session import Moment, Observer
from rig.core.trace import Trace
from rig.core.verdict import Verdict
from rig.core.verify import replay_file, unplayed_input
from rig.project.games import Project
from rig.report.evidence import command_for_file, save_evidence, shell_command
from rig.report.files import ReportFiles
from rig.report.html import Timeline
from rig.report.progress import Progress
from rig.report.results import Outcome
from rig.report.terminal import print_moment, print_verdict
from rig.targets.bench import Bench
from rig.targets.open import open_target


@click.command()
@click.argument("path", metavar="TRACE", type=EXISTING)
@bench_options
@game_options
@click.option("--until", type=click.IntRange(0), metavar="TICK", help="Stop there, and show the screen and state.")
@click.option("--corners", metavar="X,Y,…", help="With a video: the panel's four corners, clockwise from top left.")
@click.option("--channels", metavar="ROLE=NAME,…", help="With a logic analyser's waveform: which channel is which.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@report_option
@out_option
@force_option
def command(
    path: Path,
    bench: Bench,
    games: Games,
    until: int | None,
    corners: str | None,
    channels: str | None,
    as_json: bool,
    report: Path | None,
    out: Path,
    force: bool,
) -> int:
    """Play a trace, or a capture's trace, on a target, and judge every tick.

    It is compared with the model, or else with a capture: that file, or the one of the same name beside it.
    With neither, only what needs no reference is judged: crashes, hangs and wiring.

    The target may also be a capture, a video or a logic analyser's waveform. TRACE may also be a Wokwi scenario.
    """
    if path.suffix.lower() in (".yaml", ".yml"):
        if until is not None or corners or channels or games != Games(None, None, {}):
            raise BadInput("a scenario runs whole, on the project of its diagram, so those options do not apply")
        return _play_scenario(path, bench, as_json, ReportFiles(report, force=force), out)
    project, trace = games.load(path)
    check_outputs("report", inputs=[project.config.firmware])
    timeline, last = Timeline(project.game if report else None), dict[str, Moment]()
    with ReportFiles(report, force=force).gathering(path.name) as results:
        if until is not None:
            trace = _cut(trace, until, path, bench)
        with Progress(trace.ticks) as progress:
            observers: list[Observer] = [lambda moment: last.update(moment=moment), *([timeline] if report else [])]
            verdict = _replay(project, path, trace, bench, corners, channels, observers, progress)
        verdict = replace(verdict, notes=(*verdict.notes, *bench.ignored(verdict)))
        more = [f"--{name}={value}" for name, value in (("corners", corners), ("channels", channels)) if value]
        again = command_for_file(path, project, bench)
        evidence = save_evidence(verdict, out, path.name, project, bench, *more, command=again)
        results.outcomes.append(Outcome.of_run(timeline.run(path.name, verdict, evidence.command if evidence else "")))

    moment = last.get("moment") if until is not None else None
    if as_json:
        extra = {**(vars(evidence) if evidence else {}), **({"state": moment.state} if moment else {})}
        click.echo(json.dumps({**verdict.to_json(), **extra}, default=str))
    else:
        if moment:
            print_moment(moment.tick, moment.seen.screen, moment.state)
        print_verdict(path.name, verdict, evidence)
    return results.status


def _play_scenario(path: Path, bench: Bench, as_json: bool, files: ReportFiles, out: Path) -> int:
    from rig.project.scenarios import Scenario

    check_outputs("report")
    timeline = Timeline()
    with files.gathering(path.name) as results:
        scenario = Scenario(path)
        with open_target(scenario.project, bench) as target:
            verdict = scenario.play(target, [timeline], timeline.looked)
        verdict = replace(verdict, notes=(*verdict.notes, *bench.ignored(verdict)))
        again = shell_command(["rig", "replay", str(path), *bench.options()])
        evidence = save_evidence(verdict, out, path.name, scenario.project, bench, command=again)
        results.outcomes.append(Outcome.of_run(timeline.run(path.name, verdict, again if evidence else "")))
    if as_json:
        click.echo(json.dumps({**verdict.to_json(), **(vars(evidence) if evidence else {})}, default=str))
    else:
        print_verdict(path.name, verdict, evidence)
    return results.status


def _cut(trace: Trace, until: int, path: Path, bench: Bench) -> Trace:
    if Path(bench.on).is_file() and not is_capture(Path(bench.on)):
        raise BadInput("--until needs a target that counts ticks, which a video or waveform does not")
    if until > trace.ticks:
        raise BadInput(f"--until {until} is past the end of {path}, which has {trace.ticks} ticks")
    return trace if until == trace.ticks else replace(trace.cut(until), breaks=None)


def _replay(
    project: Project,
    path: Path,
    trace: Trace,
    bench: Bench,
    corners: str | None,
    channels: str | None,
    observers: Sequence[Observer],
    progress: Progress,
) -> Verdict:
    source = Path(bench.on)
    on_file = bench.on not in ("model", "emulator") and source.is_file()
    if on_file and bench != Bench(bench.on):
        raise BadInput(f"{source} is a recording, so options for a live target do not apply to it")
    if on_file and not is_capture(source):
        from rig.cli.decode import parse_channels, parse_corners
        from rig.recordings import replay_recording

        verdict = replay_recording(
            project,
            trace,
            source,
            corners=parse_corners(corners),
            channels=parse_channels(channels),
            observers=observers,
            progress=progress.screens,
        )
        return replace(verdict, notes=(*verdict.notes, *unplayed_input(trace)))
    if corners or channels:
        raise BadInput("--corners and --channels go with --on VIDEO or --on WAVEFORM")
    with open_target(project, bench) as target:
        return replay_file(project.game, path, trace, target, [*observers, progress])
