import json
import signal

import pytest
import serial

from rig.boards import BOARDS
from rig.build.avrdude import flash
from rig.core.errors import BadInput

GET_SYNC, IN_SYNC = b"0 ", b"\x14\x10"  # of the bootloader's protocol, STK500


def test_avrdude_flashes_a_blank_board_that_the_rig_then_drives(emulate, rig, root, trace_file):
    port = emulate("--blank", "--serve", "socket").port
    flash(root / "firmware/uno", port)
    result = json.loads(rig("replay", trace_file(), "--on", port, "--json").stdout)
    assert (result["verdict"], result["on"], result["observed"]) == ("match", "serial port", ["dump", "bus"])


@pytest.mark.filterwarnings("ignore::DeprecationWarning:serial")
def test_opening_the_port_starts_the_bootloader_and_then_the_sketch(emulate):
    with serial.serial_for_url(emulate("--serve", "rfc2217").port, 115200, timeout=20) as port:
        port.write(GET_SYNC)
        assert port.read_until(IN_SYNC).endswith(IN_SYNC)
        assert b"panel at 0x3D" in port.read_until(b"0x3D")


def test_ctrl_c_unplugs_it(emulate):
    served = emulate()
    assert "Ctrl-C" in served.stderr.readline()
    served.send_signal(signal.SIGINT)
    assert served.wait(60) == 0


def test_a_board_with_no_serial_bootloader_is_not_served(rig):
    assert "these can: uno, nano, mega" in rig("emulate", "canvas", status=2).stderr


@pytest.mark.parametrize("options", [("--board", "nano", "--bootloader", "old"), ("--board", "mega")], ids=" ".join)
def test_rig_hil_flashes_and_tests_each_board_through_its_own_bootloader(emulate, rig, trace_file, options):
    port = emulate("--blank", *options).port
    assert "1 of 1 match" in rig("hil", "uno", *options[:2], "--port", port, "--suite", trace_file()).stdout


@pytest.mark.parametrize(("baud", "answers"), [(57600, True), (115200, False)])
def test_the_old_bootloader_understands_only_its_own_rate(emulate, baud, answers):
    served = emulate("--blank", "--board", "nano", "--bootloader", "old")
    with serial.Serial(served.port, baud, timeout=20 if answers else 1) as port:
        port.write(GET_SYNC)
        assert port.read_until(IN_SYNC).endswith(IN_SYNC) == answers


def test_the_bootloader_answers_after_the_firmware_has_crashed(emulate, tmp_path):
    (tmp_path / "crash.ino").write_text("void setup() { ((void (*)()) 0x3000)(); }\nvoid loop() {}")
    served = emulate("--firmware", tmp_path, "--serve", "socket")
    with serial.serial_for_url(served.port) as port:
        assert any("crashed" in line for line in served.stderr)
        port.write(b"a request that nothing reads")
    with serial.serial_for_url(served.port, timeout=20) as port:
        port.write(GET_SYNC)
        assert port.read_until(IN_SYNC).endswith(IN_SYNC)


def test_a_board_with_no_bootloader_is_not_flashed(root):
    with pytest.raises(BadInput, match="ATtiny85 has no bootloader"):
        flash(root / "firmware/uno", "unused", BOARDS["attiny85"])
