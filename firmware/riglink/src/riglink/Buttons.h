// The buttons as a sketch and its libraries see them under the rig. In each mask, a button has the bit of its place.
#pragma once

#include "Clock.h"

namespace rigLink {

void endTick();

namespace buttons {

// A pass of loop() that does more than this is taken to be waiting for a button, so the tick must end inside it.
const uint8_t MOST_READS = 255;
const uint8_t MOST_ROUNDS = 8;  // of waiting or drawing, and then reading the same button again

static uint16_t held;
static uint16_t read, unpulled, outputs;  // in this run
static struct {
  uint16_t read, readBeforeWait;
  uint8_t reads, rounds;
} pass;

// The rig presses a button behind its pin, so it would not otherwise notice one that a person cannot press.
__attribute__((noinline)) inline void inspect(uint8_t number, uint16_t bit) {
  port::Pin pin;
  pin.choose(number);
  if (pin.isOutput()) outputs |= bit;
  if (!pin.isPulledTo(!rigLinkSketchButtons().heldLevel)) unpulled |= bit;
}

inline void inspectUnread() {
  const Buttons all = rigLinkSketchButtons();
  uint16_t bit = 1;
  for (uint8_t i = 0; i < all.count; i++, bit <<= 1) {
    if (!(read & bit)) inspect(all.pins[i], bit);
  }
}

inline bool isWaitedFor(uint16_t bit) {
  if (++pass.reads == MOST_READS) return true;
  if (pass.reads <= rigLinkSketchButtons().count && !pass.read) return false;  // most passes read each button once
  if (world.paused) pass.readBeforeWait = pass.read;
  world.paused = false;
  const bool cameRound = pass.readBeforeWait & bit;
  if (cameRound) {
    pass.read = pass.readBeforeWait = 0;
    if (pass.rounds < MOST_ROUNDS) pass.rounds++;
  }
  pass.read |= bit;
  return cameRound && pass.rounds == MOST_ROUNDS;
}

// The buttons that a person is holding on the board itself.
inline uint16_t readReal() {
  const Buttons all = rigLinkSketchButtons();
  uint16_t real = 0;
  for (uint8_t i = 0; i < all.count; i++) real |= (uint16_t)(core::readPin(all.pins[i]) == all.heldLevel) << i;
  return real;
}

}  // namespace buttons

int readDigital(uint8_t pin) {
  if (world.phase == Phase::Free) return core::readPin(pin);
  const Buttons all = rigLinkSketchButtons();
  uint16_t bit = 1;
  for (uint8_t i = 0; i < all.count; i++, bit <<= 1) {
    if (all.pins[i] != pin) continue;
    if (rigLinkIsTapping && port::mayWait() && buttons::isWaitedFor(bit)) endTick();
    if (!(buttons::read & bit)) buttons::inspect(pin, bit);
    buttons::read |= bit;
    return buttons::held & bit ? all.heldLevel : !all.heldLevel;
  }
  return core::readPin(pin);
}

}  // namespace rigLink

extern "C" int rigLinkDigitalRead(uint8_t pin) { return rigLink::readDigital(pin); }
