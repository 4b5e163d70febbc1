import shutil
from dataclasses import replace

import pytest

from rig.core.screen import Screen
from rig.core.session import replay
from rig.core.trace import Trace
from rig.project.games import named_project
from rig.targets.bench import Bench
from rig.targets.open import open_target

# Each shows three screens. The Uno's come on ticks 0, 34 and 64.
TRACES = {
    "uno": Trace("uno", 70, 7, buttons=((4, frozenset({"right"})),)),
    "pixelroot": Trace("pixelroot", 20, 7),
}


class Spoilt:
    """A scene with a fault in its panel, or in its photos."""

    def __init__(self, scene, panel=None, photo=None):
        self.scene, self.panel, self.photo = scene, panel or (lambda rgb: rgb), photo or (lambda bgr: bgr)

    def photograph(self, screen, rng, before=None):
        return self.photo(self.scene.photograph(Screen.from_rgb(self.panel(screen.rgb().copy())), rng, before))


class Stand:
    """An emulated board under the simulated camera."""

    def __init__(self, game, saved, firmware=None, cell=0):
        project = named_project(game)
        config = replace(project.config, panels=(replace(project.config.panel, cell=cell),))
        self.project = replace(project, config=config)
        self.target = open_target(self.project, Bench(firmware=firmware, camera="simulated"))
        self.target.saved, self.camera = saved, self.target.camera

    def spoil(self, **faults):
        self.camera.scene = Spoilt(self.camera.scene, **faults)

    def run(self, *observers, then=None):
        """`then` is called once, after the first screen has been judged."""
        pending = [then] if then else []

        def after_first(moment):
            if moment.seen.views and pending:
                pending.pop()()

        game = self.project.game
        return replay(game, TRACES[game.name], self.target, observers=[*observers, after_first])


@pytest.fixture(scope="session")
def calibrations(tmp_path_factory):
    """Gives a game's calibration file, made on a sound panel."""
    folder = tmp_path_factory.mktemp("calibrations")

    def of(game):
        if not (path := folder / game).exists():
            with Stand(game, path).target as target:
                target.calibrate()
        return path

    return of


@pytest.fixture
def stand(calibrations, tmp_path):
    made = []

    def make(game="uno", *, calibrated=True, firmware=None, cell=0):
        saved = tmp_path / "calibration.json"
        if calibrated:
            shutil.copy(calibrations(game), saved)
        made.append(Stand(game, saved, firmware, cell))
        return made[-1]

    yield make
    for each in made:
        each.target.close()
