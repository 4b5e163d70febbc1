"""Judges with a capture: against the model, or in its place."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rig.core.capture import SUFFIX, Capture, is_capture, load_trace
from rig.core.errors import BadInput
from rig.core.game import Game
from rig.core.names import files_beside
from rig.core.session import Observer, Session, replay
from rig.core.target import Target
from rig.core.trace import Trace
from rig.core.verdict import Verdict


def verify_capture(game: Game, capture: Capture, observers: Sequence[Observer] = ()) -> Verdict:
    """Compare a capture with the game's model. Memory does not grow with its length."""
    if game.model is None:
        raise BadInput(f"{game.name!r} has no model to check {capture.path} against; `rig replay` runs it on a target")
    if capture.start.expect or not capture.start.has_only_buttons:
        return replay(game, load_trace(capture.path), capture, observers=observers)
    session = Session(game, capture, capture.start, observers=observers)
    while session.follow(remember=False):
        pass
    verdict = session.verdict()
    if verdict.failure:
        buttons = load_trace(capture.path).cut(verdict.trace.ticks).buttons
        return replace(verdict, trace=replace(verdict.trace, buttons=buttons))
    return verdict


def replay_file(game: Game, path: Path, trace: Trace, target: Target, observers: Sequence[Observer] = ()) -> Verdict:
    """Replay the trace that was read from `path`.

    A game with no model is compared with a capture, if there is one. With neither, what needs no reference is judged.
    """
    if game.model or not (recorded := capture_for(path)):
        verdict = replay(game, trace, target, observers=observers)
    else:
        with Capture(recorded) as capture:
            verdict = replay(game, trace, target, reference=capture, observers=observers)
    return replace(verdict, notes=(*verdict.notes, *unplayed_input(trace)))


def capture_for(path: Path) -> Path | None:
    """This file if it is a capture, or else the capture of the same name beside it."""
    if is_capture(path):
        return path
    return next((file for file in files_beside(path) if file.suffix.lower() == SUFFIX), None)


def unplayed_input(trace: Trace) -> list[str]:
    """A note for presses that come after a trace's last tick."""
    late = [tick for tick, held in trace.buttons if held and tick > trace.ticks]
    if not late:
        return []
    return [f'the input from tick {late[0]} on is past the end and was never played: "ticks" is {trace.ticks}']
