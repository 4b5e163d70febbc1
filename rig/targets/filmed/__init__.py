"""A live camera on a board's panel. docs/live-camera.md says what it can and cannot tell."""

from rig.build.cache import cache_folder, digest
from rig.core.errors import BadInput
from rig.core.target import Target
from rig.project.games import Project
from rig.targets.avr.shared_screen import shared_screen
from rig.targets.bench import Bench
from rig.targets.filmed.camera import Camera, Webcam, check_device
from rig.targets.filmed.simulated import SimulatedCamera, scene_for
from rig.targets.filmed.target import FilmedTarget


def is_simulated(camera: str) -> bool:
    return camera.lower() == "simulated"


def check_camera(project: Project, on: str, camera: str) -> None:
    """Raise BadInput if this camera could never see this target."""
    if on == "model" or project.config.board.family.is_page:
        raise BadInput(f"a camera needs a panel to look at, and a {'model' if on == 'model' else 'page'} has none")
    if not is_simulated(camera):
        check_device(camera)
        if on == "emulator":
            raise BadInput("a real camera cannot see an emulator: name the board's port, or use the camera 'simulated'")
    elif on != "emulator" and not shared_screen(on):
        raise BadInput(
            f"the simulated camera sees only emulated boards, and {on} is not a port that `rig emulate` has printed: "
            "name a real camera, or leave the port out"
        )


def film(target: Target, project: Project, bench: Bench) -> FilmedTarget:
    name, panel = str(bench.camera), project.config.panel
    check_camera(project, bench.on, name)
    camera: Camera
    if is_simulated(name):
        served = None if bench.on == "emulator" else shared_screen(bench.on)
        camera = SimulatedCamera(scene_for(panel), served or (lambda: target.look(None).views.get("bus")))
    else:
        camera = Webcam(name)
    key = digest(camera.identity, project.game.name, project.game.size, panel.type, panel.cell)
    return FilmedTarget(target, project, camera, cache_folder() / "calibrations" / f"{key}.json")
