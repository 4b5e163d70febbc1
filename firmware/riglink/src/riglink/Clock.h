// The clock as a sketch and its libraries see it under the rig. It moves only when they wait.
#pragma once

#include "Tap.h"

namespace rigLink {
namespace rigClock {

const uint8_t READS_PER_TICK = 100;  // past this, the sketch is taken to be waiting on the clock

// A sketch's waits are skipped. A library's are kept, since hardware may need them.
enum Caller : bool { BY_SKETCH, BY_LIBRARY };

static uint32_t ms;
static uint8_t reads;       // on this tick
static bool moved;          // on this tick

__attribute__((always_inline)) inline void pass(uint32_t waitMs, bool skip) {
  tap::beforeWait(skip ? waitMs : 0);
  stopwatch::addWait(waitMs);
  if (!skip) stopwatch::pause(waitMs);
}

__attribute__((noinline)) inline void wait(uint32_t waitMs, Caller caller) {
  if (world.phase == Phase::Free || !port::mayWait()) return core::waitMs(waitMs);
  const bool ticking = world.phase == Phase::Ticking;
  if (ticking) ms += waitMs;
  if (waitMs) moved = true;
  world.paused = true;
  // A skipped wait would hide one that is long enough to trip the watchdog.
  pass(waitMs, ticking && caller == BY_SKETCH && !(world.options & RUN_LIVE) && !port::watchdogIsOn());
}

inline uint32_t read(Caller caller) {
  if (!port::mayWait()) return ms;
  if (reads < READS_PER_TICK) {
    reads++;
  } else {
    wait(1, caller);
    if (world.phase != Phase::Ticking) ms++;
  }
  return ms;
}

inline uint32_t readMs(Caller caller) { return world.phase == Phase::Free ? core::nowMs() : read(caller); }
inline uint32_t readUs(Caller caller) { return world.phase == Phase::Free ? core::nowUs() : read(caller) * 1000; }

}  // namespace rigClock

void wait(unsigned long ms) { rigClock::wait(ms, rigClock::BY_SKETCH); }
unsigned long nowMs() { return rigClock::readMs(rigClock::BY_SKETCH); }
unsigned long nowUs() { return rigClock::readUs(rigClock::BY_SKETCH); }

void pace(unsigned long ms) {
  if (world.phase == Phase::Free) return core::waitMs(ms);
  rigClock::pass(ms, !(world.options & RUN_LIVE));
}

}  // namespace rigLink

extern "C" {
void rigLinkDelay(uint32_t ms) { rigLink::rigClock::wait(ms, rigLink::rigClock::BY_LIBRARY); }
unsigned long rigLinkMillis() { return rigLink::rigClock::readMs(rigLink::rigClock::BY_LIBRARY); }
unsigned long rigLinkMicros() { return rigLink::rigClock::readUs(rigLink::rigClock::BY_LIBRARY); }
}
