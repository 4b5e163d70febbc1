from contextlib import suppress
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.core.errors import CannotRun
from rig.core.screen import Format
from rig.link import ports
from rig.link.channel import Channel, Silent
from rig.link.frames import Frame, Splitter
from rig.link.messages import Description, Status, unpack_dump
from rig.link.protocol import MARK, Answer, Kind, Token
from rig.link.traffic import I2cWrite, SpiWrite, Traffic

BOARD = Description(4, 2, Format.RGB565, True, {"a": 2}, ("beep",), {})
awkward = st.lists(st.sampled_from(b"\xc0\xdb\xdc\xdd\x00a"), max_size=12).map(bytes)


def test_the_example_in_the_protocol_doc(root):
    encoded = Frame(b"R", 0xC0, bytes.fromhex("1e00040000")).encode()
    assert encoded.hex(" ") in (root / "docs/protocol.md").read_text()


@given(st.lists(st.tuples(awkward, awkward), max_size=4), st.integers(1, 9))
def test_frames_come_through_any_noise_in_any_pieces(parts, piece):
    frames = [Frame(b"r", number, body) for number, (_, body) in enumerate(parts)]
    line = b"".join(noise + frame.encode() for (noise, _), frame in zip(parts, frames, strict=True))
    splitter = Splitter()
    assert [frame for at in range(0, len(line), piece) for frame in splitter.feed(line[at : at + piece])] == frames


def test_no_flipped_bit_yields_a_frame():
    line = Frame(b"r", 77, b"\xc0status\xdb").encode()
    for bit in range(8 * len(line)):
        spoiled = (int.from_bytes(line) ^ 1 << bit).to_bytes(len(line))
        assert Splitter().feed(spoiled + b"\xc0") == []


def test_prints_become_a_log_of_bounded_length():
    splitter = Splitter()
    splitter.feed(b"x" * 200_000 + "prêt\n".encode() + Frame(b"r", 1).encode())
    log = splitter.take_log()
    assert log.endswith("xprêt\n") and len(log) <= Splitter.MAX_LOG


def test_a_dump_unpacks_literals_pixels_and_rows():
    framebuffer = bytearray()
    unpack_dump(bytes.fromhex("02 1f00 8006 c008"), framebuffer, BOARD)
    assert BOARD.screen(bytes(framebuffer)).rgb().reshape(-1, 3).tolist() == [[0, 0, 255]] * 8


@given(st.binary(max_size=30))
def test_any_reply_parses_or_is_refused(body):
    framebuffer = bytearray()
    for parse in (lambda: Description.parse(b"\2" + body), lambda: Status.parse(body, BOARD, {})):
        with suppress(CannotRun):
            parse()
    with suppress(CannotRun):
        unpack_dump(body, framebuffer, BOARD)
        assert 0 < len(framebuffer) <= 16


@pytest.mark.parametrize(("kind", "tries"), [(Kind.RUN, range(12, 20)), (Kind.HELLO, range(34, 52))])
def test_requests_are_repeated_ever_more_slowly_but_for_hello(kind, tries):
    written = []
    port = SimpleNamespace(timeout=0, in_waiting=0, write=written.append, read=lambda size: b"")
    with pytest.raises(Silent):
        Channel(port).ask(kind, seconds=5)
    assert len(written) in tries


def test_another_version_is_named():
    with pytest.raises(CannotRun, match="version 9"):
        Description.parse(b"\x09")


@pytest.mark.parametrize(
    ("ids", "found"),
    [
        ([(0x1A86, 0x7523), (0x2341, 0x0043)], "port1"),
        ([(0x1A86, 0x7523)], "no device can be recognised"),
        ([(0x2341, 0x0042)], "no device can be recognised"),  # a Mega
        ([(0x2341, 0x0043)] * 2, "several uno boards"),
        ([], "no board is attached"),
    ],
)
def test_only_a_certain_board_is_chosen(monkeypatch, ids, found):
    attached = [
        SimpleNamespace(device=f"port{n}", description="", vid=vid, pid=pid) for n, (vid, pid) in enumerate(ids)
    ]
    monkeypatch.setattr(ports, "usb_ports", lambda: attached)
    try:
        said = ports.find_board("uno")
    except CannotRun as error:
        said = str(error)
    assert said.startswith(found)


def test_an_esp32_is_opened_with_both_lines_released():
    with ports.open_port("loop://", "esp32") as port:
        assert (port.dtr, port.rts) == (False, False)


def test_traffic_unpacks_repeats_copies_and_times():
    i2c, pins, copy, time = (bytes([MARK, token]) for token in (Token.I2C, Token.PINS, Token.COPY, Token.TIME))
    packed = i2c + b"\x3c\0\4\0\x40" + b"ab" + bytes([MARK, 3, MARK, 0]) + i2c + b"\x50\1\0\0\0"
    traffic = Traffic(packed + time + b"\x64\0" + pins + b"\2" + copy + b"\2\0" + b"z")
    timed = list(traffic.writes(b"xy..."))
    assert [one.write for one in timed] == [
        I2cWrite(0x3C, Answer.ACKNOWLEDGED, b"\x40aba"),
        I2cWrite(0x3C, Answer.ACKNOWLEDGED, b"\x40ba\xd7"),
        I2cWrite(0x50, Answer.NONE, b""),
        SpiWrite(2, b""),
        SpiWrite(2, b"xyz"),
    ]
    assert traffic.copied == 2 and timed[2].end < 0.001 and timed[3].start == pytest.approx(0.1024)


@given(st.lists(st.sampled_from([MARK, *Token, 1, 2, 0xFF]), max_size=20).map(bytes))
def test_any_traffic_unpacks_or_is_refused(packed):
    with suppress(CannotRun):
        times = [one.start for one in Traffic(packed).writes(bytes(8))]
        assert all(later >= earlier - 1e-9 for earlier, later in pairwise(times))
