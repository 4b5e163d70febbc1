"""Sketches as 32-bit C++11 for Xtensa, against the ESP32's static RAM and loop()'s stack."""

import pytest

from rig.build import fit

CALLS = """
#ifdef OWN_STACK
SET_LOOP_TASK_STACK_SIZE(16 * 1024);
#endif
static_assert(sizeof(long) == 4 && __cplusplus == 201103L, "as in Arduino-ESP32 2");
struct Shape { virtual void draw(); };
void Shape::draw() { char line[LINE]; Serial.readBytes(line, LINE); }
char used[USED], unused[200000];
const char flash[200000] = {1};
Shape shape, *volatile chosen = &shape;
namespace music { void play(void *) { char samples[20000]; Serial.readBytes(samples, 20000); } }
void setup() {
  Serial.write(flash, sizeof flash);
  Serial.readBytes(used, USED);
  xTaskCreate(music::play, "music", 30000, nullptr, 1, nullptr);
}
void loop() { chosen->draw(); }
"""


def test_our_sketch_and_riglink_fit(rig):
    printed = rig("build", "pixelroot", "--fit").stdout
    ram = int(printed.partition("about ")[2].split()[0].replace(",", ""))
    assert 240 * 240 + fit.CORE_RAM < ram < fit.STATIC_RAM
    assert "Display::send" in printed


def test_our_sketch_calls_no_allocator_and_not_the_converter(project):
    """On Arduino-ESP32 3, analogRead() cannot be in one program with the old I2S driver."""
    needs = fit.measure(project.config.firmware).needs
    assert {"snprintf", "i2s_write"} <= needs
    assert not needs & {"malloc", "calloc", "_Znwj", "_Znaj", "analogRead"}


@pytest.mark.parametrize(
    ("defines", "status", "words"),
    [
        ({"USED": 110_000, "LINE": 10}, 1, "globals do not fit"),
        ({"USED": 10, "LINE": 7000}, 1, "in loop > Shape::draw"),
        ({"USED": 100_000, "LINE": 7000, "OWN_STACK": 1}, 0, "of 16,384 bytes"),
    ],
)
def test_a_sketch_past_a_limit_fails(rig, tmp_path, defines, status, words):
    (tmp_path / "rig.toml").write_text('name = "big"\nboard = "esp32"')
    (tmp_path / "big.ino").write_text("".join(f"#define {name} {value}\n" for name, value in defines.items()) + CALLS)
    done = rig("build", "--fit", status=status)
    assert words in done.stdout + done.stderr
