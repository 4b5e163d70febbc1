from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from rig.cli.options import PATH, Games, check_outputs, force_option, game_options, out_option, report_option
from rig.core import capture, names
from rig.core.errors import BadInput, RigError
from rig.core.model import ModelTarget
from rig.core.session import replay
from rig.core.text import printable
from rig.core.verdict import Verdict
from rig.core.verify import unplayed_input, verify_capture
from rig.project.games import Project
from rig.recordings.source import is_recording
from rig.report.evidence import command_for_file, save_evidence
from rig.report.files import ReportFiles
from rig.report.html import Timeline
from rig.report.results import Outcome, Results
from rig.report.terminal import print_note, print_verdict
from rig.targets.bench import Bench


@click.command()
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@game_options
@report_option
@out_option
@force_option
def command(paths: tuple[Path, ...], games: Games, report: Path | None, out: Path, force: bool) -> int:
    """Check captures against the models, with no board, compiler or emulator.

    In a folder, it checks every capture; every trace that has a video or waveform of the same name
    beside it; and every other trace that says what it expects.
    """
    check_outputs("report")
    with ReportFiles(report, force=force).gathering("rig verify") as results:
        if games.settings:
            raise BadInput("a capture has its own settings, so --set does not apply")
        for path in paths:
            found = len(results.outcomes)
            for file in _files(path, results):
                _verify(file, games, out, results, watch=report is not None)
            if len(results.outcomes) == found:
                _add_error(results, path, BadInput(f"{path}: holds no capture, and no trace that expects anything"))
    for note in results.notes:
        print_note(note)
    click.echo(f"{results.passed} of {len(results.outcomes)} verified")
    return results.status


def _verify(file: Path, games: Games, out: Path, results: Results, *, watch: bool) -> None:
    found = len(results.outcomes)
    try:
        for source, project, check in _checks(file, games):
            timeline, bench = Timeline(project.game), Bench(source)
            try:
                verdict = check(observers=[timeline] if watch else [])
            except RigError as error:  # the trace's other recordings are still checked
                _add_error(results, file, error)
                continue
            if not capture.is_capture(file):
                verdict = replace(verdict, notes=(*verdict.notes, *unplayed_input(capture.load_trace(file))))
            command = command_for_file(file, project, bench)
            evidence = save_evidence(verdict, out, file.name, project, bench, command=command)
            print_verdict(str(file), verdict, evidence)
            run = timeline.run(str(file), verdict, evidence.command if evidence else "")
            results.outcomes.append(Outcome.of_run(run))
    except RigError as error:
        _add_error(results, file, error)
    if len(results.outcomes) == found:
        results.notes.append(f"{file} was not checked: it expects nothing, and has no recording beside it")


def _add_error(results: Results, path: Path, error: RigError) -> None:
    click.echo(f"FAILED {printable(str(error))}", err=True)
    results.outcomes.append(Outcome.of_error(str(path), error))


def _files(path: Path, results: Results) -> list[Path]:
    """The traces and captures at `path`. What else in a folder might have been meant to be checked is noted."""
    if not path.is_dir():
        return [path]
    everything, files = sorted(path.rglob("*")), []
    for file in everything:
        note = names.misnaming(file)
        if names.is_well_named(file) or (note and names.looks_misnamed(file)):
            files.append(file)
        if note:
            results.notes.append(note if file in files else f"{note}; it was not checked")
    paired = {
        twin for file in files if not file.name.lower().endswith(capture.SUFFIX) for twin in names.files_beside(file)
    }
    lone = [file for file in everything if is_recording(file) and file not in paired]
    results.notes += [f"{file} was not checked: there is no {file.stem}.trace.json beside it" for file in lone]
    return files


def _checks(path: Path, games: Games) -> Iterator[tuple[str, Project, Callable[..., Verdict]]]:
    """Each check that a file makes possible, with the target that it stands for. Each takes `observers`."""
    if capture.is_capture(path):
        with capture.Capture(path) as recorded:
            project = games.project_of(recorded.start, path)
            yield str(path), project, partial(verify_capture, project.game, recorded)
        return
    project, played = games.load(path)
    for twin in filter(is_recording, names.files_beside(path)):
        from rig.recordings import replay_recording

        yield str(twin), project, partial(replay_recording, project, played, twin)
    if played.expect or played.breaks:
        yield "model", project, partial(replay, project.game, played, ModelTarget(project.game))
