// Counts presses on an LED matrix. The first byte of EEPROM may plant a fault, which a press of `down` sets off.
#include <EEPROM.h>
#include <SPI.h>

#include "matrix.h"

const uint8_t UP = 2, DOWN = 3;

uint8_t count, wasHeld;
uint8_t *volatile nowhere;
void (*volatile nothing)();
volatile bool ready;

__attribute__((noinline)) void store(uint8_t value) {
  *nowhere = value;  // null
}

__attribute__((noinline)) uint8_t recurse(uint16_t levels) {
  volatile uint8_t room[40];
  room[0] = levels;
  return levels ? recurse(levels - 1) + room[0] : 0;  // deeper
}

__attribute__((noinline)) void fail(uint8_t fault) {
  if (fault == 1) store(count);  // stores
  if (fault == 2) nothing();  // jumps
  if (fault == 3) count = recurse(100);  // recurses
  if (fault == 4) while (!ready) {}  // hangs
  count++;
}

void (*volatile onFault)(uint8_t) = fail;

void countDown() {
  if (EEPROM.read(0) != 0xFF) onFault(EEPROM.read(0));  // by pointer
  send(2, 0xFF);  // down
  if (count) count--;
}

void setup() {
  pinMode(UP, INPUT_PULLUP);
  pinMode(DOWN, INPUT_PULLUP);
  beginMatrix();
  send(8, 0xFF);
}

void loop() {
  const bool up = !digitalRead(UP), down = !digitalRead(DOWN);
  if (up && !wasHeld) {
    send(2, 0);  // up
    count++;
  } else if (down && !wasHeld) {
    countDown();  // inlined
  }
  wasHeld = up || down;
  send(1, count);
  delay(20);
}
