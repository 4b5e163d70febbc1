"""Projects as their authors left them."""

import pytest

from rig.boards import BOARDS
from rig.build import avr
from rig.build.layout import read_sketch
from rig.build.platformio_ini import PlatformioIni
from rig.build.sketch_yaml import read_profile
from rig.core.errors import BadInput

UNO = BOARDS["uno"]
EMPTY = "void setup() {}\nvoid loop() {}\n"
INI = """\ufeff; two boards\r
[platformio]
src_dir = firmware
default_envs = cloud, desk
[env]
framework = arduino
lib_extra_dirs = ../shelf
[common]
flags = -D GREETING='"hello from $PIOENV"' ; a comment
[base]
board = uno
build_src_filter = +<*> -<old/> +<../more/*.c>
[env:bench]
board = nanoatmega328
[env:cloud]
board = somebody_elses
[env:desk]
extends = base
build_src_flags =
    ${common.flags}
    -I config
lib_deps = somebody/Far Away@^1.2
lib_ignore = Decoy
"""
MAIN = """#include <Arduino.h>
#include <pins.h>
#include <settings.h>
#include <Near.h>
#include <Far.h>
#include <Shelved.h>
extern "C" const char *more();
void setup() {
  Serial.print(GREETING PINS SETTINGS SHELVED);
  Serial.print(String(near()) + far() + more());
}
void loop() {}
"""


def test_a_platformio_project_builds_without_platformio(write):
    files = {
        "platformio.ini": INI,
        "firmware/main.cpp": MAIN,
        "firmware/old/main.cpp": "#error filtered out",
        "more/more.c": 'const char *more(void) { return "more"; }',
        "include/pins.h": '#define PINS " pins"',
        "config/settings.h": '#define SETTINGS " settings"',
        "lib/Decoy/Far.h": "#error ignored",
        "lib/Near/Near.h": "const char *near();",
        "lib/Near/inner/near.cpp": 'const char *near() { return "near"; }',
        "lib/Near/examples/demo.cpp": "#error an example",
        ".pio/libdeps/desk/Far Away/library.json": '{"build": {"includeDir": "api", "flags": "-DFAR=0"}}',
        ".pio/libdeps/desk/Far Away/api/Far.h": "const char *far();",
        ".pio/libdeps/desk/Far Away/src/far.cpp": "const char *far() { return FAR; }",
        "../shelf/Shelved/Shelved.h": '#define SHELVED " shelved"',
    }
    folder = write({f"project/{name}": text for name, text in files.items()}) / "project"
    assert b"hello from desk pins settings shelved" in avr.build(folder).read_bytes()


def test_an_environment_is_chosen_by_its_name_or_its_board(write):
    folder = write({"platformio.ini": INI, "firmware/main.cpp": EMPTY})
    project = PlatformioIni(folder)
    assert [(each.name, each.board) for each in project.environments()] == [
        ("cloud", None),
        ("desk", UNO),
        ("bench", BOARDS["nano"]),
    ]
    assert project.environment().name == "desk"
    assert read_sketch(folder, BOARDS["nano"]).environment == "bench"
    assert read_sketch(folder / "firmware/main.cpp", UNO, "bench").environment == "bench"
    with pytest.raises(BadInput, match=r"unknown environment 'dsk'\. Did you mean 'desk'"):
        read_sketch(folder, UNO, "dsk")
    with pytest.raises(BadInput, match="'desk' is for the board 'uno'"):
        read_sketch(folder, BOARDS["mega"], "desk")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("board = uno", "no section headers"),
        ("[env:a]\nbuild_flags = ${env:a.build_flags}", "refers to itself"),
        ("[env:a]\nbuild_flags = ${absent.flags}", r"\[absent\], which is not there"),
        ("[env:a]\nbuild_flags = -DA='", "No closing quotation"),
        ("[env:a]\nboard_build.f_cpu = 8000000L", "8000000 Hz"),
    ],
)
def test_what_is_wrong_in_platformio_ini_is_named(write, text, words):
    with pytest.raises(BadInput, match=rf"platformio\.ini: .*{words}"):
        read_sketch(write({"platformio.ini": text, "src/main.cpp": EMPTY}), UNO)


PROFILES = """default_profile: big
profiles:
  small:
    fqbn: arduino:avr:nano:cpu=atmega328old
  big:
    fqbn: arduino:avr:mega
    libraries:
      - Some Panel (1.2.0)
      - dir: vendor/Mine
"""


def test_sketch_yaml_names_a_board_and_libraries(write):
    folder = write({"sketch.yaml": PROFILES})
    profile = read_profile(folder)
    assert (profile.board.name, profile.libraries) == ("mega", ("Some Panel@1.2.0",))
    assert profile.folders == (folder / "vendor/Mine",)
    assert read_profile(folder, "small").board.name == "nano"
    assert read_profile(write({"sketch.yaml": "default_fqbn: arduino:avr:uno"})).board == UNO
    with pytest.raises(BadInput, match=r"sketch\.yaml: is not valid YAML"):
        read_profile(write({"sketch.yaml": "profiles: ["}))


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({}, "arduino-cli lib install 'Some Panel'"),
        ({"libraries.txt": "# Wokwi\r\n\r\nPanels\r\nKnobs@2.0\r\n"}, "arduino-cli lib install Panels Knobs@2.0"),
        ({"sketch.yaml": PROFILES}, "arduino-cli lib install 'Some Panel@1.2.0'"),
        ({"platformio.ini": "[env:a]\nlib_deps = x/Panels@^1"}, "needs x/Panels@.*pio pkg install -d .* -e a\n"),
        ({"platformio.ini": "[env:a]"}, "pio pkg install -d .* -e a -l 'Some Panel'"),
    ],
)
def test_a_missing_library_is_named_with_its_command(write, files, command):
    with pytest.raises(BadInput, match=rf"(?s)main\.cpp includes Some_Panel\.h.*{command}"):
        avr.build(write({"src/main.cpp": "#include <Some_Panel.h>", **files}))


@pytest.mark.parametrize("name", ["old.pde", "main.cpp"])
def test_the_main_file_need_not_be_an_ino(write, name):
    folder = write({name: f"#include <Arduino.h>\n{EMPTY}"})
    assert avr.binary_of(folder / name) == avr.build(folder)


def test_two_sketches_in_one_folder_are_named_and_either_can_be_chosen(write):
    folder = write({"one.ino": EMPTY, "two.ino": EMPTY})
    with pytest.raises(BadInput, match=r"holds 2 sketches.*one\.ino, two\.ino"):
        avr.build(folder)
    assert avr.build(folder / "two.ino").name == "two.elf"
    with pytest.raises(BadInput, match=r"name one as the firmware: inner$"):
        avr.build(write({"outer/inner/inner.ino": EMPTY}) / "outer")


def test_a_sketch_that_only_just_does_not_fit_is_told_of_an_older_compiler(write, monkeypatch):
    monkeypatch.setattr(avr, "_IDES_GCC", 99)
    code = "const char big[31000] PROGMEM = {1};\nvoid setup() { PORTB = pgm_read_byte(big + PINB); } void loop() {}"
    with pytest.raises(BadInput, match=r"(?s)too big.*Nano has 30720.*only for this older compiler"):
        avr.build(write({"big.ino": code}), BOARDS["nano"])


def test_code_that_is_newer_than_the_compiler_is_told_so(write, monkeypatch):
    monkeypatch.setattr(avr, "_IDES_GCC", 99)
    with pytest.raises(BadInput, match="too new only for this older compiler"):
        avr.build(write({"new.ino": f"template <auto N> int f() {{ return N; }}\n{EMPTY}"}))


@pytest.mark.parametrize("board", [board for board in BOARDS.values() if board.family.emulates_chip], ids=str)
def test_each_avr_board_is_built_for_its_own_chip_and_clock(write, board):
    chip = board.chip.replace("at", "AT", 1).replace("u4", "U4").replace("8p", "8P")
    check = f"#if F_CPU != {board.hz} || !defined(__AVR_{chip}__)\n#error another board\n#endif\n"
    assert avr.build(write({"any.ino": check + EMPTY}), board).with_suffix(".hex").stat().st_size


def test_a_core_that_is_not_installed_is_named(write, monkeypatch):
    monkeypatch.setenv("HOME", str(folder := write({"tiny.ino": "void setup() { Serial.begin(9600); }"})))
    with pytest.raises(BadInput, match="ATTinyCore, is not installed"):
        avr.build(folder, BOARDS["attiny85"])


def test_functions_are_declared_as_people_write_them(write):
    main = """
struct Early { int draw; };
typedef void (*Action)();
struct Item { const char *name; Action action; } menu[] = {{"} first(", chosen}};
static void declared();
#ifdef NEVER
void ghost(Unknown thing) {}
#endif
#define TASK(name) void name()
void setup() { late(0, 0); by_macro(); both(1); both(1, 2); declared(); twice(1.5); in_other_tab(); quick(chosen); }
enum Mode { ONE };
void loop() { draw(ONE); }
void draw(Mode mode) {}
static const char *
late(int a, // a comment
  Item *b) { return NULL; }
TASK(by_macro) {}
void both(int) {}
void both(int, int) {}
void declared() {}
template <typename T> T twice(T value) { return 2 * value; }
void __attribute__((noinline)) quick(void (*then)()) { then(); }
void chosen() {}
ISR(TIMER2_OVF_vect) {}
"""
    assert avr.build(write({"main.ino": main, "Another.ino": "void in_other_tab() { chosen(); }"})).name == "main.elf"


def test_includes_that_were_written_on_windows_are_found(write):
    code = '#include <arduino.h>\n#include <eeprom.h>\n#include "Art\\font.h"\n#include <avr\\sleep.h>\n'
    code += "void setup() { Serial.print(FONT); EEPROM.read(0); sleep_mode(); }\nvoid loop() {}"
    assert b"the font" in avr.build(write({"a.ino": code, "art/Font.h": '#define FONT "the font"'})).read_bytes()


@pytest.mark.parametrize("line", ["build_flags = !python version.py", "extra_scripts = notify.py, pre:version.py"])
def test_a_script_that_shapes_the_firmware_is_not_left_out_in_silence(write, line):
    files = {"notify.py": "print('done')", "version.py": "env.Append(CPPDEFINES=['X'])", "src/main.cpp": EMPTY}
    with pytest.raises(BadInput, match=r"version\.py', and the rig runs no script.*pio run"):
        avr.build(write({"platformio.ini": f"[env:a]\n{line}", **files}))


def test_all_the_well_known_libraries_that_are_missing_are_named_at_once(write, monkeypatch):
    includes = "".join(f"#include <{name}.h>\n" for name in ("Wire", "Adafruit_GFX", "Adafruit_SSD1306", "DHT"))
    folder = write({"a/a.ino": includes + EMPTY, "a/libraries/Dht/DHT.h": ""})
    monkeypatch.setenv("HOME", str(folder))
    with pytest.raises(BadInput, match="install 'Adafruit GFX Library' 'Adafruit SSD1306'\n"):
        avr.build(folder / "a")
