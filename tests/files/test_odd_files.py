"""Files that are right but unusual read as the plain ones do, and wrong ones are refused by their cause."""

import io
import zipfile

import pytest

from rig.core.errors import BadInput
from rig.wokwi.scenario import SetControl, WaitSerial, WriteSerial
from tests.files.samples import HEX, SAMPLES


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKRIG_CACHE", str(tmp_path / "cache"))

    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return SAMPLES[name].read(tmp_path / name)

    return read


def changed(name, old, new):
    text = SAMPLES[name].content.decode()
    assert old in text
    return name, text.replace(old, new)


def bzipped():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("info.json", HEX)
    return file.getvalue()


@pytest.mark.parametrize("ending", [b"\r\n", b"\r"])
@pytest.mark.parametrize("name", ["platformio.ini", "sketch.yaml", "libraries.txt", "game.hex", "meter.test.yaml"])
def test_line_endings_and_a_byte_order_mark_change_nothing(read, name, ending):
    content = SAMPLES[name].content
    assert read(name, b"\xef\xbb\xbf" + content.replace(b"\n", ending)) == read(name, content)


@pytest.mark.parametrize(
    ("step", "action"),
    [
        *((f"wait-serial: {text}", WaitSerial(text)) for text in ("12:30", "007", "0x1F", "1.50", "ON", "2024-01-01")),
        ("write-serial: 010", WriteSerial(b"010")),
        ("write-serial: [010, 0x41]", WriteSerial(b"\nA")),
        ("set-control: {part-id: 01, name: pressed, value: true}", SetControl("01", "pressed", 1)),
        ("set-control: {part-id: a, name: lux, value: 1e3}", SetControl("a", "lux", 1000)),
    ],
)
def test_a_scenario_means_what_it_says(read, step, action):
    assert read("meter.test.yaml", f"version: 1\nsteps:\n- {step}")[0].action == action


GROWING_INI = "[platformio]\nsrc_dir = ${this.a0}\na19 = x\n" + "".join(
    f"a{n} = {f'${{this.a{n + 1}}}' * 9}\n" for n in range(19)
)
GROWING_YAML = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))
WRONG = {
    "grows past the limit": ("platformio.ini", GROWING_INI),
    "profiles must be a table": ("sketch.yaml", GROWING_YAML + "profiles: *a20"),
    "quotes in src_dir": changed("platformio.ini", "src_dir = .", 'src_dir = "."'),
    "libraries.txt: is not UTF-8": ("libraries.txt", "Servo\n".encode("utf-16")),
    "larger than the limit": ("libraries.txt", "Servo\n" * 200_000),
    "more than 64 bits": changed("rig.toml", "ram = 900", "ram = 0x" + "f" * 5000),
    "not valid TOML": changed("rig.toml", "ram = 900", "ram = " + "9" * 5000),
    "limit of 100 parts": ("rig.toml", "a." * 100_000 + "a = 1"),
    "diagram cannot be the name": ("rig.toml", 'diagram = "\\u0000"'),
    "elf cannot be the name": changed("wokwi.toml", "wokwi.ino.elf", "x" * 300),
    "save-to cannot be the name": changed("meter.test.yaml", "compare-with: half.png", 'save-to: "\\0.png"'),
    "value must be a number, not 'nan'": changed("meter.test.yaml", "0.875", "nan"),
    "value must be a number, not 'inf'": changed("diagram.json", '"512"', '"inf"'),
    "version must be a whole number": changed("run.trace.json", '"version": 2', '"version": "2"'),
    "unusual method": ("game.arduboy", bzipped()),
}


@pytest.mark.parametrize("cause", WRONG)
def test_a_wrong_file_is_refused_by_its_cause(read, cause):
    with pytest.raises(BadInput, match=cause):
        read(*WRONG[cause])
