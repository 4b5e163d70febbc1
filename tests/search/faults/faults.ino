// A gadget with three levels of menus, and one planted fault at a time. The first byte of EEPROM says
// which. It also has what a search can drown in: a clock, a count of passes and a random number, all in RAM.
#include <EEPROM.h>
#include <Wire.h>
#include <avr/wdt.h>

enum Fault : uint8_t {
  DEEP_CRASH, CODE_BY_INDEX, CODE_IN_A_LOOP, NULL_WRITE, OVERFLOW, WATCHDOG, BY_SERIAL, BY_KNOB, BY_REBOOT, NONE = 0xFF
};
enum Key : uint8_t { UP, DOWN, OK, BACK, KEYS };
const uint8_t PINS[KEYS] = {2, 3, 4, 5};
const uint8_t PANEL = 0x3C, ITEMS = 6, DEPTH = 3, CODE_LENGTH = 12, DEBOUNCE_MS = 20;
const uint8_t WAY_DOWN[DEPTH] = {4, 2, 3};
const uint8_t CODE[CODE_LENGTH] = {UP, BACK, BACK, DOWN, OK, UP, DOWN, DOWN, BACK, OK, OK, UP};

Fault fault;
uint8_t depth, cursor[DEPTH], matched, entered[CODE_LENGTH], count, wasDown;
volatile uint32_t passes, noise;
uint32_t changedAt;
char line[12];
uint8_t length;
struct Score { uint8_t level, points; } *volatile best;
void (*volatile action)();

void send(uint8_t control, const uint8_t *bytes, uint8_t size) {
  Wire.beginTransmission(PANEL);
  Wire.write(control);
  Wire.write(bytes, size);
  Wire.endTransmission();
}

void fillRow(uint8_t row, uint8_t width) {
  const uint8_t place[] = {(uint8_t)(0xB0 + row), 0x00, 0x10};
  send(0x00, place, sizeof place);
  for (uint8_t x = 0; x < 128; x += 16) {
    uint8_t columns[16];
    memset(columns, x < width ? 0x7E : 0, sizeof columns);
    send(0x40, columns, sizeof columns);
  }
}

void draw() {
  fillRow(0, 32 * (depth + 1));
  fillRow(1, 16 * (cursor[depth] + 1));
}

__attribute__((noinline)) uint8_t recurse(uint16_t levels) {
  volatile uint8_t room[40];
  room[0] = levels;
  return levels ? recurse(levels - 1) + room[0] : 0;
}

__attribute__((noinline)) void hang() {
  while (!action) {}
}

void choose() {
  if (memcmp(cursor, WAY_DOWN, DEPTH)) return;
  if (fault == DEEP_CRASH) action();
  if (fault == NULL_WRITE) best->level = 1;
  if (fault == OVERFLOW) count = recurse(100);
  if (fault == BY_KNOB && analogRead(A1) > 900) action();
  if (fault == BY_REBOOT) EEPROM.update(1, 0);
  if (fault == WATCHDOG) {
    wdt_enable(WDTO_15MS);
    delay(100);
  }
}

void navigate(Key key) {
  if (key == UP) cursor[depth] = (cursor[depth] + ITEMS - 1) % ITEMS;
  if (key == DOWN) cursor[depth] = (cursor[depth] + 1) % ITEMS;
  if (key == BACK && depth) cursor[depth--] = 0;
  if (key == OK && depth == DEPTH - 1) choose();
  if (key == OK && depth < DEPTH - 1) depth++;
  draw();
}

void checkCode() {
  count = 0;
  for (uint8_t i = 0; i < CODE_LENGTH; i++) {
    if (entered[i] != CODE[i]) return;
  }
  hang();
}

void press(Key key) {
  if (fault == CODE_BY_INDEX) {
    matched = key == CODE[matched] ? matched + 1 : 0;
    if (matched == CODE_LENGTH) hang();
  } else if (fault == CODE_IN_A_LOOP) {
    entered[count++] = key;
    if (count == CODE_LENGTH) checkCode();
  } else {
    navigate(key);
  }
}

void listen(char letter) {
  if (letter != '\n') {
    if (length < sizeof line - 1) line[length++] = letter;
    return;
  }
  line[length] = 0;
  length = 0;
  if (!strncmp_P(line, PSTR("speed "), 6) && atoi(line + 6) > 255 && fault == BY_SERIAL) action();
}

void setup() {
  fault = (Fault)EEPROM.read(0);
  for (uint8_t pin : PINS) pinMode(pin, INPUT_PULLUP);
  Serial.begin(115200);
  Wire.begin();
  Wire.setClock(400000);
  const uint8_t setUp[] = {0x8D, 0x14, 0xA1, 0xC8, 0xAF};
  for (uint8_t row = 0; row < 8; row++) fillRow(row, 0);
  send(0x00, setUp, sizeof setUp);
  draw();
  if (!EEPROM.read(1)) action();
}

void loop() {
  passes++;
  noise = noise * 1664525 + 1013904223;
  uint8_t down = 0;
  for (uint8_t key = 0; key < KEYS; key++) down |= !digitalRead(PINS[key]) << key;
  if (down != wasDown && millis() - changedAt > DEBOUNCE_MS) {
    for (uint8_t key = 0; key < KEYS; key++) {
      if (down & ~wasDown & 1 << key) press((Key)key);
    }
    wasDown = down;
    changedAt = millis();
  }
  while (Serial.available()) listen(Serial.read());
  delay(5);
}
