import contextlib
import re
import subprocess
import zipfile
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.bus import waves
from rig.bus.decoder import BusCapture
from rig.bus.sigrok import read_sigrok
from rig.bus.simulate import OLED_SET_UP, I2cAnalyser
from rig.core.errors import BadInput, RigError
from rig.panels import PanelSpec

FRAME = Random(0).randbytes(1024)
SCREENS = [FRAME, b"\1\2" + FRAME[2:], b"\1\2\3" + FRAME[3:]]  # the last two end by a pause, so they need true times


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    bus = I2cAnalyser(400_000)
    bus.write(b"\0" + OLED_SET_UP)
    bus.screen(FRAME)
    for byte, pause in ((1, 0.002), (2, 0.01), (3, 0.01)):
        bus.write(bytes([0x40, byte]))
        bus.wait(pause)
    return bus.save(tmp_path_factory.mktemp("bus") / "session.sr", 2_000_000)


@pytest.fixture(scope="module")
def texts(session):
    (chunk,) = read_sigrok(session).chunks()
    rows = (f"{time - 0.001:.9f},{level & 1},{level >> 1}\n" for time, level in zip(*chunk, strict=True))
    return {"logic.csv": "Time [s],Channel 0,Channel 1\n" + "".join(rows), "dump.vcd": export(session, "vcd")}


def export(session, format):
    return subprocess.run(["sigrok-cli", "-i", session, "-O", format], capture_output=True, text=True).stdout


def shown(path, text=None):
    if text is not None:
        path.write_bytes(text.encode())
    return [screen.data for screen in BusCapture(path, PanelSpec())]


@pytest.mark.parametrize("format", ["vcd", "csv", "csv:time=true", "csv:time=true:dedup=true:label=channel"])
def test_what_sigrok_exports(tmp_path, session, format):
    assert shown(tmp_path / f"É x.{format[:3].upper()}", export(session, format)) == SCREENS


def test_an_export_with_no_times_gives_whole_screens_and_says_so(tmp_path, session):
    (path := tmp_path / "bare.csv").write_text(export(session, "csv:header=false:label=off"))
    capture = BusCapture(path, PanelSpec())
    assert [screen.data for screen in capture] == SCREENS[:1]
    assert "neither times" in capture.warnings[0]


HABITS = {
    "as exported": lambda text: text,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n", 50).rstrip(),
}
CSV_HABITS = {
    "Logic 1": lambda text: text.replace(",", ", ").replace("Time [s]", "Time[s]"),
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "quotes": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "a title and padding": lambda text: "My capture,,,\n,,,\n" + text.replace("\n", ",\n") + ",,,\n",
    "exponents": lambda text: re.sub(r"-?\d\.\d+", lambda time: f"{float(time[0]):.7E}", text),
}
VCD_HABITS = {
    "vectors": lambda text: re.sub(r" ([01])!", r" b\1 ! b1010 #", text),
    "comments": lambda text: text.replace("\n#0", '\n$comment 1!\nby me $end\n#0 $dumpvars x! z" $end', 1),
    "long codes": lambda text: text.replace("!", "0#").replace('"', "#"),
}


@pytest.mark.parametrize(
    ("name", "habit"),
    [("logic.csv", habit) for habit in HABITS | CSV_HABITS] + [("dump.vcd", habit) for habit in HABITS | VCD_HABITS],
)
def test_files_as_people_save_them(tmp_path, texts, name, habit, monkeypatch):
    monkeypatch.setattr(waves, "BLOCK", 9973)
    assert shown(tmp_path / name, (HABITS | CSV_HABITS | VCD_HABITS)[habit](texts[name])) == SCREENS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "Time [s],a,b\n0.0,1,1\n\n0.1,1,3.3\n", "line 4: '0.1,1,3.3' is not a time and 2 levels"),
        ("a.csv", "Time [s],a,b\n0.0,1,1\n0.1,1,1,0\n", "line 3"),
        ("a.csv", "Time [s],a,b\n0.2,1,1\n0.1,1,0\n", "line 3: time goes backwards"),
        ("a.csv", "Time [s],a,b\n0.2,1,1\nsoon,1,0\n", "not a number"),
        ("a.csv", "Time [s],a,b\n#N/A,1,1\n0.1,1,0\n", "line 2"),
        ("a.csv", "Time [s],a,b\n0.0,n/a,1\n0.1,1,0\n", "line 2"),
        ("a.csv", "name,type\nI2C,start\n", "no rows of 0s and 1s"),
        ("a.csv", "T\0i\0m\0e\0", "UTF-16"),
        ("a.csv", "0" + ",1" * 70 + "\n", "1 to 64"),
        ("a.vcd", "", "not a value change dump"),
        ("a.vcd", "$var wire 1 ! a $end $enddefinitions $end #1 1! ?", "'\\?' is not a value change"),
        ("a.vcd", "$var wire 1 ! a $end $enddefinitions $end #5 1! #4 0!", "backwards after #5"),
        ("a.sr", "text", "not a sigrok session"),
    ],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, name, text, message):
    with pytest.raises(BadInput, match=message):
        shown(tmp_path / name, text)


@pytest.mark.parametrize(("stated", "message"), [(1 << 40, "past the limit"), (1000, "more than its stated size")])
def test_archives_that_unpack_to_too_much(tmp_path, stated, message):
    with zipfile.ZipFile(path := tmp_path / "bomb.sr", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("metadata", "unitsize=1\nprobe1=a")
        archive.writestr("logic-1-1", bytes(10 << 20))
        archive.getinfo("logic-1-1").file_size = stated
    with pytest.raises(BadInput, match=message):
        shown(path)


@pytest.mark.parametrize("unit", [2, 3])
def test_wide_samples_in_many_parts(tmp_path, session, unit):
    with zipfile.ZipFile(session) as narrow, zipfile.ZipFile(path := tmp_path / "wide.sr", "w") as wide:
        samples = b"".join(bytes(unit - 1) + bytes([sample]) for sample in narrow.read("logic-1-1"))
        probes = f"probe{8 * unit - 7}=a\nprobe{8 * unit - 6}=b"
        wide.writestr("metadata", f"samplerate=2 MHz\nunitsize={unit}\n{probes}")
        for number, at in enumerate(range(0, len(samples), 10_001), 1):
            wide.writestr(f"logic-1-{number}", samples[at : at + 10_001])
    assert shown(path) == SCREENS


@pytest.mark.parametrize("name", ["logic.csv", "dump.vcd", "session.sr"])
@given(st.lists(st.tuples(st.integers(-300, 300), st.integers(0, 9), st.binary(max_size=4)), min_size=1, max_size=3))
def test_a_damaged_file_never_raises_anything_but_a_rig_error(session, texts, name, edits):
    data = bytearray(texts[name][:3000].encode() if name in texts else session.read_bytes())
    for at, length, new in edits:
        data[at : at + (length if name in texts else len(new))] = new
    (path := session.with_name(f"damaged-{name}")).write_bytes(data)
    with contextlib.suppress(RigError):
        assert all(len(screen) == 1024 for screen in shown(path))
