"""A late frame causes neither a false pass nor a false mismatch."""

import pytest

from rig.core.screen import Screen
from rig.core.verdict import Kind


def flipped(screen):
    lit = screen.lit().copy()
    lit[12, 30] ^= True
    return Screen.from_lit(lit)


@pytest.mark.parametrize("latency", [0, 0.7])
def test_the_latency_is_measured(stand, latency):
    rig = stand(calibrated=False)
    rig.camera.latency, rig.camera.buffered = latency, 0
    assert rig.target.calibrate().latency == pytest.approx(latency, abs=0.07)  # by the simulated camera's clock


@pytest.mark.parametrize("latency", [0.3, 0.4, 1.5])
def test_a_camera_that_falls_behind_in_a_run_is_waited_for(stand, latency):
    rig = stand()
    assert rig.run(then=lambda: setattr(rig.camera, "latency", latency)).status == 0


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_camera_that_is_too_far_behind_is_not_blamed_on_the_panel(stand, from_the_start):
    rig = stand()
    rig.camera.latency = 6 if from_the_start else 0
    failure = rig.run(then=lambda: setattr(rig.camera, "latency", 6)).failure
    assert failure.kind is Kind.UNSEEN and "behind" in failure.message


def test_the_right_picture_from_an_earlier_run_does_not_stand_in(stand):
    rig = stand()
    rig.target.reset(7, {})
    start = rig.target.look(None).screen
    rig.camera.latency = 1.5
    rig.spoil(panel=lambda rgb: flipped(start).rgb() if (rgb == start.rgb()).all() else rgb)
    failure = rig.run().failure
    assert (failure.kind, failure.tick) == (Kind.MISMATCH, 0)


def test_a_panel_that_misses_an_update_is_a_mismatch(stand):
    rig, seen = stand(), []
    failure = rig.run(seen.append, then=lambda: rig.spoil(panel=lambda _: seen[0].seen.screen.rgb())).failure
    assert (failure.kind, failure.tick, failure.actual) == (Kind.MISMATCH, 34, seen[0].seen.screen)


def test_a_wrong_picture_is_not_waited_away(stand):
    rig, frames = stand(), iter([True] * 4)

    def glitch(rgb):
        rgb[12, 30] = 255 * next(frames, False)
        return rgb

    failure = rig.run(then=lambda: rig.spoil(panel=glitch)).failure
    assert failure.kind is Kind.UNSEEN and "and then the right one" in failure.message
