"""Turns a finished draft into a rig.toml and a test that has been seen to run on it."""

import tomllib
from typing import NamedTuple

from rig.core.errors import CannotRun, RigError
from rig.core.screen import Screen
from rig.core.session import Session
from rig.core.trace import Trace
from rig.core.verdict import Kind
from rig.project.config import parse_config
from rig.project.games import project_of
from rig.survey.draft import Draft
from rig.survey.pace import SLICE, Pace
from rig.survey.rehearsal import Rehearsal
from rig.survey.script import Script
from rig.survey.toml_text import toml_text
from rig.targets.bench import Bench
from rig.targets.open import open_target

_OPENING = '''"""A first test, by `rig init`. Run `pytest --update-goldens`, and look at the pictures in goldens/."""


def test_screens(device):
'''


class Survey(NamedTuple):
    """All that was found."""

    config: str  # the text of rig.toml
    remarks: list[str]
    test: str | None = None  # none if there was no picture to test
    first_screen: Screen | None = None
    trouble: RigError | None = None


def with_first_test(draft: Draft, pace: Pace) -> Survey:
    draft.top["tick"] = "loop" if pace.by_loop else SLICE
    draft.comments["tick"] = "one pass of loop()" if pace.by_loop else "a slice of the board's time"
    text = toml_text(draft)
    remarks = [*draft.remarks, f"A tick is {draft.comments['tick']}{'' if pace.by_loop else f', {SLICE}'}."]
    project = project_of(parse_config(tomllib.loads(text), draft.folder))
    with open_target(project, Bench()) as target:
        try:
            session = Session(project.game, target, Trace(project.game.name, 0))
            ignored = Rehearsal(script := Script(session), pace).play()
            verdict = session.verdict()
        except CannotRun as error:
            return Survey(text, remarks, trouble=CannotRun(f"no test was written: {error}"))
    failure = verdict.failure
    if failure and failure.kind is Kind.LOST and pace.by_loop:  # a pass may never end
        return with_first_test(draft, pace._replace(by_loop=False))
    if not script.goldens:
        cause = failure.message if failure else "every pixel stayed dark"
        return Survey(text, remarks, trouble=CannotRun(f"no test was written, as there was no picture: {cause}"))
    remarks += [f"Note: {note}." for note in verdict.notes]
    trouble = None
    if failure:
        trouble = RigError(f"the first test fails: {failure.message}")
        trouble.status = failure.status
    elif ignored:
        remarks.append(f"The test leaves out what was not seen to change the screen: {', '.join(ignored)}.")
    lines = [*script.lines, "device.step()"] if session.stopped else script.lines
    test = _OPENING + "".join(f"    {line}\n" if line else "\n" for line in lines)
    return Survey(text, remarks, test, next(iter(script.goldens.values())), trouble)
