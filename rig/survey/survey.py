"""The steps of `rig init`, in order."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from rig.boards import BOARDS, Board
from rig.build.avr import is_binary
from rig.build.sketch import is_source
from rig.core.errors import BadInput, CannotRun, RigError
from rig.panels import PANELS
from rig.project.config import parse_config
from rig.survey import boards
from rig.survey.analog import add_analog
from rig.survey.avr_runner import AvrRunner
from rig.survey.buttons import add_buttons
from rig.survey.diagram import copy_diagram
from rig.survey.draft import Draft
from rig.survey.encoders import join_encoders
from rig.survey.first_test import Survey, with_first_test
from rig.survey.host_runner import HostRunner
from rig.survey.linked import name_linked_buttons
from rig.survey.observation import observe
from rig.survey.pace import pace_of
from rig.survey.panel_tables import add_panels, is_an_arduboy
from rig.survey.panels import find_panels
from rig.survey.parts import add_parts, allow_missing
from rig.survey.runner import Runner
from rig.survey.source import folder_of, prose_of, source_text
from rig.survey.toml_text import toml_text
from rig.wokwi import settings
from rig.wokwi.diagram import FILE_NAME as DIAGRAM
from rig.wokwi.tables import Translation, translate

_WATCHED_FOR = (2.2, 0.5, 0.5)  # seconds in each round; the first is long enough for a DHT to be asked
_TIMED_FOR = 1.0


def survey(folder: Path, firmwares: Sequence[Path], board: Board | None = None) -> Survey:
    """Of the first firmware, or if that is one of several sketches in a folder, of the first of those that builds.

    Raises if there is none that can be built. What goes wrong after that is the survey's `trouble`.
    """
    first = firmwares[0]
    try:
        return _survey_one(folder, first, board)
    except BadInput:
        for other in firmwares[1:]:
            if is_source(first) and is_source(other) and other.parent == first.parent:
                with suppress(BadInput):
                    found = _survey_one(folder, other, board)
                    found.remarks.insert(0, f"{first.name} does not build, so {other.name} is used.")
                    return found
        raise


def _survey_one(folder: Path, firmware: Path, board: Board | None) -> Survey:
    source = source_text(firmware)
    top = {"name": folder.resolve().name.strip().lower() or "game", "firmware": _relative(firmware, folder)}
    if not is_binary(firmware) and (environment := settings.firmware_keys(folder_of(firmware)).get("environment")):
        top["environment"] = environment
    drawn = next((path for at in (folder_of(firmware), folder) if (path := at / DIAGRAM).is_file()), None)
    translation = translate(drawn) if drawn else None

    def on(board: Board, why: str) -> Survey:
        draft = Draft(folder.resolve(), board, dict(top), remarks=[f"The board is the {board.title}, as {why}."])
        return _look(draft, source, translation)

    known = (board, "you chose it") if board else boards.declared_board(firmware, top.get("environment"))
    if translation and not known:
        known = translation.nets.board, f"{DIAGRAM} has it"
    if is_binary(firmware) and not known:
        known = boards.board_of_binary(firmware), "the binary was built for its chip"
    if known := known or boards.board_of_source(source, prose_of(folder, firmware)):
        return on(*known)
    try:
        found = on(BOARDS["uno"], "nothing asks for another")
    except BadInput as error:
        if not boards.may_build_for_a_mega(error):
            raise
        return on(BOARDS["mega"], f"it does not build for an Uno: {_gist(error)}")
    if not found.test:  # it may need more RAM, or pins that an Uno lacks
        with suppress(RigError):
            if (larger := on(BOARDS["mega"], "it shows no picture on an Uno, and does on that")).test:
                return larger
    return found


def _look(draft: Draft, source: str, translation: Translation | None) -> Survey:
    config = parse_config(draft.top | {"board": draft.board.name}, draft.folder)
    with closing(AvrRunner(config) if draft.board.family.emulates_chip else HostRunner(config)) as runner:
        if translation:
            copy_diagram(draft, translation)
        if not (draft.panels or draft.board.built_in):
            add_panels(draft, find_panels(runner, draft.board), source)
        if is_an_arduboy(draft):
            draft.board, draft.panels = BOARDS["arduboy"], []
            draft.remarks = ["The board is the Arduboy, as its chip and its panel's wiring are those of one."]
        if not (draft.panels or draft.board.built_in):
            allow_missing(draft, observe(runner, draft, _TIMED_FOR).recording)
            return Survey(toml_text(draft), draft.remarks, trouble=_no_panel(runner, draft))
        if not (translation or draft.board.built_in):
            _add_inputs(runner, draft, source)
        seen = observe(runner, draft, _TIMED_FOR, pictures=True)
        allow_missing(draft, seen.recording)
    if runner.has_riglink:
        name_linked_buttons(draft)
    pace = pace_of(seen)
    return with_first_test(draft, pace._replace(by_loop=pace.by_loop or runner.has_riglink))


def _add_inputs(runner: Runner, draft: Draft, source: str) -> None:
    """Pressing the buttons that are known may bring more to light, as when one of them starts a game."""
    for seconds in _WATCHED_FOR:
        seen, before = observe(runner, draft, seconds, thorough=True), len(draft.remarks)
        taken = add_parts(runner, draft, seen, source)
        add_buttons(runner, draft, seen, taken, source)
        add_analog(runner, draft, seen, taken, source)
        if len(draft.remarks) == before:
            break
    allow_missing(draft, seen.recording)
    join_encoders(runner, draft)


def _no_panel(runner: Runner, draft: Draft) -> CannotRun:
    cause = runner.error or ("it may go no further without the missing part" if "allow" in draft.top else None)
    return CannotRun(
        f"no test was written, as the firmware set up no panel that Tickrig knows{f' ({cause})' if cause else ''}. "
        f"It knows the {', '.join(map(str.upper, PANELS))}. If yours is one, describe it under [panel]"
    )


def _gist(error: RigError) -> str:
    lines = str(error).splitlines()
    return next((line.partition("error: ")[2] for line in lines if "error: " in line), lines[0]).rstrip(".")


def _relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
