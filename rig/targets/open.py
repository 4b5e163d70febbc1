"""Turns the user's choice of target into a running one."""

from importlib import import_module
from pathlib import Path

from rig.core.capture import Capture, is_capture
from rig.core.errors import BadInput
from rig.core.model import ModelTarget
from rig.core.target import Target
from rig.project.games import Project
from rig.targets.bench import Bench


def open_target(project: Project, bench: Bench) -> Target:
    """Start the target that `bench` names, building the project's firmware if need be. Close it, or use `with`.

    Raises a RigError: of status 2 if the sketch does not build or the choices do not go together, and 3 if a tool, a
    port or a camera is missing.

    >>> with open_target(find_project("uno"), Bench("model")) as target:
    ...     target.origin.kind
    'model'
    """
    if bench.firmware and (bench.on == "model" or Path(bench.on).is_file()):
        raise BadInput(f"--firmware names what an emulator or a board runs, so it cannot go with --on {bench.on}")
    family = project.config.board.family
    if (bench.wav or bench.sanitize) and not (bench.on == "emulator" and family.builds_for_host):
        raise BadInput("--wav and --sanitize are for a host build: an ESP32 game with --on emulator")
    target: Target
    if bench.on == "model":
        target = ModelTarget(project.game)
    elif bench.on == "emulator":
        target = import_module(family.emulator).open_emulator(project, bench)
    elif Path(bench.on).is_file():
        if not is_capture(Path(bench.on)):
            raise BadInput(f"{bench.on} is not a capture; `rig replay`, `decode` and `infer` take videos and waveforms")
        target = Capture(Path(bench.on))
    else:
        target = import_module("rig.targets.serial_board").open_board(project, bench)
    if bench.camera is None:
        return target
    try:
        filmed: Target = import_module("rig.targets.filmed").film(target, project, bench)
    except BaseException:
        target.close()
        raise
    return filmed
