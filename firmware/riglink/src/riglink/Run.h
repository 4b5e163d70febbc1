// The run of ticks that is under way, or the last one: when it ends, and what the rig is then told.
#pragma once

#include "Buttons.h"
#include "ScreenCheck.h"

namespace rigLink {
namespace run {

const uint16_t LONGEST_MS = 250;

static uint16_t wanted, done;  // ticks; with none wanted, the framebuffer is sent to the panel in place of a tick
static uint16_t startMs;
static uint32_t totalUs, longestUs, longestBusyUs;

inline void begin(uint16_t ticks, uint16_t held, uint8_t options) {
  wanted = ticks;
  done = 0;
  startMs = core::nowMs();
  totalUs = longestUs = longestBusyUs = 0;
  world.options = options;
  findings &= HAS_DRAWN;
  if (traffic::looksBack()) findings |= LOOKED_BACK;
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

// Counts the tick that has just ended, and says whether the run ends with it, whatever is on the screen.
inline bool countTick() {
  timeTick();
  done++;
  return done >= wanted || world.eventCount || world.failure || (tap::wrote && (world.options & RUN_TAPPED)) ||
         totalUs >= stopwatch::LONGEST_US || (uint16_t)(core::nowMs() - startMs) >= LONGEST_MS ||
         ((world.options & RUN_LIVE) && buttons::readReal() != buttons::held);
}

// The check goes on while each byte is on the wire.
__attribute__((noinline)) inline void putNumber(uint32_t number, uint8_t size, ScreenCheck &check) {
  const uint8_t CHECKED_PER_BYTE = 40;  // about what an AVR manages in that time
  for (; size; size--, number >>= 8) {
    frame::put<uint8_t>(number);
    if (check.isUnderWay()) check.step(CHECKED_PER_BYTE);
  }
}

__attribute__((noinline)) inline void report(Kind kind, ScreenCheck &check) {
  Reply reply(world.failure ? Kind::Refusal : replyTo(kind), lastId);
  if (world.failure) return frame::putLine(world.failure);
  const uint8_t maskSize = rigLinkSketchButtons().count > 8 ? 2 : 1;
  putNumber(done, 2, check);
  buttons::inspectUnread();
  putNumber(rigClock::ms, 4, check);
  putNumber(totalUs, 4, check);
  putNumber(longestUs, 4, check);
  putNumber(longestBusyUs, 4, check);
  putNumber(~traffic::sum, 4, check);
  putNumber(buttons::held, maskSize, check);
  putNumber(buttons::read, maskSize, check);
  putNumber(buttons::unpulled, maskSize, check);
  putNumber(buttons::outputs, maskSize, check);
  check.finish();
  const bool copyDiffers = traffic::copy.end && ~traffic::copy.sum != screenChecksum;
  frame::put<uint8_t>(copyDiffers ? findings | COPY_DIFFERS : findings);
  frame::put(screenChecksum);
  if (copyDiffers) frame::put(~traffic::copy.sum);
  frame::putBytes(world.events, world.eventCount);
}

// Says whether the tick that has just ended is the run's last, and if so tells the rig.
inline bool endsWithTick() {
  const bool isLast = countTick(), wasSetup = world.phase == Phase::Setup;
  ScreenCheck check;
  check.begin(isLast, !wasSetup && !wanted);
  if (!isLast && !(check.isUnderWay() && check.finish())) return false;
  world.phase = Phase::Ticking;
  report(wasSetup ? Kind::Start : Kind::Run, check);
  return true;
}

}  // namespace run
}  // namespace rigLink
