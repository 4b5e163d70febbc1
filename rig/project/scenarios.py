"""A Wokwi scenario, with the project that its diagram describes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rig.core import fields
from rig.core.errors import BadInput
from rig.core.session import Observer
from rig.core.target import Target
from rig.core.verdict import Verdict
from rig.project.config import read_config
from rig.project.games import project_of
from rig.wokwi.diagram import FILE_NAME
from rig.wokwi.player import Looked, Player, probe_name, probed_pins
from rig.wokwi.scenario import read_scenario
from rig.wokwi.tables import translate


class Scenario:
    """Raises BadInput for a malformed file, and CannotRun for a part or step that Tickrig lacks."""

    def __init__(self, path: Path) -> None:
        places = (folder / FILE_NAME for folder in path.resolve().parents[:2])
        diagram = next(filter(Path.is_file, places), None)
        if diagram is None:
            raise BadInput(f"{path} needs a {FILE_NAME} beside it")
        self._path, self._steps = path, read_scenario(path)
        config, self._diagram = read_config(diagram), translate(diagram)
        with fields.at(path):
            probes = {probe_name(pin): {"type": "pin", "pin": pin} for pin in probed_pins(self._steps, self._diagram)}
        project = project_of(replace(config, parts={**config.parts, **probes}))
        self.project = replace(project, options=("--config", str(diagram)))

    def play(self, target: Target, observers: Sequence[Observer], looked: Looked) -> Verdict:
        with fields.at(self._path):
            return Player(self.project.game, target, self._diagram, observers, looked).play(self._steps)
