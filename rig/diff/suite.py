"""The input that a project already has. It often gets where no search would, such as to the last level."""

from dataclasses import replace

from rig.build.cache import files_under
from rig.core import fields, names
from rig.core.capture import load_trace
from rig.core.trace import Trace
from rig.diff.station import comparable
from rig.project.games import Project


def suite_of(project: Project) -> list[Trace]:
    """The traces and captures of its suite, less what they expect of a model."""
    traces: list[Trace] = []
    for path in filter(names.is_well_named, files_under(project.config.suite, ("rig-out",))):
        trace = replace(load_trace(path), description="", expect=(), breaks=None)
        if trace.game == project.game.name and trace not in traces:
            with fields.at(path):
                comparable(project, trace.settings).game.check(trace)
            traces.append(trace)
    return traces
