import pytest

from rig.cli.main import run
from rig.link.pattern import Pattern
from rig.project.games import named_project
from rig.targets.bench import Bench
from rig.targets.open import open_target

COLOURS = {"uno": ((0, 0, 0), (255, 255, 255)), "pixelroot": ((0, 36, 0), (148, 182, 0), (255, 255, 255))}


@pytest.mark.parametrize("game", COLOURS)
def test_a_board_paints_the_patterns_that_the_rig_expects(game):
    project = named_project(game)
    with open_target(project, Bench(dumps=True)) as board:
        board.reset(1, {})
        for pattern in (Pattern(0, 0, COLOURS[game]), Pattern(255, 3, COLOURS[game][::-1])):
            assert board.show(pattern)
            screen = pattern.screen(*project.game.size)
            assert board.look(None).views == {"dump": screen, "bus": screen}


def test_hil_with_the_simulated_camera_and_no_port_emulates_a_board_and_says_so(rig, trace_file):
    said = rig("hil", "uno", "--camera", "simulated", "--suite", trace_file(ticks=40)).stdout
    assert "runs on an emulated board" in said and "simulated camera); observed: dump, bus, glass" in said


def test_hil_points_the_simulated_camera_at_a_served_board(rig, emulate, trace_file):
    port = emulate().port
    said = rig("hil", "uno", "--port", port, "--no-flash", "--camera", "simulated", "--suite", trace_file(ticks=40))
    assert f"serial port ({port}, seen by a simulated camera); observed: dump, bus, glass" in said.stdout


def test_a_users_own_game_with_no_link_is_filmed(rig, root):
    said = rig("hil", root / "examples/counter", "--camera", "simulated", "--suite", root / "examples/counter").stdout
    assert "observed: bus, glass" in said


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("calibrate uno", "name the camera"),
        ("calibrate uno --camera 0", "a real camera cannot see an emulator"),
        ("calibrate uno --camera simulated --on model", "a model has none"),
        ("hil canvas --camera simulated", "a page has none"),
        ("hil uno --port loop:// --camera simulated", "not a port that `rig emulate` has printed"),
        ("hil uno --port loop:// --camera 0 --camera 1", "one camera for each board"),
        ("hil uno --port loop:// --camera simulted", "there is no camera 'simulted'"),
        ("hil uno --port loop:// --camera film.mp4", "is a file, not a live camera"),
    ],
)
def test_a_camera_that_cannot_work_is_refused_before_anything_is_flashed(line, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "film.mp4").touch()
    assert run(line.split()) == 2
    said = capsys.readouterr()
    assert message in said.err and "flashing" not in said.out
