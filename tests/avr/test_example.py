import json
import shutil

import pytest


@pytest.fixture
def counter(root, pytester):
    return shutil.copytree(root / "examples/counter", pytester.path, dirs_exist_ok=True)


def test_the_example_passes(counter, pytester):
    pytester.runpytest_subprocess().assert_outcomes(passed=3)


def test_first_steps_from_a_bare_sketch(counter, pytester, rig):
    for name in ("rig.toml", "model.py"):
        (counter / name).unlink()
    shutil.rmtree(counter / "goldens")
    rig("init", cwd=counter)
    config = counter / "rig.toml"
    config.write_text(config.read_text().replace("d2 =", "up =").replace("d3 =", "down ="))
    (counter / "test_screens.py").unlink()
    pytester.runpytest_subprocess("--update-goldens").assert_outcomes(passed=3)
    sketch = counter / "counter.ino"
    sketch.write_text(sketch.read_text().replace("up && !upWasHeld", "up"))
    pytester.runpytest_subprocess().assert_outcomes(passed=2, failed=1)


def test_a_hunt_with_the_model_finds_a_bug_and_shrinks_it(counter, rig):
    sketch = counter / "counter.ino"
    sketch.write_text(sketch.read_text().replace("count > 0", "count > 1"))
    rig("hunt", "counter", "--seconds", 2, "--out", "found", cwd=counter, status=1)
    traces = [json.loads(path.read_text()) for path in (counter / "found").glob("*.trace.json")]
    assert len(traces) == 1 and traces[0]["ticks"] <= 3
