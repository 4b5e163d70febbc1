// The run of ticks that is under way, or the last one: when it ends, and what the rig is then told.
#pragma once

#include "Buttons.h"

namespace rigLink {
namespace run {

const uint16_t LONGEST_MS = 250;

static uint16_t wanted, done;  // ticks; with none wanted, the framebuffer is sent to the panel in place of a tick
static uint16_t startMs;
static uint8_t findings;
static uint32_t checksum;  // of the framebuffer
static uint32_t totalUs, longestUs, longestBusyUs;

inline void begin(uint16_t ticks, uint16_t held, uint8_t options) {
  wanted = ticks;
  done = 0;
  startMs = core::nowMs();
  findings &= HAS_DRAWN;
  totalUs = longestUs = longestBusyUs = 0;
  world.options = options;
  world.eventCount = 0;
  buttons::held = options & RUN_LIVE ? buttons::readReal() : held;
  buttons::read = buttons::unpulled = buttons::outputs = 0;
  tap::beginRun();
}

inline void timeTick() {
  const uint32_t nowUs = core::nowUs(), busyUs = stopwatch::busyUs(nowUs), waitedUs = stopwatch::waitedUs;
  stopwatch::startUs = nowUs;
  if (busyUs > longestBusyUs) longestBusyUs = busyUs;
  // A sketch that reads the clock may be waiting until a set time, and then its work shortens its wait.
  const uint32_t tickUs = !rigClock::reads ? busyUs + waitedUs : busyUs > waitedUs ? busyUs : waitedUs;
  if (tickUs > longestUs) longestUs = tickUs;
  totalUs += tickUs;
}

// Checksums the screen, and says whether it has changed.
inline bool screenIsNew() {
  const Screen screen = rigLinkSketchScreen();
  if (!screen.bytes) return false;
  const uint32_t before = checksum;
  checksum = port::checksum(screen.bytes, screen.size());
  const bool isNew = !(findings & HAS_DRAWN) || checksum != before;
  findings |= HAS_DRAWN;
  stopwatch::startUs = core::nowUs();
  return isNew;
}

// A checksum takes over a millisecond, so it is left out where the sketch or the tap says that it can be.
inline bool checkScreen(bool isLastTick) {
  const bool painted = world.phase == Phase::Ticking && !wanted;
  if (rigLinkSketchScreenChanged && !painted) {
    if (rigLinkSketchScreenChanged()) return screenIsNew();
    if (tap::wrote && (findings & HAS_DRAWN) && screenIsNew()) findings |= CHANGED_UNDECLARED;
    return findings & CHANGED_UNDECLARED;
  }
  if (tap::wrote || !(world.options & RUN_QUICK)) return screenIsNew();
  if (isLastTick && screenIsNew()) findings |= CHANGED_UNSENT;
  return false;
}

// Counts the tick that has just ended, and says whether the run ends with it.
inline bool endsWithTick() {
  timeTick();
  done++;
  const bool isLast = done >= wanted || world.eventCount || world.failure ||
                      (tap::wrote && (world.options & RUN_TAPPED)) || totalUs >= stopwatch::LONGEST_US ||
                      (uint16_t)(core::nowMs() - startMs) >= LONGEST_MS ||
                      ((world.options & RUN_LIVE) && buttons::readReal() != buttons::held);
  return checkScreen(isLast) || isLast;
}

__attribute__((noinline)) inline void report(Kind kind) {
  Reply reply(world.failure ? Kind::Refusal : replyTo(kind), lastId);
  if (world.failure) return frame::putLine(world.failure);
  frame::put(done);
  frame::put(buttons::held);
  frame::put(findings);
  frame::put(checksum);
  frame::put(rigClock::ms);
  frame::put(totalUs);
  frame::put(longestUs);
  frame::put(longestBusyUs);
  frame::put(buttons::read);
  frame::put(buttons::unpulled);
  frame::put(buttons::outputs);
  frame::put(traffic::frames);
  frame::putBytes(world.events, world.eventCount);
}

}  // namespace run
}  // namespace rigLink
