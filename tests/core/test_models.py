import pickle
import subprocess
import sys

import pytest

from rig import Trace, find_project
from rig.core.errors import BadInput
from rig.core.model import ModelTarget

MODEL = """
from rig import Bitmap
import helper

class Game:
    size, buttons = (8, 8), ("a",)

    def __init__(self, seed):
        self.screen, self.seed, self.heard = Bitmap(8, 8), seed, []

    def step(self, held):
        pass

    def state(self):
        from parts import late
        return {"early": helper.VALUE, "late": late.VALUE}
"""


@pytest.fixture
def project(tmp_path):
    def make(name="a", more="", module="model"):
        (folder := tmp_path / name / "parts").mkdir(parents=True)
        (folder / "late.py").write_text("from helper import VALUE")
        (folder.parent / "helper.py").write_text(f"VALUE = {name!r}")
        (folder.parent / f"{module}.py").write_text(MODEL + "".join(f"    {line}\n" for line in more.split("\n")))
        (folder.parent / "rig.toml").write_text(f'model = "{module}:Game"')
        return find_project(None, config=folder.parent)

    return make


def started(project):
    target = ModelTarget(project.game)
    target.reset(0, {})
    return target


def test_two_projects_keep_their_models_and_helpers_apart(project):
    projects = [project("a"), project("b")]
    assert [started(one).state() for one in projects] == [{"early": name, "late": name} for name in "ab"]
    assert not {"model", "helper"} & sys.modules.keys()


def test_a_worker_gets_the_same_model_though_a_reference_py_is_in_the_way(project, tmp_path):
    sent = pickle.dumps([project("a", module="reference"), project("b")])
    script = """
import pickle, sys, reference, rig
print([one.game.new_model(0, {}).state()["late"] for one in pickle.load(sys.stdin.buffer)])
print(rig.find_project("uno").game.size, reference.Game.size)
"""
    done = subprocess.run([sys.executable, "-c", script], input=sent, cwd=tmp_path / "a", capture_output=True)
    assert done.stdout.decode().splitlines() == ["['a', 'b']", "(128, 64) (8, 8)"], done.stderr.decode()


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("rule = {'fair': lambda before, after: False}", "Did you mean 'rules'"),
        ("tickms = 5", "Did you mean 'tick_ms'"),
        ("event = ()", "Did you mean 'events'"),
        ("def recieve(self, data): pass", "Did you mean 'receive'"),
        ("def rules(self): return {}", "'rules' must be a dict"),
        ("known_bugs = {'fare': 'a bug'}", "not one of its rules"),
        ("def __init__(self, seed): self.scren = None", "no 'screen'"),
    ],
)
def test_a_hook_that_would_be_ignored_is_an_error(project, more, said):
    with pytest.raises(BadInput, match=said):
        project(more=more).game.check(Trace("a", 1))


def test_a_models_own_names_are_no_misspellings(project):
    more = "player = (1, 2)\nset = 1\npause_ms = 5\ndef wait(self): return self.pause_ms"
    game = project(more=more).game
    game.check(Trace("a", 1))
    assert (game.tick_ms, game.declared_tick_ms) == (20, None)


def test_other_inputs_reach_the_hooks_or_are_refused(project):
    target = started(project(more="def receive(self, data): self.heard.append(data)"))
    target.receive(b"hi")
    assert target.model.heard == [b"hi"]
    with pytest.raises(BadInput, match=r"needs a method set\(name, value\)"):
        target.set("knob", 1)
