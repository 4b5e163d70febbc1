// Notices code that runs on and on without calling this layer, and so without letting time pass.
#include <poll.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "task.h"

namespace host {

int runningTimers;

// Counts of basic blocks of the sketch's own code. An ESP32 runs some 30 million a second.
static const uint32_t BLOCKS_PER_LOOK = 1 << 12;
static const uint32_t LOOKS_TO_SPIN = 1 << 10;
static const uint32_t LOOKS_TO_HALT = 1 << 15;
static const int LONGEST_SILENCE_SECONDS = 5;  // of this computer's processor, in code that is not counted

static uint32_t blocksLeft = BLOCKS_PER_LOOK, looks;
static uint64_t callsAtLook;

static bool somethingElseRuns() {
  int others = 0;
  for (Task *task : tasks) others += task != current && !task->deleted;
  return others || runningTimers || hasPinInterrupts();
}

// A loop that only a handler or another task can end lets them run. One that nothing can end has halted.
static void lookAtSpin() {
  if (calls != callsAtLook) looks = 0;
  const uint32_t spun = looks + 1;
  const bool awaitsButton = !masks && hasPinInterrupts();
  if (spun >= LOOKS_TO_HALT && !awaitsButton) {
    if (masks) passTime(SECOND);
    reportPlace(Report::Halted, "", hasUnansweredRead);
    waitUntil(NEVER);
  } else if (spun >= LOOKS_TO_SPIN && !masks && somethingElseRuns()) {
    const bool ticks = current == loopTask && awaitsButton;
    if (ticks) noteIdle(true);
    spend(MS);
    if (ticks) noteIdle(false);
  }
  looks = spun;  // whatever other tasks did meanwhile
  callsAtLook = calls;
}

// Libraries' blocks are not counted, so a loop in one is caught by the processor time that it takes.
static void onProcessorSecond(int) {
  static uint64_t callsBefore;
  static int silentSeconds;
  pollfd orders = {STDIN_FILENO, 0, 0};
  if (poll(&orders, 1, 0) > 0) _exit(0);  // the rig has gone
  silentSeconds = calls == callsBefore ? silentSeconds + 1 : 0;
  callsBefore = calls;
  if (silentSeconds == LONGEST_SILENCE_SECONDS) fail(Report::Stuck, "it goes round a loop that nothing can end");
}

void watchForHangs() {
  signal(SIGVTALRM, onProcessorSecond);
  const itimerval everySecond = {{1, 0}, {1, 0}};
  setitimer(ITIMER_VIRTUAL, &everySecond, nullptr);
}

}  // namespace host

// The compiler calls this in each basic block of the sketch. Its return address names the block.
extern "C" void __sanitizer_cov_trace_pc() {
  if (--host::blocksLeft) return;
  host::blocksLeft = host::BLOCKS_PER_LOOK;
  host::lookAtSpin();
}
