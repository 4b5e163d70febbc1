"""Parts, a character LCD and a TFT on the emulated Uno: whole processes, in CPU time, with the firmware built.

Each input is about ten times the usual size.
"""

import json
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figure import EXAMPLES, PYTEST, RIG, Figure, growth

# What is timed, its size, and the lines of a test in which SIZE stands for that.
_ON_THE_WORKBENCH = [
    ("an encoder turned {} clicks", 5000, ["device.turn('knob', SIZE)", "device.type('c')", "heard('clicks SIZE')"]),
    ("a 2 kHz tone for {} s", 60, ["device.type('t')", "device.wait(SIZE)", "assert device.read('buzzer') == 2000"]),
    ("an LED dimmed for {} s", 60, ["device.type('d')", "device.wait(SIZE)", "assert 0.2 < device.read('lamp') < 0.3"]),
    ("`wait_for` the last of {} lines", 20_000, ["device.type('l')", "heard('line SIZE')"]),
    ("`wait_for` each of {} lines", 20_000, ["device.type('l')", "for n in range(SIZE): heard(f'line {n + 1}')"]),
    ("{} rows of an ILI9341, pixel by pixel", 320, ["device.type('p')", "heard('drew SIZE')"]),
    ("an ILI9341 filled {} times", 20, ["device.type('f')", "heard('drew SIZE')"]),
]
_ON_THE_THERMOSTAT = [
    (
        "{} pages of a character LCD",
        1000,
        [
            "for _ in range(SIZE // 2):",
            "    device.turn('knob', 1)",
            "    device.wait_for(lambda: 'Target' in device.text[0])",
            "    device.turn('knob', -1)",
            "    device.wait_for(lambda: 'Temperature' in device.text[0])",
        ],
    ),
    ("a thermostat left on for {} s", 600, ["device.wait(SIZE)", "assert '21.5 C' in device.text[1]"]),
]
_HEAD = "def test_it(device):\n    heard = lambda text: device.wait_for(text, seconds=1000)\n"


def measure(scratch: Path) -> Iterator[Figure]:
    workbench = shutil.copytree(Path(__file__).with_name("workbench"), scratch / "workbench")
    thermostat = shutil.copytree(EXAMPLES / "thermostat", scratch / "thermostat")
    for folder, tests in ((workbench, _ON_THE_WORKBENCH), (thermostat, _ON_THE_THERMOSTAT)):
        for what, size, lines in tests:
            yield growth(f"`pytest`, {what}", size, partial(_test, folder, lines))
    left_on = partial(_test, thermostat, ["device.wait(SIZE)"])
    yield growth(
        "`pytest --rig-coverage`, {} s of the thermostat", 100, lambda size: [*left_on(size), "--rig-coverage"]
    )
    for rows in ("values", "serial"):
        yield growth(f"`rig replay`, a trace with {{}} rows of `{rows}`", 10_000, partial(_replay, workbench, rows))


def _test(folder: Path, lines: list[str], size: int) -> list[object]:
    test = folder / f"test_{size}.py"
    test.write_text(_HEAD + "".join(f"    {line}\n" for line in lines).replace("SIZE", str(size)))
    return [PYTEST, test]


def _replay(folder: Path, key: str, size: int) -> list[object]:
    rows = [[tick, {"pot": tick % 100 / 100} if key == "values" else "k"] for tick in range(1, size + 1)]
    path = folder / "rows.trace.json"
    path.write_text(json.dumps({"game": folder.name, "ticks": size + 1, key: rows}))
    return [RIG, "replay", path, "--config", folder]
