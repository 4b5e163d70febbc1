import json
import signal

import pytest
import serial

from rig.build.avrdude import flash

GET_SYNC, IN_SYNC = b"0 ", b"\x14\x10"  # of the bootloader's protocol, STK500


def test_avrdude_flashes_a_blank_board_that_the_rig_then_drives(emulate, rig, root, trace_file):
    port = emulate("--blank", "--serve", "socket").port
    flash(root / "firmware/uno", port)
    result = json.loads(rig("replay", trace_file(), "--on", port, "--json").stdout)
    assert (result["verdict"], result["on"], result["observed"]) == ("match", "serial port", ["dump"])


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


def test_only_an_uno_is_served(rig):
    assert "only an Uno" in rig("emulate", "canvas", status=2).stderr
