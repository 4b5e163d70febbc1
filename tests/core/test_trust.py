"""A project that lies beside a trace may not choose the compiler's options through its libraries."""

import pytest

from rig.project.config import read_config
from rig.project.trust import own_code


@pytest.mark.parametrize(
    ("name", "text", "is_code"),
    [
        ("game/libraries/A/library.properties", "name=A\nparagraph=Small - and quick!", False),
        ("game/libraries/A/library.properties", "name=A\nldflags=-wrapper ./tool", True),
        ("libraries/A/library.properties", "ldflags = -B.", True),
        ("game/lib/A/library.json", '{"name": "A", "build": {"srcDir": "src"}}', False),
        ("game/lib/A/library.json", '{"build": {"flags": ["-DFAST", "-I inc"]}}', False),
        ("game/lib/A/library.json", '{"build": {"fl\\u0061gs": "-fplugin=a.so"}}', True),
        ("game/.pio/libdeps/uno/A/library.json", '{"build": {"flags": ["-DFAST", "@more"]}}', True),
        ("game/lib/A/library.json", "{", True),
        ("game/platformio.ini", "[env:uno]\nlib_deps = adafruit/Adafruit SSD1306@^2.5.7", False),
        ("game/platformio.ini", "[env:uno]\nlib_deps =\n  ../elsewhere", True),
        ("game/platformio.ini", "[env:uno]\nlib_extra_dirs = ../elsewhere", True),
        ("game/sketch.yaml", "profiles: {a: {libraries: [U8g2 (2.35.9)]}}", False),
        ("game/sketch.yaml", "profiles: {a: {libraries: [{dir: ../elsewhere}]}}", True),
    ],
)
def test_a_librarys_options_count_as_the_projects(tmp_path, name, text, is_code):
    for path, content in ((tmp_path / "game/rig.toml", ""), (tmp_path / name, text)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    assert own_code(read_config(tmp_path / "game/rig.toml"), ()) == ("build options" if is_code else None)
