// Runs the sketch a tick at a time.
#pragma once

#include "Requests.h"
#ifdef __AVR__
#include "avr/Buses.h"
#else
#include "esp32/Buses.h"
#endif

extern "C" __attribute__((weak, noinline, used)) void rigLinkTickEnded() { asm volatile("" ::: "memory"); }

namespace rigLink {

const uint16_t BOOT_LISTEN_MS = 60;  // lets the rig in before a setup() that may never return
const uint16_t LISTEN_MS = 150;      // longer than the rig waits between two tries

inline void beginTick() {
  stopwatch::waitedUs = 0;
  rigClock::reads = 0;
  rigClock::moved = false;
  buttons::pass.reads = 0;
  tap::beginTick();
}

// Returns when the rig wants another tick.
__attribute__((noinline)) void endTick() {
  for (;;) {
    if (!rigClock::moved && world.phase == Phase::Ticking) wait(1);
    tap::endTick();
    rigLinkTickEnded();
    if (!run::endsWithTick()) return beginTick();

    serve(0, false);
    stopwatch::startUs = core::nowUs();
    beginTick();
    if (run::wanted) return;
    rigLinkSketchSend();
  }
}

inline void runSetup(void (*sketchSetup)()) {
  port::begin();
  if (bootOrder == HOLD_AT_BOOT) {
    bootOrder = 0;  // any later reboot is one that the rig did not ask for
    hello(lastId, true);
  } else {
    for (const char *at = PSTR("RigLink\r\n"); pgm_read_byte(at); at++) port::write(pgm_read_byte(at));
    port::endFrame();
  }
  serve(BOOT_LISTEN_MS, true);
  port::markFreeRam();
  if (world.phase != Phase::Free) {
    stopwatch::startUs = core::nowUs();
    beginTick();
  }
  sketchSetup();
  port::resume();
  if (world.phase != Phase::Free) endTick();
}

inline void runLoop(void (*sketchLoop)()) {
  buttons::pass = {};
  sketchLoop();
  if (world.phase != Phase::Free) return endTick();
  while (port::available()) {
    if (port::read() == SLIP_END) serve(LISTEN_MS, false);
  }
}

#ifdef __AVR__
Console console;
size_t Console::write(uint8_t byte) {
  stopwatch::beginLap();
  traffic::closeFrame();
  port::write(byte);
  stopwatch::discountLap();  // the core's Serial would have buffered it
  return 1;
}
#endif

}  // namespace rigLink
