// Where a run stands, and what the sketch may ask of it or tell it: its seed, its events and its failure.
#pragma once

#include "Calls.h"
#include "Frames.h"
#include "Sketch.h"

namespace rigLink {

enum class Phase : uint8_t {
  Free,     // no rig: the sketch runs by itself
  Held,     // freshly booted, and waiting before setup()
  Setup,    // in tick 0, under the rig
  Ticking,  // in a later tick, or between ticks, under the rig
};

const uint8_t MOST_EVENTS = 8;

static RIGLINK_SURVIVES_REBOOT uint32_t lastId;  // of the request that is being obeyed

static struct {
  Phase phase;
  uint8_t options;
  bool seedWasRead;
  bool paused;  // the sketch has waited or written to a bus since it last read a button
  uint32_t seed;
  uint8_t eventCount, events[MOST_EVENTS];
  const __FlashStringHelper *failure;
} world;

uint32_t seed(uint32_t otherwise) { return world.phase == Phase::Free ? otherwise : world.seed; }

bool readsSeed(uint8_t pin) {
  const bool isSeedPin = (pin == A0 || pin == 0) && (world.phase == Phase::Setup || world.seedWasRead);
  world.seedWasRead |= isSeedPin;
  return isSeedPin;
}

bool seedWasRead() { return world.seedWasRead; }

void fail(const __FlashStringHelper *reason) { world.failure = reason; }

void event(uint8_t index) {
  if (world.phase == Phase::Free) return;
  if (world.eventCount == MOST_EVENTS) return fail(F("more than 8 events on one tick"));
  world.events[world.eventCount++] = index;
}

}  // namespace rigLink
