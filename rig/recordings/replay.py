"""Judges a recording against the model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rig.core.align import Alignment, align
from rig.core.errors import CannotSee
from rig.core.model import ModelTarget, model_screens
from rig.core.screen import Screen
from rig.core.session import Moment, Observer, replay
from rig.core.target import Origin, Sight
from rig.core.trace import Trace
from rig.core.verdict import Failure, Verdict
from rig.project.games import Project
from rig.recordings.source import Corners, Counting, first_screens, open_recording

_RUN_ON = 10_000  # ticks for which the model is followed past the trace, if the recording goes on
_NOT_PROVEN = "a recording proves which screens were shown and in what order, not on which ticks, nor sounds or events"


def replay_recording(
    project: Project,
    trace: Trace,
    path: Path,
    *,
    corners: Corners | None = None,
    channels: Mapping[str, str] | None = None,
    observers: Sequence[Observer] = (),
    progress: Counting = None,
) -> Verdict:
    """Did the recording show the model's screens for this trace, all of them, in order, and no others?"""
    game = project.game
    game.check(trace)
    view, alignment = _align(project, trace, path, corners, channels, progress)
    failure = alignment.failure

    # Rules, expectations and observers need the model's state, so it is played again beside what was seen.
    seen = Sight({})
    shown: Screen | None = None

    def relay(moment: Moment) -> None:
        nonlocal seen, shown
        if failure and failure.tick == moment.tick:
            seen = Sight({view: failure.actual} if failure.actual else {}, photo=failure.photo)
            moment = moment._replace(failure=failure)
        elif (screen := moment.expected.screen) is not shown and screen:
            shown, seen = screen, Sight({view: screen} if moment.tick in alignment.matched else {})
        for observer in observers:
            observer(moment._replace(seen=seen))

    played = trace.cut(failure.tick) if failure else trace
    verdict = replay(game, played, ModelTarget(game), observers=[relay] if observers else [])
    if not failure or (verdict.failure and verdict.failure.tick < failure.tick):
        failure = verdict.failure
    return replace(
        verdict,
        trace=trace,  # a shorter trace would not account for the rest of the recording
        origin=Origin("file", path.name),
        observed=(view,) if alignment.matched or (failure and failure.actual) else (),
        screens=len(alignment.matched),
        failure=failure,
        notes=(*verdict.notes, *alignment.notes, _NOT_PROVEN),
    )


def _align(
    project: Project,
    trace: Trace,
    path: Path,
    corners: Corners | None,
    channels: Mapping[str, str] | None,
    progress: Counting,
) -> tuple[str, Alignment]:
    longer = replace(trace.cut(trace.ticks), ticks=trace.ticks + _RUN_ON)
    like = first_screens(project.game, trace)
    try:
        recording = open_recording(path, project.config.panel, corners=corners, like=like, channels=channels)
        recording.progress = progress
        result = align(model_screens(project.game, longer), recording, recording.view, trace.ticks)
    except CannotSee as error:
        return "", Alignment(failure=Failure.of_error(error, 0))
    result.failure, notes = recording.judge(result.failure)
    result.notes += notes
    return recording.view, result
