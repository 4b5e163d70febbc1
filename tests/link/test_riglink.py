"""The firmware's end of the protocol, on the emulated Uno and, under sanitizers, on the host."""

import random
import struct

import pytest

from benchmarks.faults import FAILURES, soak
from rig import Bench, Session, Trace, find_project, open_target, replay
from rig.core.errors import CannotRun, DeviceLost
from rig.link.frames import Frame

GROW, NOTHING = frozenset({"grow"}), frozenset()


@pytest.fixture
def minimal(root, tmp_path):
    sketch = root / "firmware/riglink/examples/Minimal"
    (tmp_path / "rig.toml").write_text(
        f'name = "bar"\nfirmware = "{sketch}"\nmodel = "{__name__}:Bar"\nallow = ["dump-only"]\n[buttons]\ngrow = 2'
    )
    return find_project(None, config=tmp_path)


class Bar:
    size, buttons = (32, 8), ("grow",)

    def __init__(self, seed, grow_ms=50, width=32, colour=0):
        self.grow_ms, self.length, self.since, self.events = grow_ms, 0, 0, []

    def step(self, held):
        grows = held and self.length < 32 and self.since >= self.grow_ms
        self.length, self.since = self.length + bool(grows), 10 if grows else self.since + 10
        self.events = ["full"] * (grows and self.length == 32 if held else 0)

    @property
    def screen(self):
        return (b"\xff" * self.length).ljust(32, b"\0")


def test_the_minimal_example_over_a_real_port(minimal, emulate):
    board = emulate("--firmware", minimal.config.firmware)
    with open_target(minimal, Bench(board.port, dumps=True)) as target:
        moments = []
        trace = Trace("bar", 0, settings={"grow_ms": 20}).with_spans([(GROW, 30), (NOTHING, 70_000), (GROW, 50)])
        verdict = replay(minimal.game, trace, target, observers=[moments.append])
        assert (verdict.status, verdict.screens, verdict.observed) == (0, 33, ("dump",))
        assert "ready" in moments[0].seen.log and any(moment.seen.events == ("full",) for moment in moments)
        assert 1500 < verdict.measurements.free_ram_bytes < 2048
        with pytest.raises(CannotRun, match="built with other settings: its width is 32, and the trace needs 16"):
            target.reset(0, {"width": 16})
        with pytest.raises(CannotRun, match="has no colour"):
            target.reset(0, {"colour": 1})


def test_a_repeated_request_never_steps_twice():
    project = find_project("uno")
    with open_target(project, Bench()) as target:
        session = Session(project.game, target, Trace("uno", 0))
        session.hold(frozenset({"up"}), 20)
        target.channel._id -= 1
        assert struct.unpack_from("<H", target.channel.ask(b"R", struct.pack("<HH?", 20, 2, False), seconds=1)) == (20,)
        session.hold(frozenset({"up"}), 100)
        assert (session.verdict().status, session.verdict().screens) == (0, 4)
        target.channel._id -= 5
        with pytest.raises(DeviceLost, match="rebooted"):
            target.advance(NOTHING, 1)


def test_a_faulty_wire_gives_no_false_verdict_and_no_hang(tmp_path):
    outcomes = soak(range(120), tmp_path)
    assert not [outcome for outcome in outcomes if outcome[1] in FAILURES]
    assert outcomes["1 bad byte in 1,000", "caught"] and outcomes["1 bad byte in 1,000", "matched"]
    assert all(outcomes[disaster, "stopped with status 3"] for disaster in ("reboot", "unplug", "stall"))


def test_the_firmwares_parser_survives_fuzzing_under_sanitizers():
    rng, project = random.Random(0), find_project("pixelroot")
    edges = [0, 1, 57599, 57600, 0xFFFF, 0x7FFFFFFF, 0xFFFFFFFF]
    with open_target(project, Bench(sanitize=True)) as target:
        refused = 0
        for _ in range(10):
            target.reset(1, {})
            target.advance(NOTHING, 1)
            for _ in range(100):
                target.port.write(
                    rng.choice([rng.randbytes(rng.randrange(60)), Frame(b"D", 0, rng.randbytes(40)).encode()])
                )
                kind = rng.choice([b"D", b"D", b"S", b"V", b"M", b"X", b"\xc0"])
                body = rng.choice([rng.randbytes(rng.randrange(8)), struct.pack("<I", rng.choice(edges))])
                try:
                    target.channel.ask(kind, body, seconds=5)
                except CannotRun:
                    refused += 1
        assert 0 < refused < 1000
        assert replay(project.game, Trace("pixelroot", 50), target).status == 0
