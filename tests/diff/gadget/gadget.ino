// Each button does one thing on an LED matrix, and a test wires only those that it wants. The tests make a second
// build in which each line marked "new:" is replaced by what follows that.
#include <SPI.h>

enum Pin : uint8_t { PLAIN = 2, COUNT, DICE, TIMER, LABELLED_DICE, FILL, CRASH, SHARED_CRASH, LOAD };
const uint8_t SCROLL = A0;

uint8_t rows[8] = {0, 0, 0, 0, 0, 0, 0, 0xFF}, presses, wasHeld;
bool isTiming;
void (*volatile nothing)(), (*volatile nothingElse)();

void send(uint8_t address, uint8_t value) {
  digitalWrite(LOAD, LOW);
  SPI.transfer(address);
  SPI.transfer(value);
  digitalWrite(LOAD, HIGH);
}

void act(uint8_t pin) {
  if (pin == PLAIN) rows[0] ^= 1;
  if (pin == COUNT && ++presses == 3) {
    rows[1] = 0x0F;  // new: rows[1] = 0x0E;
  }
  if (pin == DICE || pin == LABELLED_DICE) rows[2] = micros() >> 2;
  if (pin == TIMER) isTiming = true;
  if (pin == LABELLED_DICE) {
    rows[4] = 0x80;  // new: rows[4] = 0x40;
  }
  if (pin == FILL) {
    memset(rows + 5, 0xFF, 2);  // new: memset(rows + 5, 0xFF, 1);
  }
  if (pin == CRASH) {
    rows[0] = 0;  // new: nothing();
  }
  if (pin == SHARED_CRASH) nothingElse();
}

void setup() {
  for (uint8_t pin = PLAIN; pin < LOAD; pin++) pinMode(pin, INPUT_PULLUP);
  pinMode(SCROLL, INPUT_PULLUP);
  SPI.begin();
  send(0x09, 0);  // no decoding
  send(0x0B, 7);  // scan every row
  send(0x0F, 0);  // no test
  for (uint8_t row = 0; row < 8; row++) send(row + 1, rows[row]);
  send(0x0C, 1);  // on
}

void loop() {
  for (volatile int work = 0; work < 50; work++) {}  // new: for (volatile int work = 0; work < 400; work++) {}
  uint8_t held = 0;
  for (uint8_t pin = PLAIN; pin < LOAD; pin++) held |= !digitalRead(pin) << (pin - PLAIN);
  for (uint8_t pin = PLAIN; pin < LOAD; pin++) {
    if (bitRead(held & ~wasHeld, pin - PLAIN)) act(pin);
  }
  wasHeld = held;
  if (!digitalRead(SCROLL)) {
    rows[6] = rows[6] ? rows[6] << 1 : 1;  // new: rows[6] = rows[6] ? rows[6] << 1 : 3;
  }
  if (isTiming) rows[3] = millis() / 100;
  for (uint8_t row = 0; row < 8; row++) send(row + 1, rows[row]);
  delay(20);
}
