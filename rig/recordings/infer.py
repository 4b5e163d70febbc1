"""Recovers a seed and button presses from a recording that starts at power-on."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from rig.core.compare import compare_screens
from rig.core.errors import CannotSee
from rig.core.game import Game
from rig.core.screen import Screen
from rig.core.target import Origin
from rig.core.trace import Trace
from rig.core.verdict import Failure, Kind, Verdict
from rig.project.games import Project
from rig.recordings.clues import Clues
from rig.recordings.input_solver import Play, Search
from rig.recordings.source import Corners, Counting, first_screens, open_recording

MAX_SEEDS = 4096  # tried when none is given
_MAX_TICKS, _MAX_STATES = 20_000_000, 10_000  # past either of these, no further seed is tried
_NOT_RECOVERED = "the presses give the same screens as the player's did, but not at the same times"


def infer_recording(
    project: Project,
    start: Trace,
    path: Path,
    *,
    any_seed: bool = True,
    corners: Corners | None = None,
    channels: Mapping[str, str] | None = None,
    progress: Counting = None,
) -> Verdict:
    """`start` gives the settings and, unless `any_seed`, the seed. The verdict's trace is the play that was found."""
    game, origin = project.game, Origin("file", path.name)
    like = first_screens(game, start)
    try:
        panel = replace(project.config.panel, cell=0)  # the search looks screens up by their exact bytes
        recording = open_recording(path, panel, corners=corners, like=like, channels=channels)
        recording.progress = progress
        verdict = infer(game, start, recording, recording.view, any_seed=any_seed)
    except CannotSee as error:
        return Verdict(start, origin, (), 0, Failure.of_error(error, 0))
    failure, notes = recording.judge(verdict.failure)
    return replace(verdict, origin=origin, failure=failure, notes=(*verdict.notes, *notes))


def infer(game: Game, start: Trace, screens: Iterable[Screen], view: str, *, any_seed: bool = True) -> Verdict:
    """Find a play that shows exactly these screens. Of several seeds that fit, the lowest is taken."""
    clues = Clues(screens, game.format)
    search = Search(game, start.settings, clues)
    seeds = game.seeds[:MAX_SEEDS] if any_seed else range(start.seed, start.seed + 1)
    play = _best_play(search, seeds)
    explained, failure, notes = play.explained, None, []
    if clues.get(explained):
        play = search.nearest if search.nearest and search.nearest.explained == explained else play
        failure = _unexplained(game, play, clues, view)
        if not explained:
            notes.append("the recording must start at power-on, and changed settings must be given with --set")
        untried = []
        if any_seed and len(seeds) < len(game.seeds):
            untried.append(f"only the first {len(seeds)} seeds were tried; give the seed with --seed")
        if search.gave_up:
            untried.append(
                "there were too many plays to try them all, so the one that explains it may have been missed"
            )
        if untried:  # the firmware is not to blame for that
            failure, notes = replace(failure, kind=Kind.UNSEEN), notes + untried
    elif clues.unreadable or not explained:
        message = f"{clues.unreadable} of the screens could not be wholly read, so the trace is a guess there"
        failure = Failure(Kind.UNSEEN, 0, message if explained else "the recording holds no picture that could be read")
        failure = replace(failure, subject=view, actual=clues.first_unreadable)
    else:
        notes.append(_NOT_RECOVERED)
    trace = replace(start, seed=play.seed).with_spans(play.spans())
    return Verdict(trace, Origin("file"), (view,), explained, failure, notes=tuple(notes))


def _best_play(search: Search, seeds: range) -> Play:
    """Seeds may look alike for a long time, so each is followed until it fails. Then the best get a harder look."""
    reach: dict[int, int] = {}
    best = None
    for thorough in (False, True):
        for seed in sorted(reach, key=lambda seed: -reach[seed]) if thorough else seeds:
            play = search.follow(seed, thorough=thorough)
            reach[seed] = play.explained
            best = play if best is None or play.explained > best.explained else best
            if search.is_done(best):
                return best
            if search.ticks >= _MAX_TICKS or search.states >= _MAX_STATES:
                search.gave_up |= play.explained == best.explained
                return best
    assert best
    return best


def _unexplained(game: Game, nearest: Play, clues: Clues, view: str) -> Failure:
    assert clues.newest
    tick = sum(ticks for _, ticks in nearest.spans())
    message = f"no play was found that explains screen {nearest.explained + 1} of the recording"
    if nearest.screen:
        failure = compare_screens(tick, Screen(*game.size, game.format, nearest.screen), clues.newest, view)
        if failure:
            return replace(failure, message=f"{message}; beside the nearest that the model can show, {failure.message}")
    return Failure(Kind.MISMATCH, tick, message, view, None, clues.newest)
