from itertools import pairwise

import bincopy
import pytest

from rig.core.errors import BadInput
from rig.core.trace import NONE
from rig.targets.avr.port import EmulatedPort
from rig.targets.avr.program import load_program


def numbers(target):
    return [int(word) for word in target.look(None).log.split()]


def test_the_clock_stays_right_while_idle_time_is_skipped(probe):
    target = probe("CLOCK")
    start, skipped, times = target.board.seconds, target.board.chip.shared.skipped, []
    for _ in range(10):
        target.advance(NONE, 1)
        times += numbers(target)
    elapsed = target.board.seconds - start
    assert 10 <= elapsed < 10.01
    assert (times[-1] - times[0]) / 9e6 == pytest.approx(elapsed / 10, abs=1e-4)
    assert (target.board.chip.shared.skipped - skipped) / target.board.hz > 0.95 * elapsed


def test_a_polled_i2c_driver_gets_the_datasheets_status_codes(probe):
    assert numbers(probe("POLLED", 'allow = ["missing-parts"]')) == [0x08, 0x18, 0x28, 0x10, 0x20, 0x30, 0x48, 0xF8]


def test_an_i2c_byte_takes_nine_clocks(probe_board):
    board, times = probe_board("PLAIN"), set()
    while len(times) < 20:
        board.run(50)
        times.add(board.chip.shared.last_traffic)
    gaps = [later - earlier for earlier, later in pairwise(sorted(times))]
    assert 9 * 40 < min(gaps) < 9 * 40 + 100  # at 400 kHz, with Wire's interrupt


def test_the_uart_keeps_its_pace_and_holds_three_bytes(probe_board):
    port = EmulatedPort(probe_board("OVERRUN"))
    port.timeout = 1
    assert port.read(1) == b"?"
    port.write(b"abcdef")
    assert port.read(1) == b"a"
    start = port.board.seconds
    assert port.read(3) == b"bf"
    assert port.board.seconds - start == pytest.approx(1, abs=1e-5)


def test_another_baud_rate_garbles(probe_board):
    port = EmulatedPort(probe_board("OVERRUN"), 9600)
    port.timeout = 1
    assert port.read(1) not in (b"?", b"")


def test_eeprom_and_analog_inputs(probe, probe_elf, tmp_path):
    image = bincopy.BinFile(str(probe_elf.with_suffix(".hex")))
    image.add_binary(b"\x2a", address=0x810000)
    saved = tmp_path / "as saved.HEX"
    saved.write_bytes(b"\xef\xbb\xbf" + image.as_ihex().lower().replace("\n", "\r\n").encode() + b"\r\n")
    for firmware in (saved, None):  # an upload writes flash alone
        target = probe("STORAGE", firmware=firmware)
        target.advance(NONE, 1)  # for the prints to drain
        assert numbers(target) == [pytest.approx(34, abs=1), 0xFF, 700]  # ten writes' milliseconds come first


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "neither a sketch"),
        (b":02000000FFCF30\n", "cut short"),
        (b":02000000FFCF31\n:00000001FF\n", "damaged Intel HEX"),
        (b":02800000FFCFB0\n:00000001FF\n", "32770 bytes of flash"),
        (b":00000001FF\n", "no program"),
        (
            b":0E00000000C011241FBECFEFD1E2DEBFCDBF86\n:00000001FF\n",
            "another chip .* the ATmega2560; say board = .mega.",
        ),
        (b"\x7fELF\x01\x01", "damaged ELF"),
        (b"\x7fELF\x01\x01\x01" + bytes(100), "another processor"),
    ],
)
def test_bad_binaries_are_refused(tmp_path, content, words):
    (tmp_path / "firmware.bin").write_bytes(content)
    with pytest.raises(BadInput, match=words):
        load_program(tmp_path / "firmware.bin")
