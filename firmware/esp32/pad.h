// Turns the levels of the buttons into presses.
#pragma once

#include "game.h"

class Pad {
 public:
  // Takes a bit for each button that is down, and returns a bit for each that has just been accepted as pressed.
  uint8_t presses(uint8_t down, uint8_t elapsedMs) {
    uint8_t pressed = 0;
    for (uint8_t button = 0; button < BUTTON_COUNT; button++) {
      uint8_t mask = 1 << button;
      if (lockMs_[button] >= elapsedMs) {
        lockMs_[button] -= elapsedMs;
      } else if ((down ^ accepted_) & mask) {
        accepted_ ^= mask;
        pressed |= down & mask;
        lockMs_[button] = LOCK_MS;
      } else {
        lockMs_[button] = 0;
      }
    }
    return pressed;
  }

 private:
  static constexpr uint8_t LOCK_MS = 100;  // a button that has changed is not read for this long
  uint8_t accepted_ = 0;
  uint8_t lockMs_[BUTTON_COUNT] = {};
};
