"""Parts and wiring, with no chip."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from rig.circuit import PinModes
from rig.core.errors import BadInput, DeviceFault
from rig.project.config import parse_config
from rig.project.wiring import make_circuit

BENCH = Path(__file__).with_name("bench")


def circuit_of(board="uno", **parts):
    return make_circuit(parse_config({"board": board, "panel": [], "parts": parts}, Path.cwd()))


def read(circuit, register, count, time=0):
    circuit.i2c_write(time, 0x68, bytes([register]))
    return bytes(circuit.i2c_read(time, 0x68, not at) for at in range(count))


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"a": {"type": "pot"}}, "unknown type of part 'pot'"),
        ({"a": {"type": "led"}}, "the part 'a': it needs a pin"),
        ({"a": {"type": "led", "pin": 2, "lid": "low"}}, "unknown key 'lid'. Did you mean 'lit'"),
        ({"a": {"type": "led", "pin": 40}}, "pin 40, which the Uno does not have"),
        ({"a": {"type": "button", "pin": "A6"}}, "A6, which is an analog input only"),
        ({"a": {"type": "potentiometer", "pin": 2}}, "must be an analog input, and D2 is not"),
        ({"a": {"type": "dht22", "pin": 2, "humidity": 101}}, "humidity: 101 is not a number from 0.0 to 100.0"),
        ({name: {"type": "potentiometer", "pin": "A0"} for name in "ab"}, "'a' and 'b' are both on A0"),
        ({"a": {"type": "button", "pin": "A4"}, "b": {"type": "ds1307"}}, "'a' and the data of 'b' are both on A4"),
        ({"a": {"type": "ds3231"}, "b": {"type": "ds1307"}}, "both at I2C address 0x68"),
        ({"a": {"type": "keypad", "rows": [2], "columns": [3], "keys": []}}, "1 rows of 1 labels"),
        ({"a": {"type": "nowhere:Sensor"}}, "nowhere:Sensor cannot be loaded"),
        ({"a": {"type": "pathlib:Path"}}, "not a subclass of rig.Part"),
    ],
)
def test_wiring_that_could_not_work_is_refused(parts, said):
    with pytest.raises(BadInput, match=said):
        circuit_of(**parts)


@pytest.mark.parametrize(
    ("board", "table", "modes", "said"),
    [
        ("uno", {}, PinModes(16, 0, 0), "D4, the pin of the button 'a', has no pull-up"),
        ("uno", {"resistors": "external"}, PinModes(16, 16, 0), "is an output"),
        ("uno", {"resistors": "external"}, PinModes(16, 0, 0), None),
        ("uno", {"pressed": "high"}, PinModes(16, 0, 0), None),
        ("esp32", {"pressed": "high"}, PinModes(16, 0, 16), "use INPUT_PULLDOWN"),
        ("esp32", {"pin": 34}, PinModes(1 << 34, 0, 1 << 34), "use a pin that has one"),
    ],
)
def test_a_button_needs_its_resistor(board, table, modes, said):
    circuit = circuit_of(board, a={"type": "button", "pin": 4, **table})
    if said is None:
        assert circuit.check_pins(modes) is None
    else:
        with pytest.raises(DeviceFault, match=said):
            circuit.check_pins(modes)


def test_a_dht11_needs_18_ms_and_sends_whole_percents():
    circuit = circuit_of(a={"type": "dht11", "pin": 0, "temperature": 21.5, "humidity": 55})
    for start, length in ((0, 0.002), (1, 0.018)):
        assert not circuit.take_drives()
        circuit.pins_changed(start, 0, 1)
        circuit.pins_changed(start + length, 1, 0)
    times = [drive.time for drive in circuit.take_drives()]
    bits = "".join("01"[fall - rise > 50e-6] for rise, fall in zip(times[3::2], times[4::2], strict=False))
    assert int(bits, 2).to_bytes(5) == bytes([55, 0, 21, 5, 81])


def test_a_ds1307_is_set_counts_in_twelve_hours_halts_and_keeps_its_ram():
    circuit = circuit_of(a={"type": "ds1307"})
    circuit.i2c_write(0, 0x68, bytes([0, 0x59, 0x59, 0x71, 7]))  # 11:59:59 PM on the seventh day of a week
    circuit.i2c_write(0, 0x68, bytes([0x28, 0x02, 0x24]), more=True)
    assert read(circuit, 0, 7, time=1) == bytes([0, 0, 0x52, 1, 0x29, 0x02, 0x24])
    circuit.i2c_write(1, 0x68, bytes([0x3F, 42, 0x80]))  # the last byte of RAM, and round to the seconds
    assert read(circuit, 0x3F, 2, time=9) == bytes([42, 0x80])
    assert circuit.part("a").read() == datetime(2024, 2, 29)


def test_a_ds3231_rings_its_alarm_until_it_is_cleared():
    circuit = circuit_of(a={"type": "ds3231", "interrupt": 2, "temperature": -0.25})
    circuit.i2c_write(0, 0x68, bytes([7, 0x58, 0x80, 0x80, 0x80, 0, 0, 0, 0x05]))  # when the seconds are 58
    assert read(circuit, 0x0F, 1, time=1)[0] & 1 == 0
    assert read(circuit, 0x0F, 4, time=2) == bytes([0x09, 0, 0xFF, 0xC0])
    assert circuit.take_drives()[-1].level is False
    circuit.i2c_write(2, 0x68, bytes([0x0F, 0]))
    assert circuit.take_drives()[-1].level is None


def test_a_read_from_a_part_that_is_not_there_ends_the_run(rig, tmp_path):
    (tmp_path / "a.trace.json").write_text(json.dumps({"game": "bench", "ticks": 9, "serial": [[1, "m"]]}))
    assert "reads from I2C address 0x77" in rig("replay", "a.trace.json", "--config", BENCH, status=3).stderr
    (tmp_path / "rig.toml").write_text(f'name = "bench"\nfirmware = "{BENCH}"\npanel = []\nallow = ["missing-parts"]')
    assert "nothing answers at I2C address 0x77" in rig("replay", "a.trace.json").stdout


def test_a_board_can_have_another_clock():
    assert parse_config({"board": "attiny85", "clock": "16.5 MHz"}, Path.cwd()).board.hz == 16_500_000
    with pytest.raises(BadInput, match='clock must be from "1 MHz"'):
        parse_config({"clock": 16_000_000}, Path.cwd())


def test_a_dht_that_is_not_there_ends_the_run(rig, root, tmp_path):
    thermostat = root / "examples/thermostat"
    wiring = (thermostat / "rig.toml").read_text().replace('"D5"', '"D6"')
    (tmp_path / "a.trace.json").write_text(json.dumps({"game": "room", "ticks": 30}))
    top = f'name = "room"\nfirmware = "{thermostat}"\ntick = "100 ms"\n'
    (tmp_path / "rig.toml").write_text(top + wiring)
    assert "start pulse on D5" in rig("replay", "a.trace.json", status=3).stderr
    (tmp_path / "rig.toml").write_text(f'allow = ["missing-parts"]\n{top}{wiring}')
    assert "nothing answers on D5" in rig("replay", "a.trace.json").stdout


def test_sounds_that_nothing_would_listen_for_are_refused():
    with pytest.raises(BadInput, match="add a buzzer"):
        parse_config({"sounds": ["beep"]}, Path.cwd())
