import numpy as np
import pytest
from PIL import Image, ImageSequence

from rig.core.errors import BadInput, CannotSee
from rig.core.screen import Format, Screen
from rig.report.gif import write_gif


def dot(x):
    lit = np.zeros((64, 128), bool)
    lit[5, x] = True
    return Screen.from_lit(lit)


def frames(path):
    with Image.open(path) as gif:
        return [(np.asarray(frame.convert("RGB")), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]


def enlarged(screen, scale):
    return screen.rgb().repeat(scale, axis=0).repeat(scale, axis=1)


def test_each_screen_is_enlarged_exactly_and_lasts_as_long_as_it_did(tmp_path):
    screens = [(0, dot(0)), (30, dot(127)), (37, dot(64))]
    write_gif(tmp_path / "new" / "run.gif", screens, 99, 10)
    written = frames(tmp_path / "new" / "run.gif")
    assert [duration for _, duration in written] == [300, 70, 630]
    assert all(np.array_equal(rgb, enlarged(screen, 4)) for (rgb, _), (_, screen) in zip(written, screens, strict=True))


@pytest.mark.parametrize("count", [2, 3, 255])
def test_up_to_255_colours_a_frame_are_exact(tmp_path, count):
    random = np.random.default_rng(count)
    palettes = random.integers(0, 7, (3, count, 3), np.uint8) + np.uint8(100)  # close enough to tempt a quantiser
    screens = [Screen.from_rgb(palette[random.integers(0, count, (120, 240))]) for palette in palettes]
    write_gif(tmp_path / "run.gif", enumerate(screens), 2, 100)
    for (rgb, _), screen in zip(frames(tmp_path / "run.gif"), screens, strict=True):
        assert np.array_equal(rgb, enlarged(screen, 2))


def test_a_photograph_keeps_nearly_its_colours(tmp_path):
    screen = Screen(240, 240, Format.RGB565, np.arange(240 * 240).astype(">u2").tobytes())
    write_gif(tmp_path / "run.gif", [(0, screen)], 5, 100)
    assert np.abs(frames(tmp_path / "run.gif")[0][0].astype(int) - enlarged(screen, 2)).mean() < 16


def test_screens_too_brief_for_a_gif_are_dropped_and_time_does_not_drift(tmp_path):
    write_gif(tmp_path / "run.gif", [(tick, dot(tick)) for tick in range(120)], 149, 1000 / 150)
    written = frames(tmp_path / "run.gif")
    assert min(duration for _, duration in written) == 20
    assert sum(duration for _, duration in written) == 1000
    assert np.array_equal(written[-1][0], enlarged(dot(119), 4))


def test_a_wait_longer_than_one_frame_can_hold_is_split(tmp_path):
    write_gif(tmp_path / "run.gif", [(0, dot(0)), (100_001, dot(1))], 100_010, 10)
    assert [duration for _, duration in frames(tmp_path / "run.gif")] == [500_000, 500_010, 100]


def test_refusals_leave_an_existing_file_alone(tmp_path):
    path = tmp_path / "run.gif"
    path.write_text("old")
    with pytest.raises(BadInput, match="at most 60 minutes of play, which is 360000 ticks"):
        write_gif(path, [(0, dot(0))], 360_001, 10)
    with pytest.raises(CannotSee, match="nothing was drawn"):
        write_gif(path, [], 5, 10)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
