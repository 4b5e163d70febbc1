import json
import shutil

import pytest

from rig.project.config import read_config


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
    config.write_text(config.read_text().replace('# up = "D2"', 'up = "D2"\ndown = "D3"'))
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


def test_init_finds_a_binary_and_never_overwrites(rig, tmp_path):
    folder = tmp_path / 'My "café"'
    folder.mkdir()
    (folder / "game.hex").touch()
    rig("init", folder)
    config = read_config(folder / "rig.toml")
    assert (config.name, config.firmware) == ('my "café"', folder / "game.hex")
    (folder / "rig.toml").write_text("mine")
    assert "exists" in rig("init", folder, status=2).stderr
    assert (folder / "rig.toml").read_text() == "mine"
