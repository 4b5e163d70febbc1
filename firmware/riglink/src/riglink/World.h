// The world as a sketch sees it under the rig: its buttons, its clock and its seed.
#pragma once

#include "Calls.h"
#include "Frames.h"
#include "Sketch.h"

namespace rigLink {

enum class Phase : uint8_t {
  Free,     // no rig: the sketch runs by itself
  Held,     // freshly booted, and waiting before setup()
  Setup,    // in setup(), under the rig
  Ticking,  // in loop(), or between ticks, under the rig
};

const uint8_t MOST_EVENTS = 8;
const uint8_t CLOCK_READS_PER_TICK = 100;  // past this, the sketch is taken to be waiting on the clock

static struct {
  Phase phase;
  bool realTime;  // a person is playing, so waits are kept
  bool seedWasRead;
  uint16_t held;
  uint32_t seed, clockMs;
  uint8_t clockReads;
  uint8_t eventCount, events[MOST_EVENTS];
  const __FlashStringHelper *failure;
} world;

uint32_t seed(uint32_t otherwise) { return world.phase == Phase::Free ? otherwise : world.seed; }

void fail(const __FlashStringHelper *reason) { world.failure = reason; }

void event(uint8_t index) {
  if (world.phase == Phase::Free) return;
  if (world.eventCount == MOST_EVENTS) return fail(F("more than 8 events on one tick"));
  world.events[world.eventCount++] = index;
}

int readDigital(uint8_t pin) {
  if (world.phase != Phase::Free) {
    const Buttons buttons = sketch::buttons();
    uint16_t held = world.held;
    for (uint8_t i = 0; i < buttons.count; i++, held >>= 1) {
      if (buttons.pins[i] == pin) return held & 1 ? buttons.heldLevel : !buttons.heldLevel;
    }
  }
  return digitalRead(pin);
}

// The buttons that a person is holding on the board itself.
inline uint16_t readRealButtons() {
  const Buttons buttons = sketch::buttons();
  uint16_t held = 0;
  for (uint8_t i = 0; i < buttons.count; i++) held |= (uint16_t)(digitalRead(buttons.pins[i]) == buttons.heldLevel) << i;
  return held;
}

int readAnalog(uint8_t pin) {
  const bool isSeedPin = (pin == A0 || pin == 0) && (world.phase == Phase::Setup || world.seedWasRead);
  if (!isSeedPin) return analogRead(pin);
  world.seedWasRead = true;
  return world.seed;
}

void seedRandom(unsigned long value) { randomSeed(world.seedWasRead ? value : seed(value)); }

void wait(unsigned long ms) {
  if (world.phase == Phase::Ticking) world.clockMs += ms;
  // A skipped wait would hide one that is long enough to trip the watchdog.
  if (world.phase != Phase::Ticking || world.realTime || port::watchdogIsOn()) delay(ms);
}

void pace(unsigned long ms) {
  if (world.phase == Phase::Free || world.realTime) delay(ms);
}

unsigned long nowMs() {
  if (world.phase == Phase::Free) return millis();
  if (world.clockReads < CLOCK_READS_PER_TICK) {
    world.clockReads++;
  } else if (world.phase == Phase::Ticking) {
    wait(1);
  } else {
    delay(1);
    world.clockMs++;
  }
  return world.clockMs;
}

unsigned long nowUs() { return world.phase == Phase::Free ? micros() : nowMs() * 1000; }

}  // namespace rigLink
