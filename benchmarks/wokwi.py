"""Wokwi's scenarios through pytest: whole processes, in CPU time, with the firmware built."""

import json
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import yaml

from benchmarks.figure import EXAMPLES, PYTEST, Figure, growth, timed_command

_STEPS = [
    {"set-control": {"part-id": "knob", "name": "position", "value": 0.875}},
    {"wait-serial": "level 112"},
    {"set-control": {"part-id": "knob", "name": "position", "value": 0.5}},
    {"wait-serial": "level 64"},
    {"take-screenshot": {"part-id": "oled", "compare-with": "half.png"}},
]


def measure(scratch: Path) -> Iterator[Figure]:
    folder = shutil.copytree(EXAMPLES / "wokwi", scratch / "wokwi")
    run = timed_command(PYTEST, folder, repeats=2)
    yield Figure("`pytest`, the example's scenario", f"{run.cpu_seconds:.2f} s", peak_mb=run.peak_mb)
    yield growth("`pytest`, a scenario of {} steps", 2000, partial(_long_scenario, folder))
    yield growth("`pytest`, a scenario that waits {} s", 300, partial(_slow_scenario, folder))
    yield growth("`pytest`, a diagram of {} parts", 500, partial(_big_diagram, folder))


def _scenario(folder: Path, steps: list[object]) -> list[object]:
    path = folder / "made.test.yaml"
    scenario = {"name": "Made", "version": 1, "steps": [{"wait-serial": "level 64"}, *steps]}
    path.write_text(yaml.safe_dump(json.loads(json.dumps(scenario))))  # by way of JSON, it has no aliases
    return [PYTEST, path]


def _long_scenario(folder: Path, steps: int) -> list[object]:
    return _scenario(folder, [*_STEPS] * (steps // len(_STEPS)))


def _slow_scenario(folder: Path, seconds: int) -> list[object]:
    return _scenario(folder, [{"delay": f"{seconds}s"}, *_STEPS])


def _big_diagram(folder: Path, parts: int) -> list[object]:
    """The example's, and more LEDs beside its own, each with a resistor."""
    diagram = json.loads((EXAMPLES / "wokwi/diagram.json").read_text())
    for number in range((parts - len(diagram["parts"])) // 2):
        led, resistor = f"led-{number}", f"resistor-{number}"
        diagram["parts"] += [{"type": "wokwi-led", "id": led}, {"type": "wokwi-resistor", "id": resistor}]
        wires = [("uno:8", f"{resistor}:1"), (f"{resistor}:2", f"{led}:A"), (f"{led}:C", "uno:GND.1")]
        diagram["connections"] += [[*ends, "green", []] for ends in wires]
    (folder / "diagram.json").write_text(json.dumps(diagram))
    return [PYTEST, folder / "meter.test.yaml"]
