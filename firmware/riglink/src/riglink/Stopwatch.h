// How long a tick would have taken with no rig: skipped waits count, and the time spent on the link does not.
#pragma once

#include "Frames.h"

namespace rigLink {
namespace stopwatch {

const uint32_t LONGEST_US = 1UL << 30;  // of a tick's waits, and of a run, so that their sum fits

static uint32_t startUs;   // moves on by whatever is not the sketch's own work
static uint32_t waitedUs;  // what the tick has asked to wait, whether or not it was skipped
static port::Count lapStart;

inline void addWait(uint32_t ms) {
  const uint32_t us = waitedUs + ms * 1000;
  waitedUs = ms < LONGEST_US / 1000 && us < LONGEST_US ? us : LONGEST_US;
}

// Truly waits, with the stopwatch stopped.
inline void pause(uint32_t ms) {
  core::waitMs(ms);
  startUs += ms * 1000;
}

inline uint32_t busyUs(uint32_t nowUs) {
  const int32_t us = nowUs - startUs;
  return us > 0 ? us : 0;
}

// The time from beginLap() to each discountLap() after it is the link's. On an AVR, a lap must be under a millisecond.
inline void beginLap() { lapStart = port::count(); }
inline void discountLap() {
  const port::Count now = port::count();
  startUs += (port::Count)(now - lapStart) * port::US_PER_COUNT;
  lapStart = now;
}

}  // namespace stopwatch
}  // namespace rigLink
