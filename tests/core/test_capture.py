import gzip
import json
import resource
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig import Screen, Trace, find_project, load_trace, replay
from rig.core import capture as capture_format
from rig.core.capture import Capture
from rig.core.errors import BadInput
from rig.core.model import ModelTarget
from rig.core.recorder import Recorder
from rig.core.session import Moment
from rig.core.target import Origin, Sight
from rig.core.verify import verify_capture

UNO = find_project("uno").game
TURNS = [frozenset({button}) for button in ("down", "left", "up", "right")]


def circling(laps):
    return Trace("uno", 0, 7).with_spans([(TURNS[3], 1)] + [(held, 90) for held in TURNS] * laps)


def record(path, trace):
    target = ModelTarget(UNO)
    with Recorder(path, trace, target.origin) as recorder:
        replay(UNO, trace, target, observers=[recorder])
        recorder.finish()
    return path


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return record(tmp_path_factory.mktemp("captures") / "sample.capture", circling(1))


def verify(path):
    with Capture(path) as capture:
        return verify_capture(UNO, capture)


def rewritten(source, path, change):
    rows = [json.loads(line) for line in gzip.decompress(source.read_bytes()).splitlines()]
    change(rows)
    path.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))
    return path


def test_a_capture_holds_its_trace_and_verifies(sample):
    assert load_trace(sample) == circling(1)
    verdict = verify(sample)
    assert (verdict.status, verdict.screens, verdict.origin.kind) == (0, 13, "file")


def test_one_changed_pixel_fails_at_its_tick_and_leaves_a_trace(rig, sample, tmp_path):
    def spoil(rows):
        next(row for row in rows if row.get("tick") == 151)["views"]["model"]["patch"].append([900, "01"])

    said = rig("verify", rewritten(sample, tmp_path / "a.capture", spoil), status=1).stdout
    assert "tick 151: 1 pixel differs" in said
    assert load_trace(next(tmp_path.glob("rig-out/*.trace.json"))).buttons == circling(1).cut(151).buttons


def test_every_truncation_and_every_spoiled_byte_is_refused(sample, tmp_path):
    whole, path = sample.read_bytes(), tmp_path / "a.capture"
    for at in range(len(whole)):
        path.write_bytes(whole[:at])
        with pytest.raises(BadInput):
            verify(path)
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :])
        with suppress(BadInput):  # gzip's header and padding have bits that mean nothing
            assert verify(path).status or gzip.decompress(path.read_bytes()) == gzip.decompress(whole)


@pytest.mark.parametrize("make", [lambda path: None, lambda path: path.touch(), lambda path: path.mkdir()])
def test_nothing_to_verify_is_a_failure(rig, tmp_path, make):
    make(tmp_path / "a.capture")
    assert "a.capture" in rig("verify", "a.capture", status=2).stderr


@given(st.data())
def test_a_malformed_row_is_bad_input_and_no_other_error(sample, tmp_path_factory, data):
    junk = st.recursive(
        st.none() | st.integers(-9, 10**10) | st.floats() | st.text("0fx", max_size=3), st.lists, max_leaves=4
    )

    def spoil(rows):
        node = rows
        while True:
            key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
            if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 5))):
                break
            node = node[key]
        node[key] = data.draw(junk)

    path = rewritten(sample, tmp_path_factory.mktemp("fuzz") / "a.capture", spoil)
    with suppress(BadInput), Capture(path) as capture:
        assert all(ticks > 0 for _, ticks in iter(capture.follow, None))


def test_an_archive_that_unpacks_to_far_more_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(capture_format, "MAX_ROW_BYTES", 1 << 20)
    (tmp_path / "a.capture").write_bytes(gzip.compress(b" " * (2 << 20)))
    with pytest.raises(BadInput, match="past the limit"):
        Capture(tmp_path / "a.capture")


def test_everything_seen_comes_back_and_the_file_is_whole_after_every_moment(tmp_path):
    rng = np.random.default_rng(0)
    mono = Screen.from_lit(rng.random((9, 5)) < 0.5)
    hazy = Screen.from_lit(mono.lit(), rng.random((9, 5)) < 0.2)
    colour = Screen.from_rgb(rng.integers(0, 256, (9, 5, 3), np.uint8))
    sights = [
        Sight({}, log="boot\x1b[2J é"),
        Sight({"dump": mono, "bus": mono}, ("step", "eat")),
        Sight({"dump": mono, "bus": colour, "glass": hazy}, photo=b"\xff\xd8"),
        Sight({"dump": colour, "glass": Screen.from_rgb(colour.rgb(), cell=3)}),
    ]
    path = tmp_path / "a.capture"
    with Recorder(path, Trace("any", 0), Origin("serial port", "COM3")) as recorder:
        for tick, sight in enumerate(sights):
            recorder(Moment(tick, frozenset("a"[:tick]), sight, sight, {}, None))
            with Capture(path) as capture:
                capture.reset(0, {})
                assert [capture.look(), *(capture.look() for _ in iter(capture.follow, None))] == sights[: tick + 1]
                assert "cut short" in capture.notes()[0] and "COM3" in str(capture.origin)


def test_an_hour_is_under_a_megabyte_and_verifies_in_flat_memory(tmp_path):
    hour, minutes = (
        record(tmp_path / "hour.capture", circling(1000)),
        record(tmp_path / "minutes.capture", circling(50)),
    )
    assert hour.stat().st_size < 1_000_000
    peaks = []
    for path in (minutes, hour):
        tracemalloc.start()
        assert verify(path).status == 0
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 200_000


def test_a_full_disk_loses_only_what_did_not_fit(spawn, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    no_cache = {"PYTHONDONTWRITEBYTECODE": "1"}  # or Python would write its own files cut short
    circling(100).save(tmp_path / "long.json")
    recording = spawn("record", "long.json", "--on", "model", "--out", "a.capture", preexec_fn=small_disk, env=no_cache)
    assert "the disk is full" in recording.stderr.read() and recording.wait() == 3
    verdict = verify(tmp_path / "a.capture")
    assert verdict.status == 0 and verdict.trace.ticks > 300 and "cut short" in verdict.notes[0]


def test_ctrl_c_in_the_first_write_leaves_no_damaged_file(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("rig.core.recorder.zlib.crc32", interrupt)
    with pytest.raises(KeyboardInterrupt):
        record(tmp_path / "a.capture", circling(1))
    assert not list(tmp_path.iterdir())


def test_a_verdict_says_when_its_reference_was_read_only_to_the_cell(tmp_path):
    trace, path = Trace("uno", 0, 7), tmp_path / "a.capture"
    (target := ModelTarget(UNO)).reset(7, {})
    sight = Sight({"glass": Screen.from_rgb(target.look(None).screen.rgb(), cell=4)})
    with Recorder(path, trace, target.origin) as recorder:
        recorder(Moment(0, frozenset(), sight, sight, {}, None))
    with Capture(path) as capture:
        verdict = replay(UNO, trace, target, reference=capture)
    assert verdict.status == 0 and "cells of 4 pixels" in verdict.notes[-1]
