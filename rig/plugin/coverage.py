"""Counts the lines of firmware that each run reaches, for `--rig-coverage`."""

from typing import Any

from rig.core.capabilities import Covered, optional
from rig.core.target import Target
from rig.coverage import LineMap, NoLines, line_map
from rig.project.games import Project
from rig.targets.bench import Bench


class Meter:
    """Make it before the target's first reset."""

    def __init__(self, project: Project, bench: Bench, target: Target) -> None:
        self._covered: Covered | None = optional(target, Covered)
        self._map: LineMap | None = None
        self._why_not = f"the {target.origin} does not tell what code it runs; an emulated board does"
        try:
            if self._covered:
                self._map = line_map(project.config, bench.firmware_of(project))
                self._covered.take_hits()  # which starts the counting
        except NoLines as error:
            self._why_not = str(error)

    def take(self) -> dict[str, Any]:
        """What has run since the last call, as news for the gatherer."""
        if not (self._covered and self._map):
            return {"note": f"there is no line coverage: {self._why_not}"}
        edges = self._covered.take_hits().nonzero()[0].tolist()
        reached = self._map.reached(self._covered.addresses_of(edges))
        return {"lines": {str(path): list(lines.items()) for path, lines in reached.items()}}
