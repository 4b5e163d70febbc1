// Checksums the framebuffer after a tick. That takes an AVR 2 ms, so it is left out where the sketch or the tap says
// that it can be, and is done in steps, between which the status can go out.
#pragma once

#include "Tap.h"

namespace rigLink {

static uint8_t findings;
static uint32_t screenChecksum;

class ScreenCheck {
 public:
  // A test pattern is `painted` behind the back of RIGLINK_CHANGED.
  void begin(bool isLastTick, bool painted) {
    if (rigLinkSketchScreenChanged && !painted) {
      if (rigLinkSketchScreenChanged()) return start(0);
      if (tap::wrote && (findings & HAS_DRAWN)) start(CHANGED_UNDECLARED);
    } else if (tap::wrote || !(world.options & RUN_QUICK)) {
      start(0);
    } else if (isLastTick) {
      start(CHANGED_UNSENT);
    }
  }

  bool isUnderWay() const { return next; }

  __attribute__((noinline)) void step(size_t most) {
    const size_t count = left < most ? left : most;
    sum = port::addToChecksum(sum, next, count);
    next += count;
    left -= count;
  }

  // Says whether the screen has changed.
  __attribute__((noinline)) bool finish() {
    if (!next) return false;
    step(left);
    next = nullptr;
    const bool isNew = !(findings & HAS_DRAWN) || sum != screenChecksum;
    if (isNew) findings |= HAS_DRAWN | findingIfNew;
    screenChecksum = sum;
    stopwatch::startUs = core::nowUs();
    return isNew;
  }

 private:
  void start(uint8_t finding) {
    const Screen screen = rigLinkSketchScreen();
    next = screen.bytes;
    left = screen.size();
    sum = 0;
    findingIfNew = finding;
  }

  const uint8_t *next = nullptr;
  size_t left;
  uint32_t sum;
  uint8_t findingIfNew;
};

}  // namespace rigLink
