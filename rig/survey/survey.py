"""The steps of `rig init`, in order."""

import os
import re
import tomllib
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from rig.boards import BOARDS, Board
from rig.build.avr import is_binary
from rig.core.errors import BadInput, CannotRun, RigError
from rig.core.screen import Screen
from rig.core.session import Session
from rig.core.trace import Trace
from rig.core.verdict import Kind
from rig.panels import PANELS
from rig.project.config import parse_config
from rig.project.games import project_of
from rig.survey import boards, diagram
from rig.survey.analog import add_analog
from rig.survey.avr_runner import AvrRunner
from rig.survey.buttons import add_buttons
from rig.survey.draft import Draft, Table
from rig.survey.encoders import join_encoders
from rig.survey.host_runner import HostRunner
from rig.survey.observation import Observation, observe
from rig.survey.pace import SLICE, Pace, pace_of
from rig.survey.panels import find_panels
from rig.survey.parts import add_parts, allow_missing
from rig.survey.rehearsal import Rehearsal
from rig.survey.runner import Runner
from rig.survey.source import folder_of, source_text
from rig.survey.toml_text import toml_text
from rig.targets.bench import Bench
from rig.targets.open import open_target
from rig.wokwi import settings
from rig.wokwi.tables import translate

_WATCHED_FOR = (2.2, 1.0, 1.0)  # seconds in each round; the first is long enough for a DHT to be asked
_MATRIX_LAYOUT = re.compile(r"\b(FC16|PAROLA|GENERIC|ICSTATION)_HW\b")  # as the MD_MAX72XX library names them
_BUSES = {"i2c": "at I2C address {address:#04x}", "spi": "on SPI", "parallel": "wired in parallel"}
_TEST = '''"""A first test, by `rig init`. Run `pytest --update-goldens`, and look at the pictures in goldens/."""


def test_screens(device):
'''


class Survey(NamedTuple):
    config: str  # the text of rig.toml
    remarks: list[str]
    test: str | None = None  # none if there was no picture to test
    first_screen: Screen | None = None
    trouble: RigError | None = None


def survey(folder: Path, firmware: Path, board: Board | None = None) -> Survey:
    """Raises if the firmware cannot be built. What goes wrong after that is the survey's `trouble`."""
    source = source_text(firmware)
    top = {"name": folder.resolve().name.strip().lower() or "game", "firmware": _relative(firmware, folder)}
    if not is_binary(firmware) and (environment := settings.firmware_keys(folder_of(firmware)).get("environment")):
        top["environment"] = environment
    drawn = next((path for at in (folder_of(firmware), folder) if (path := at / diagram.FILE_NAME).is_file()), None)
    translation = translate(drawn) if drawn else None
    chosen = (board, "you chose it") if board else boards.declared_board(firmware, top.get("environment"))
    if translation and not chosen:
        chosen = translation.nets.board, f"{diagram.FILE_NAME} has it"
    if is_binary(firmware) and not chosen:
        chosen = boards.board_of_binary(firmware), "the binary was built for its chip"
    board, why = chosen or boards.board_of_source(source)
    draft = Draft(folder.resolve(), board, top)
    try:
        runner = _open_runner(draft)
    except BadInput as error:
        if chosen or board.name != "uno" or not boards.may_build_for_a_mega(error):
            raise
        draft.board, why = BOARDS["mega"], f"it does not build for an Uno: {_gist(error)}"
        runner = _open_runner(draft)
    with closing(runner):
        if translation:
            diagram.copy_diagram(draft, translation)
        if not (draft.panels or draft.board.built_in):
            _add_panels(runner, draft, source)
        if is_binary(firmware) and _is_an_arduboy(draft):
            draft.board, draft.panels, draft.remarks, why = BOARDS["arduboy"], [], [], "its panel is wired as on one"
        draft.remarks.insert(0, f"The board is the {draft.board.title}, as {why}.")
        if not (draft.panels or draft.board.built_in):
            return Survey(toml_text(draft), draft.remarks, trouble=_no_panel(runner))
        is_wired = translation or draft.board.built_in
        seen = observe(runner, draft, _WATCHED_FOR[-1]) if is_wired else _add_inputs(runner, draft, source)
        allow_missing(draft, seen.recording)
    pace = pace_of(seen)
    return _rehearse(draft, pace._replace(by_loop=pace.by_loop or runner.has_riglink))


def _open_runner(draft: Draft) -> Runner:
    config = parse_config(draft.top | {"board": draft.board.name}, draft.folder)
    return AvrRunner(config) if draft.board.family == "avr" else HostRunner(config)


def _add_panels(runner: Runner, draft: Draft, source: str) -> None:
    tables = find_panels(runner, draft.board)
    for number, table in enumerate(tables, 1):
        kind = PANELS[table["type"]]
        panel: Table = {"type": table["type"]} | ({"name": f"panel{number}"} if len(tables) > 1 else {})
        panel |= dict(zip(("width", "height"), kind.usual_size, strict=True)) if kind.sized_in_pixels else {}
        panel |= {"columns": 16, "rows": 2} if "columns" in kind.keys else {}
        panel |= {key: value for key, value in table.items() if key not in kind.pins}
        panel |= {key: draft.board.pin_name(table[key]) for key in kind.pins if key in table}
        if "layout" in kind.keys and "layout" not in panel:
            named = _MATRIX_LAYOUT.search(source)
            panel["layout"] = named[1].lower() if named else "fc16"
            draft.comments["panel.layout"] = 'if the picture is jumbled, try "parola", "generic" or "icstation"'
        draft.panels.append(panel)
        wiring = ", ".join(f"{key} {panel[key]}" for key in kind.pins if key in panel)
        where = _BUSES[panel.get("bus", "spi")].format(**panel) + (f" with {wiring}" if wiring else "")
        draft.remarks.append(f"The {panel['type'].upper()} panel, {where}.")


def _is_an_arduboy(draft: Draft) -> bool:
    wiring = {key: BOARDS["arduboy"].built_in["panel"][key] for key in ("bus", "dc")}
    return draft.board.name == "leonardo" and any(wiring.items() <= panel.items() for panel in draft.panels)


def _add_inputs(runner: Runner, draft: Draft, source: str) -> Observation:
    """Pressing the buttons that are known may bring more to light, as when one of them starts a game."""
    for seconds in _WATCHED_FOR:
        seen, before = observe(runner, draft, seconds, thorough=True), len(draft.remarks)
        taken = add_parts(runner, draft, seen, source)
        add_buttons(runner, draft, seen, taken)
        add_analog(runner, draft, seen, taken)
        if len(draft.remarks) == before:
            break
    join_encoders(runner, draft)
    return observe(runner, draft, _WATCHED_FOR[-1]) if seen.recording.is_full else seen


def _rehearse(draft: Draft, pace: Pace) -> Survey:
    draft.top["tick"] = "loop" if pace.by_loop else SLICE
    draft.comments["tick"] = "one pass of loop()" if pace.by_loop else "a slice of the board's time"
    text = toml_text(draft)
    project = project_of(parse_config(tomllib.loads(text), draft.folder))
    with open_target(project, Bench()) as target:
        try:
            session = Session(project.game, target, Trace(project.game.name, 0))
            (rehearsal := Rehearsal(session, pace)).play()
            failure = session.verdict().failure
        except CannotRun as error:
            return Survey(text, draft.remarks, trouble=error)
    if failure and failure.kind is Kind.LOST and pace.by_loop:
        return _rehearse(draft, pace._replace(by_loop=False))
    remarks = [*draft.remarks, f"A tick is {draft.comments['tick']}{'' if pace.by_loop else f', {SLICE}'}."]
    if not rehearsal.goldens:
        cause = failure.message if failure else "every pixel stayed dark"
        return Survey(text, remarks, trouble=CannotRun(f"no test was written, as there was no picture: {cause}"))
    if rehearsal.unheeded and not failure:
        remarks.append(f"The screen did not change for {', '.join(rehearsal.unheeded)}, at least not at once.")
    lines = rehearsal.lines + (["device.step()"] if session.stopped else [])
    test = _TEST + "".join(f"    {line}\n" if line else "\n" for line in lines)
    trouble = None
    if failure:
        trouble = RigError(f"the first test fails: {failure.message}")
        trouble.status = failure.status
    return Survey(text, remarks, test, next(iter(rehearsal.goldens.values())), trouble)


def _no_panel(runner: Runner) -> CannotRun:
    crash = f" ({runner.error})" if runner.error else ""
    return CannotRun(
        f"no test was written, as the firmware set up no panel that Tickrig knows{crash}. "
        f"It knows the {', '.join(map(str.upper, PANELS))}. If yours is one, describe it under [panel]"
    )


def _gist(error: RigError) -> str:
    lines = str(error).splitlines()
    return next((line.partition("error: ")[2] for line in lines if "error: " in line), lines[0]).rstrip(".")


def _relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
