import subprocess
import zipfile
from itertools import islice
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.bus.decoder import BusCapture
from rig.bus.protocols import Kind, decode_i2c, decode_spi
from rig.bus.sigrok import read_sigrok
from rig.bus.simulate import OLED_SET_UP, I2cAnalyser, SpiAnalyser
from rig.bus.waves import Chunk, Waves
from rig.core.errors import BadInput, CannotSee
from rig.panels import PanelSpec

FRAMES = [Random(seed).randbytes(1024) for seed in range(3)]
NAMELESS = ["D0", "D1", "D2", "D3", "D4"]


def i2c(set_up=OLED_SET_UP, address=0x3C, between=lambda bus: None):
    bus = I2cAnalyser(400_000)
    bus.write(b"\0" + set_up, address)
    for frame in FRAMES:
        between(bus)
        bus.screen(frame, address)
    return bus


def spi(mode=0, between=lambda bus: None):
    bus = SpiAnalyser(1_000_000, mode)
    bus.reset()
    bus.send(OLED_SET_UP, dc=0)
    for frame in FRAMES:
        for page in range(8):
            between(bus)
            bus.send(bytes([0x10, 0x00, 0xB0 | page]), dc=0)
            bus.send(frame[128 * page :][:128], dc=1)
    return bus


def shown(path, channels=None, **spec):
    return [screen.data for screen in BusCapture(path, PanelSpec(**spec), channels)]


def rewired(path, move):
    """The same session with `move` applied to its samples."""
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(path, "w") as new:
        for name, data in members.items():
            new.writestr(name, move(np.frombuffer(data, np.uint8)).tobytes() if name.startswith("logic") else data)
    return path


@pytest.fixture
def file(tmp_path):
    return tmp_path / "capture.sr"


@pytest.mark.parametrize("rate", [900_000, 1_000_000, 1_300_000, 24_000_000])
def test_i2c_at_any_rate_that_sees_every_clock_pulse(file, rate):
    assert shown(i2c().save(file, rate)) == FRAMES


@pytest.mark.parametrize("names", [["D0", "D1"], ["SDA", "SCL"]])
def test_i2c_channels_are_found_by_behaviour_even_if_named_wrongly(file, names):
    assert shown(i2c().save(file, 4_000_000, names=names)) == FRAMES


@pytest.mark.parametrize("mode", [0, 3])
@pytest.mark.parametrize("names", [NAMELESS, ["SCL", "SDA", "D/C", "nCS", "RES"], SpiAnalyser.names])
def test_spi(file, mode, names):
    assert shown(spi(mode).save(file, 2_400_000, names=names)) == FRAMES


def test_spi_with_no_chip_select_beside_an_unrelated_signal(file):
    spi(3).save(file, 4_000_000, names=NAMELESS)
    rewired(file, lambda samples: samples & 7 | (np.arange(len(samples)) // 37 % 2 * 8).astype(np.uint8))
    assert shown(file) == FRAMES


def test_other_devices_are_left_out(file):
    assert shown(i2c(between=lambda bus: bus.write(b"\0\xa7", 0x68)).save(file, 4_000_000)) == FRAMES
    shared = spi(between=lambda bus: bus.send(b"\xa7\1\2", dc=0, selected=False))
    assert shown(shared.save(file, 4_000_000, names=NAMELESS)) == FRAMES


def test_of_two_panels_the_one_at_the_given_address_is_read(file):
    i2c(address=0x3D, between=lambda bus: bus.screen(b"\xff" * 1024)).save(file, 2_000_000)
    assert shown(file, address=0x3D) == FRAMES
    assert shown(file, address=0x3C) == [b"\xff" * 1024]


@pytest.mark.parametrize("make", [i2c, spi])
@pytest.mark.parametrize("start", [0.0501, 0.1234, 0.2777])
def test_a_capture_that_starts_mid_byte_and_ends_mid_screen(file, make, start):
    bus = make()
    capture = BusCapture(bus.save(file, 4_000_000, start=start * bus.seconds, end=0.9 * bus.seconds), PanelSpec())
    assert [screen.data for screen in capture] == FRAMES[1:2]
    assert "middle of a screen" in capture.notes[-1]
    assert "assumed" in capture.notes[-2]


def test_a_set_up_that_is_in_the_capture_is_held_to(file):
    with pytest.raises(CannotSee, match="switched off"):
        shown(i2c(OLED_SET_UP.removesuffix(b"\xaf")).save(file, 2_000_000))


def test_the_reset_line_darkens_the_panel(file):
    bus = spi()
    bus.reset()
    bus.wait(0.01)
    assert shown(bus.save(file, 4_000_000)) == [*FRAMES, bytes(1024)]


def test_a_lost_clock_pulse_gives_unreadable_pixels_and_a_doubt(file):
    bus = i2c()
    bus.write(b"\x40" + bytes(20), lose_bit=30)
    bus.write(b"\0\xb0\0\x10")
    bus.write(b"\x40\1")
    bus.wait(0.01)
    capture = BusCapture(bus.save(file, 2_000_000), PanelSpec())
    assert list(capture)[-1].unreadable.sum() == 8192 - 8
    assert "clock edges" in capture.warnings[0]


def test_writes_that_nothing_acknowledges_are_doubted(file):
    bus = I2cAnalyser(400_000)
    for payload in (b"\0" + OLED_SET_UP, b"\x40" + FRAMES[0]):
        bus.write(payload, answered=False)
    capture = BusCapture(bus.save(file, 2_000_000), PanelSpec())
    assert [screen.data for screen in capture] == FRAMES[:1]
    assert "nothing acknowledged" in capture.warnings[0]


def test_an_st7789(file):
    bus, pixels = SpiAnalyser(8_000_000, 3), Random(0).randbytes(115200)
    for command in [*map(bytes.fromhex, ["11", "3A55", "21", "29", "2A000000EF", "2B000000EF"]), b"\x2c" + pixels]:
        bus.send(command[:1], dc=0)
        bus.send(command[1:], dc=1)
    bus.save(file, 24_000_000, names=NAMELESS)
    assert shown(file, type="st7789", width=240, height=240) == [pixels]
    with pytest.raises(CannotSee, match="--panel st7789"):
        shown(file)


@pytest.mark.parametrize(("glanced", "readings"), [(0, 2), (2, 1), (3, 1), (4, 2), (6, 2)])
def test_a_glance_at_the_start_loses_no_row_and_keeps_few(glanced, readings, monkeypatch):
    monkeypatch.setattr("rig.bus.waves._KEPT_ROWS", 30)
    parts, opened = [Chunk(np.arange(10.0) + 10 * at, np.zeros(10, np.uint8)) for at in range(6)], []
    start, whole = Waves(NAMELESS, lambda: opened.append(1) or parts).twice()
    assert len([*islice(start.rows(), glanced)]) == glanced
    assert np.concatenate([part.seconds for part in whole.rows()]).tolist() == [*range(60)]
    assert len(opened) == readings


def test_given_channels_are_obeyed_and_checked(file):
    i2c().save(file, 2_000_000, names=["a", "b"])
    assert shown(file, {"SCL": "A", "sda": "1"}) == FRAMES
    with pytest.raises(CannotSee, match="no traffic"):
        shown(file, {"scl": "b", "sda": "a"})
    for channels, message in (({"scl": "c"}, "Valid: a, b"), ({"scl": "a", "dc": "b"}, "not both")):
        with pytest.raises(BadInput, match=message):
            shown(file, channels)


def test_a_capture_with_no_panel_names_the_addresses_in_it(file):
    with pytest.raises(CannotSee, match="writes to 0x27"):
        shown(i2c(address=0x27).save(file, 2_000_000))


@pytest.mark.parametrize(
    ("make", "decoder", "ours"),
    [
        (i2c, ["i2c:scl=SCL:sda=SDA", "-B", "i2c=data-write"], lambda chunks: decode_i2c(chunks, 0, 1)),
        (spi, ["spi:clk=CLK:mosi=MOSI:cs=CS", "-B", "spi=mosi"], lambda chunks: decode_spi(chunks, 0, 1, 2, 3)),
    ],
)
def test_sigrok_reads_the_same_bytes(file, make, decoder, ours):
    make().save(file, 4_000_000)
    theirs = subprocess.run(["sigrok-cli", "-i", file, "-P", *decoder], capture_output=True, check=True).stdout
    assert len(theirs) > 3 * 1024
    assert b"".join(transfer.data for transfer in ours(read_sigrok(file).chunks())) == theirs


@given(st.integers(0, 1000), st.integers(1, 60), st.sampled_from([0.01, 0.1]))
def test_any_levels_decode_the_same_however_they_are_chunked(seed, size, rarely):
    random = np.random.default_rng(seed)
    flips = random.random((1500, 5)) < [0.8, 3 * rarely, rarely / 4, rarely / 4, rarely / 4]
    levels = np.bitwise_xor.accumulate(np.packbits(flips, axis=1, bitorder="little")[:, 0])
    seconds = np.cumsum(np.where(random.random(1500) < 0.01, 0.01, 1e-6))
    whole = Waves(NAMELESS, lambda: [Chunk(seconds, levels)])
    cut = Waves(NAMELESS, lambda: (Chunk(seconds[at:][:size], levels[at:][:size]) for at in range(0, 1500, size)))
    for decode, channels in ((decode_i2c, (0, 1)), (decode_spi, range(5))):
        transfers = list(decode(whole.chunks(), *channels))
        assert transfers[-1].kind in (Kind.END, Kind.OPEN_END)
        assert list(decode(cut.chunks(), *channels)) == transfers


def test_an_spi_driver_that_streams_with_no_addressing(file):
    bus = SpiAnalyser(1_000_000)
    bus.send(OLED_SET_UP, dc=0)
    for frame in FRAMES:
        bus.send(frame, dc=1)
    assert shown(bus.save(file, 4_000_000, names=NAMELESS)) == FRAMES


def changes_only(session):
    """The session as a CSV that has a row for each change, and none for the end."""
    waves = read_sigrok(session)
    rows, before = [",".join(["Time [s]", *waves.names])], None
    for chunk in waves.rows():
        for seconds, levels in zip(chunk.seconds, chunk.levels, strict=True):
            if levels != before:
                rows.append(",".join([f"{seconds:.9f}", *(str(levels >> at & 1) for at in range(len(waves.names)))]))
            before = levels
    session.with_suffix(".csv").write_text("\n".join(rows))
    return session.with_suffix(".csv")


def update(bus, data):
    bus.wait(0.2)
    window = bytes.fromhex("21 00 7F 22 00 07")
    if isinstance(bus, I2cAnalyser):
        bus.write(b"\0" + window)
        bus.write(b"\x40" + data)
    else:
        bus.send(window, dc=0)
        bus.send(data, dc=1)


@pytest.mark.parametrize("make", [i2c, spi])
@pytest.mark.parametrize("sizes", [[8], [8, 128]])
def test_an_export_with_no_end_row_keeps_its_last_screen(file, make, sizes):
    bus = make()
    for size in sizes:
        update(bus, bytes([size]) * size)
    screens = shown(changes_only(bus.save(file, 4_000_000)))
    assert screens[len(FRAMES) :] == [bytes([size]) * size + FRAMES[-1][size:] for size in sizes]


@pytest.mark.parametrize("make", [i2c, spi])
def test_an_export_that_stops_between_the_pages_of_a_whole_screen_leaves_it_out(file, make):
    update(bus := make(), bytes(256))
    assert shown(changes_only(bus.save(file, 4_000_000))) == FRAMES
