"""Whole runs on an emulated board under the simulated camera, which draws every frame that the rig then reads.

The baseline is the time that the same waits and frames would take with a real camera of that latency, by the simulated
camera's clock. `python -m benchmarks.live` counts verdicts in varied conditions.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import click
import numpy as np

from benchmarks.canvas import steered
from benchmarks.figure import RIG, Figure, timed, timed_command
from rig.camera.raster import Array
from rig.camera.simulate import Scene
from rig.core.model import model_screens
from rig.core.screen import Screen
from rig.core.session import replay
from rig.core.trace import Trace
from rig.project.games import Project, find_project
from rig.targets.bench import Bench
from rig.targets.filmed.simulated import SimulatedCamera
from rig.targets.filmed.target import FilmedTarget
from rig.targets.open import open_target

_TICKS_A_SCREEN = {"uno": 30, "pixelroot": 10}
_SCREENS = {"uno": (10, 100), "pixelroot": (3, 30)}
_VERDICTS = {0: "pass", 1: "mismatch", 3: "unseen"}


def measure(scratch: Path) -> Iterator[Figure]:
    for game, counts in _SCREENS.items():
        project = find_project(game)
        timing = timed_command(RIG, "calibrate", game, "--camera", "simulated")
        yield Figure(f"`rig calibrate {game}`", f"{timing.seconds:.1f} s", peak_mb=timing.peak_mb)
        for count in counts:
            trace = steered(Trace(game, 0, 271), count * _TICKS_A_SCREEN[game])
            target, camera = _stand(project)
            with target:
                seconds = timed(partial(replay, project.game, trace, target), repeats=1)
            screens = len(list(model_screens(project.game, trace)))
            yield Figure(
                f"`replay()` with the glass: {game}, {screens} screens",
                f"{screens / seconds:.1f} screens/s",
                f"a real camera's waits: {screens / camera.clock:.1f} screens/s ({camera.clock / seconds:.1f}x)",
            )
            if game == "uno":
                trace.save(path := scratch / "filmed.trace.json")
                timing = timed_command(RIG, "replay", path, "--camera", "simulated")
                yield Figure(
                    f"`rig replay --camera`: {screens} screens", f"{timing.seconds:.1f} s", peak_mb=timing.peak_mb
                )


@dataclass(frozen=True)
class _Flawed(Scene):
    """The glass shows `wrong` when it should show `right`."""

    right: Screen | None = None
    wrong: Screen | None = None

    def photograph(self, screen: Screen, rng: np.random.Generator, before: Screen | None = None) -> Array:
        return super().photograph(self.wrong if self.wrong and screen == self.right else screen, rng, before)


@click.command()
@click.option("--benches", default=40, help="How many random conditions to try.")
def main(benches: int) -> None:
    """Calibrate, and replay an Uno game twice: on a sound panel, and with one pixel of one screen flipped."""
    project, counts = find_project("uno"), Counter[tuple[str, str]]()
    for seed in range(benches):
        rng = np.random.default_rng(seed)
        trace = steered(Trace("uno", 0, seed), 5 * _TICKS_A_SCREEN["uno"])
        screens = [screen for _, screen in model_screens(project.game, trace)]
        right = screens[rng.integers(len(screens))]
        lit = right.lit().copy()
        lit.flat[rng.integers(lit.size)] ^= True
        scene = _Flawed.random(rng, rng.uniform(3, 5), turn=rng.uniform(-40, 40))
        target, camera = _stand(project)
        with target, tempfile.TemporaryDirectory() as folder:
            target.saved, camera.latency = Path(folder, "calibration.json"), rng.uniform(0, 0.5)
            flawed = replace(scene, right=right, wrong=Screen.from_lit(lit))  # type: ignore[call-arg]
            for panel, camera.scene in (("sound", scene), ("one wrong pixel", flawed)):
                verdict = replay(project.game, trace, target)
                counts[panel, _VERDICTS[verdict.status]] += 1
                if verdict.status != (panel != "sound"):
                    click.echo(f"bench {seed}, {panel}: {verdict.failure and verdict.failure.message}", err=True)
    click.echo("| panel | pass | mismatch | unseen |\n|---|---|---|---|")
    for panel in ("sound", "one wrong pixel"):
        click.echo(f"| {panel} | {' | '.join(str(counts[panel, each]) for each in _VERDICTS.values())} |")


def _stand(project: Project) -> tuple[FilmedTarget, SimulatedCamera]:
    target = open_target(project, Bench(camera="simulated"))
    assert isinstance(target, FilmedTarget) and isinstance(target.camera, SimulatedCamera)
    return target, target.camera


if __name__ == "__main__":
    main()
