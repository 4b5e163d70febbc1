import json
from datetime import datetime

import pytest

from rig.core.errors import BadInput, CannotRun
from rig.project.config import read_config
from rig.project.wiring import make_circuit
from rig.wokwi.settings import firmware_keys
from rig.wokwi.tables import translate


@pytest.fixture
def draw(tmp_path):
    """Writes a diagram of an Uno with these parts. Wires are written as "uno:2-b:1.l"."""

    def write(wires, **parts):
        drawn = [{"type": "wokwi-arduino-uno", "id": "uno"}]
        for id, part in parts.items():
            kind, attrs = (part, {}) if isinstance(part, str) else part
            drawn.append({"type": f"wokwi-{kind}", "id": id, "attrs": attrs})
        connections = [[*wire.split("-"), "green", []] for wire in wires.split()]
        (tmp_path / "diagram.json").write_text(json.dumps({"parts": drawn, "connections": connections}))
        return tmp_path / "diagram.json"

    return write


def tables(path):
    make_circuit(read_config(path))  # whatever a diagram gives must be a sound rig.toml
    return translate(path).tables


def test_wires_are_followed_through_breadboards_and_resistors(draw):
    wires = "uno:7-bb:3t.a bb:3t.e-r:1 r:2-bb:9b.f B1:1.r-bb:9b.j B1:2.l-bb:bn.20 bb:bn.1-uno:GND.2 uno:8-bb:3b.f"
    assert tables(draw(wires, B1="pushbutton", bb="breadboard", r="resistor"))["buttons"] == {"b1": "D7"}


def test_a_button_to_the_supply_with_a_pull_down(draw):
    path = draw("uno:A1-b:1.l b:2.l-uno:5V b:1.r-r:1 r:2-uno:GND.1", b="pushbutton", r=("resistor", {"value": "4k7"}))
    assert tables(path)["parts"] == {"b": {"type": "button", "pin": "A1", "pressed": "high", "resistors": "external"}}


def test_a_resistor_ladder_gives_readings(draw):
    wires = "uno:5V-r:1 r:2-uno:A0 a:1.l-uno:A0 a:2.l-uno:GND.1 uno:A0-s:1 s:2-b:1.l b:2.l-uno:GND.1"
    found = tables(draw(wires, a="pushbutton", b="pushbutton", r=("resistor", {"value": 3100}), s="resistor"))
    assert (found["buttons"], found["analog"]) == ({"a": "A0 = 0", "b": "A0 = 249"}, {"A0": 1023})


def test_buttons_between_pins_are_a_matrix(draw):
    wires = "a:1.l-uno:2 a:2.l-uno:4 b:1.l-uno:3 b:2.l-uno:5"
    assert tables(draw(wires, a="pushbutton", b="pushbutton"))["parts"]["matrix"]["keys"] == ["a", "", "", "b"]


@pytest.mark.parametrize(
    ("part", "wires", "expected"),
    [
        ("led", "p:C-uno:3 p:A-uno:5V", {"type": "led", "pin": "D3", "lit": "low"}),
        ("led", "p:C-uno:3 p:A-uno:GND.1", {"type": "pin", "pin": "D3"}),
        ("ky-040", "p:CLK-uno:2 p:DT-uno:3 p:SW-uno:4", {"type": "encoder", "clk": "D2", "dt": "D3", "button": "D4"}),
        ("buzzer", "p:1-uno:GND.1 p:2-uno:9", {"type": "buzzer", "pin": "D9"}),
        (
            "potentiometer",
            "p:SIG-uno:A2 p:GND-uno:5V p:VCC-uno:GND.1",
            {"type": "potentiometer", "pin": "A2", "position": 0, "reversed": True},
        ),
        (
            ("ds1307", {"initTime": "2025-03-04T05:06:07"}),
            "p:SDA-uno:A4.2 p:SCL-uno:A5.2",
            {"type": "ds1307", "time": datetime(2025, 3, 4, 5, 6, 7)},
        ),
        (
            "membrane-keypad",
            "p:R1-uno:2 p:R4-uno:3 p:C3-uno:4",
            {"type": "keypad", "rows": ["D2", "D3"], "columns": ["D4"], "keys": ["3", "#"]},
        ),
        (
            ("slide-switch", {"value": "1"}),
            "p:2-uno:2 p:1-uno:GND.1",
            {"type": "switch", "pin": "D2", "off": "low", "on": "open", "position": 1},
        ),
    ],
)
def test_parts(draw, part, wires, expected):
    assert tables(draw(wires, p=part))["parts"] == {"p": expected}


def test_two_panels_and_a_contrast_knob_that_the_board_cannot_read(draw):
    wires = "l:SDA-uno:A4 l:SCL-uno:A5 k:SIG-l:V0 m:DIN-uno:5 m:CLK-uno:6 m:CS-uno:7"
    found = tables(draw(wires, l=("lcd2004", {"pins": "i2c"}), k="potentiometer", m=("max7219-matrix", {"chain": "4"})))
    assert [(panel["name"], panel["type"]) for panel in found["panel"]] == [("l", "hd44780"), ("m", "max7219")]
    assert (found["panel"][1]["clock"], found["parts"]) == ("D6", {})


@pytest.mark.parametrize(
    ("wires", "said"),
    [
        ("a:SIG-uno:A0 b:SIG-uno:A0", "a:SIG and b:SIG are two outputs on one net"),
        ("a:SIG-uno:GND.1", "a:SIG is an output, and is wired straight to ground"),
        ("uno:5V-a:GND a:GND-uno:GND.1", "short circuit"),
        ("a:SIG-uno:A9", "uno:A9 is wired, and the Uno has no such pin"),
        ("a:SIG-uno:22", "uno:22 is wired"),
        ("a:OUT-uno:A0", "a:OUT: unknown pin"),
        ("x:SIG-uno:A0", "connection 1: unknown part 'x'"),
        ("a:SIG-A0", "must be a part's id and a pin"),
        ("c:1.l-uno:2", "c:2 reaches neither"),
        ("a:SIG-uno:2", "must be an analog input"),
    ],
)
def test_wiring_that_could_not_work_is_bad_input(draw, wires, said):
    with pytest.raises(BadInput, match=said):
        tables(draw(wires, a="potentiometer", b="potentiometer", c="pushbutton"))


@pytest.mark.parametrize("text", ["", "[]", '{"parts": 1}', '{"parts": [{"id": "a"}]}', '{"parts": []}', "[" * 10**5])
def test_a_malformed_diagram_is_bad_input(tmp_path, text):
    (tmp_path / "diagram.json").write_text(text)
    with pytest.raises(BadInput, match=r"diagram\.json: "):
        translate(tmp_path / "diagram.json")


def test_a_part_that_is_lacking_is_named_unless_the_user_provides_it(draw, tmp_path):
    path = draw("arm:PWM-uno:9", arm="servo")
    with pytest.raises(CannotRun, match="arm, a wokwi-servo"):
        read_config(path)
    (tmp_path / "rig.toml").write_text('diagram = "diagram.json"\n[parts.arm]\ntype = "led"\npin = 9')
    assert read_config(tmp_path / "rig.toml").parts == read_config(path).parts == {"arm": {"type": "led", "pin": 9}}


def test_sources_come_before_a_binary_that_may_be_stale(tmp_path):
    (tmp_path / "wokwi.toml").write_text("[wokwi]\nfirmware = '.pio\\build\\big\\firmware.hex'")
    assert firmware_keys(tmp_path) == {"firmware": ".pio/build/big/firmware.hex"}
    (tmp_path / "platformio.ini").touch()
    assert firmware_keys(tmp_path) == {"firmware": ".", "environment": "big"}
